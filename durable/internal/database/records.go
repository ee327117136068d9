package database

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/emterp/emterp/durable/internal/checked"
)

// A shelf is one of a job's lists of records. A job's keys are neighbours, so that a step changes few pages.
type shelf int64

const (
	outputShelf shelf = iota
	resultShelf
	logShelf
	inboxShelf

	shelfSize = 1 << 30
)

// keys returns the first and the last key of a job's shelf.
func (s shelf) keys(job int64) (first, last int64) {
	first = job<<32 + int64(s)*shelfSize
	return first, first + shelfSize - 1
}

type record struct {
	key, tag int64
	name     string
	data     []byte
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// checksum covers a row from the time that it was made, which may be before its page had a checksum.
func checksum(a, b int64, parts ...[]byte) int64 {
	numbers := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, uint64(a)), uint64(b))
	sum := crc32.Checksum(numbers, castagnoli)
	for _, part := range parts {
		sum = crc32.Update(sum, castagnoli, part)
	}
	return int64(sum)
}

func (r *record) sum() int64 { return checksum(r.key, r.tag, []byte(r.name), r.data) }

func damaged(what string) error { return checked.Damaged("%s", what) }

func (db *DB) put(r record) error {
	return db.exec("INSERT INTO records VALUES (?, ?, ?, ?, ?)", r.key, r.tag, r.name, r.sum(), r.data)
}

// push gives a record the next key of a shelf.
func (db *DB) push(job int64, s shelf, r record) error {
	first, last := s.keys(job)
	r.key = first - 1
	err := db.row("SELECT key FROM records WHERE key BETWEEN ? AND ? ORDER BY key DESC LIMIT 1", []any{first, last}, &r.key)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	if r.key == last {
		return errors.New("the job has used all its keys for output or messages: cancel it, and start another")
	}
	r.key++
	return db.put(r)
}

// read visits a shelf's records in order, for as long as visit returns true.
func (db *DB) read(job int64, s shelf, visit func(record) bool) error {
	first, last := s.keys(job)
	var r record
	var sum int64
	sound := true
	const query = "SELECT key, tag, name, sum, data FROM records WHERE key BETWEEN ? AND ? ORDER BY key"
	err := db.each(query, []any{first, last}, []any{&r.key, &r.tag, &r.name, &sum, &r.data}, func() bool {
		sound = sum == r.sum()
		return sound && visit(r)
	})
	if !sound {
		return damaged("a record has the wrong checksum")
	}
	return err
}

func (db *DB) erase(first, last int64) error {
	return db.exec("DELETE FROM records WHERE key BETWEEN ? AND ?", first, last)
}
