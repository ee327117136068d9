package jobdir

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
)

const (
	magic   = "EMTJOB\x00\x00"
	version = 1
)

// The kinds of record. The first record is the start, and an end is the last.
const (
	startRecord = iota
	entryRecord
	endRecord
)

// A record begins with its payload's length and checksum, its kind, and a checksum of those.
const frameSize = 4 + 4 + 1 + 4

var le = binary.LittleEndian

// State is what a job's journal says.
type State struct {
	// Base and Checkpoint number the snapshots, from one.
	Base, Checkpoint uint64
	// Entries holds those that the journal had when it was read.
	Entries [][]byte
	// Size is the length of the journal's whole records.
	Size int64
	// Ended says that the job has exited, with Status.
	Ended  bool
	Status uint32
}

// Position is different after every change to the journal.
func (s *State) Position() (position [12]byte) {
	le.PutUint32(position[:], uint32(s.Checkpoint))
	le.PutUint64(position[4:], uint64(s.Size))
	return position
}

func (s *State) header() []byte {
	return append(le.AppendUint32([]byte(magic), version), frame(startRecord, le.AppendUint64(le.AppendUint64(nil, s.Base), s.Checkpoint))...)
}

func frame(kind byte, payload []byte) []byte {
	record := make([]byte, 0, frameSize+len(payload))
	record = append(le.AppendUint32(le.AppendUint32(record, uint32(len(payload))), crc32.ChecksumIEEE(payload)), kind)
	return append(le.AppendUint32(record, crc32.ChecksumIEEE(record)), payload...)
}

// ErrDamaged reports a journal that has lost more than a record that was being written.
var ErrDamaged = errors.New("the job's journal is damaged: put back a copy of the folder, or remove it to start again")

// Read reads the journal in a folder, and changes nothing.
func Read(dir string) (State, error) {
	data, err := os.ReadFile(filepath.Join(dir, journalName))
	if err != nil {
		return State{}, err
	}
	return parse(data)
}

func parse(data []byte) (s State, err error) {
	rest, found := bytes.CutPrefix(data, []byte(magic))
	if !found || len(rest) < 4 {
		return s, ErrDamaged
	}
	if found := le.Uint32(rest); found != version {
		return s, fmt.Errorf("the job has format version %d, and this emterp reads %d: upgrade emterp", found, version)
	}
	for rest = rest[4:]; !isTorn(rest); {
		kind, payload, whole := unframe(rest)
		switch {
		case !whole || s.Ended:
			return State{}, ErrDamaged
		case kind == startRecord && s.Base == 0 && len(payload) == 16:
			s.Base, s.Checkpoint = le.Uint64(payload), le.Uint64(payload[8:])
		case kind == entryRecord && s.Base != 0:
			s.Entries = append(s.Entries, payload)
		case kind == endRecord && len(payload) == 4:
			s.Ended, s.Status = true, le.Uint32(payload)
		default:
			return State{}, ErrDamaged
		}
		rest = rest[frameSize+len(payload):]
	}
	if s.Base == 0 {
		return State{}, ErrDamaged
	}
	s.Size = int64(len(data) - len(rest))
	return s, nil
}

func hasSoundFrame(record []byte) bool {
	return crc32.ChecksumIEEE(record[:frameSize-4]) == le.Uint32(record[frameSize-4:])
}

// isTorn reports whether rest is what a crash leaves of a record: a part of it, perhaps with zeros after that.
func isTorn(rest []byte) bool {
	if len(rest) >= frameSize && hasSoundFrame(rest) {
		if _, _, whole := unframe(rest); whole {
			return false
		}
	}
	written := bytes.TrimRight(rest, "\x00")
	return len(written) < frameSize || hasSoundFrame(written) && uint64(le.Uint32(written)) > uint64(len(written)-frameSize)
}

func unframe(record []byte) (kind byte, payload []byte, whole bool) {
	size := uint64(le.Uint32(record))
	if !hasSoundFrame(record) || size > uint64(len(record)-frameSize) {
		return 0, nil, false
	}
	payload = record[frameSize:][:size]
	return record[8], payload, crc32.ChecksumIEEE(payload) == le.Uint32(record[4:])
}
