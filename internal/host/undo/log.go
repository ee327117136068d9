// Package undo records how to take back what a guest does to host files after a snapshot, so that the
// snapshot can be resumed after a crash.
//
// Every record is written before the change that it describes. For each path the log holds what was
// there at the snapshot, the old contents of the blocks that the guest changed, and a checksum of
// whatever it put in their place. A block that matches none of these is someone else's work, and then
// nothing is taken back. docs/formats.md describes the file.
package undo

import (
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"sync"
	"syscall"

	"github.com/emterp/emterp/internal/sys/atomicfile"
	"github.com/emterp/emterp/internal/sys/filelock"
	"github.com/emterp/emterp/internal/wasm"
)

const (
	magic   = "EMTUNDO\x00"
	version = 1
	// blockSize is that of a page, at whose edge a killed write ends.
	blockSize = 4096
	// maxBytes bounds a log. After that it only names the files that change.
	maxBytes = 1 << 30
	// frameSize is that of the length and the checksum in front of a record.
	frameSize = 8
	// batchSize is how much of one change's records is gathered for a write.
	batchSize = 256 << 10
	// neverWait keeps an open from hanging if a pipe has taken a file's place.
	neverWait = syscall.O_NONBLOCK
)

// The kinds of records. Each goes on with the number of its file, or zero.
const (
	recordFound = iota // guest path, host folder, mode, size, modification time, link target
	recordKept         // block number, old contents
	recordWrote        // block number, checksum of new contents
	recordNamed        // the name is about to be given or taken; the target, if it is given to a link
	recordInput        // the guest has read input that cannot be read again
	recordLost         // why the file cannot be put back
	recordEnded        // the run has ended, and left the file with this modification time
	recordMode         // the file's permissions are about to change
)

// The reasons for a recordLost, which follow the file's name in a message.
const (
	lostShared   = "was changed after the snapshot by both the program and someone else"
	lostLinked   = "has several names, and was changed after the snapshot"
	lostFolder   = "is a folder that was renamed after the snapshot"
	lostTooLarge = "was changed after the snapshot, and the undo log had no room for it"
	lostUnread   = "was changed after the snapshot, and its old contents could not be read"
)

var (
	le         = binary.LittleEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

func checksum(data []byte) uint32 { return crc32.Checksum(data, castagnoli) }

// ID tells one snapshot from the others that have had its path.
type ID [12]byte

func header(id ID) []byte { return append(le.AppendUint32([]byte(magic), version), id[:]...) }

// Path is a name in a host folder, with no symbolic link on the way to it.
type Path struct {
	Root       *os.Root
	Rel, Guest string
}

// Log is a log that is being written. Its methods come before the change that they are named after,
// which must not be made if they fail.
type Log struct {
	mu              sync.Mutex // storage changes on another goroutine, though not while the log ends
	path            string
	file            *os.File
	size            int64
	pending         wasm.Writer
	err             error
	used, tookInput bool
	lost            bool // a change cannot be taken back
	files           map[string]*tracked
	unsynced        atomicfile.Unsynced // nil unless the log is from Reuse

	reading *tracked // the file that reader has open
	reader  *os.File

	// The last block is cached, so that a run of small writes reads nothing.
	cached      *tracked
	cachedIndex int64
	block       []byte
	buffer      [blockSize]byte
}

// Create begins the log of a snapshot, in place of any log that no process is writing.
func Create(path string, id ID) (*Log, error) {
	if err := removeAbandoned(path); err != nil {
		return nil, err
	}
	file, err := filelock.Open(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	l := &Log{path: path, file: file, pending: header(id), files: map[string]*tracked{}}
	if err := l.flush(); err != nil {
		return nil, errors.Join(err, l.discard())
	}
	return l, nil
}

func removeAbandoned(path string) error {
	old, err := filelock.Open(path, os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer old.Close() //nolint:errcheck // only read
	start := make([]byte, len(magic))
	n, _ := io.ReadFull(old, start)
	if string(start[:n]) != magic[:n] {
		return &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
	}
	return os.Remove(path)
}

// begin starts a record, whose fields the caller appends to l.pending before it calls end.
func (l *Log) begin(kind byte, file int) (start int) {
	start, l.lost = len(l.pending), l.lost || kind == recordLost
	l.pending = append(l.pending, make([]byte, frameSize)...)
	l.pending.Byte(kind)
	l.pending.Len(file)
	return start
}

func (l *Log) end(start int) {
	body := l.pending[start+frameSize:]
	le.PutUint32(l.pending[start:], uint32(len(body)))
	le.PutUint32(l.pending[start+4:], checksum(body))
	l.used = true
	if len(l.pending) >= batchSize {
		_ = l.flush() // the error stays for the last flush of this change
	}
}

// flush writes the pending records. Nothing may follow a torn one, so a failure is final.
func (l *Log) flush() error {
	if l.err == nil && len(l.pending) > 0 {
		_, l.err = l.file.Write(l.pending)
		l.size += int64(len(l.pending))
	}
	l.pending = l.pending[:0]
	return l.err
}

// Use notes that the guest has done something outside its folders that a later run must know of.
func (l *Log) Use() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.used = true
}

// TookInput notes that the guest has read from a pipe or a socket.
func (l *Log) TookInput() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.tookInput {
		l.tookInput = true
		l.end(l.begin(recordInput, 0))
		_ = l.flush() // the input has been taken either way
	}
}

// Sync writes the log through to its disk.
func (l *Log) Sync() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return cmp.Or(l.err, l.file.Sync())
}

// Close ends the log. The file stays if the guest has changed anything.
func (l *Log) Close() error {
	if !l.used {
		return l.discard()
	}
	l.closeReader()
	return l.file.Close()
}

// Finish ends the log so that the guest's changes stand. What stays of it names the files that the guest
// added to or updated, which a second run from the snapshot would change twice.
func (l *Log) Finish() error {
	l.pending, l.used = l.pending[:0], false
	_, l.err = l.file.Seek(int64(len(header(ID{}))), io.SeekStart)
	l.err = cmp.Or(l.err, l.file.Truncate(int64(len(header(ID{})))))
	number := 0
	for _, t := range l.files {
		if !t.updated {
			continue
		}
		info, err := t.Root.Lstat(t.Rel)
		if err != nil {
			continue
		}
		t.number = number
		number++
		l.found(t)
		start := l.begin(recordEnded, t.number)
		l.pending.Signed(info.ModTime().UnixNano())
		l.end(start)
	}
	return errors.Join(l.flush(), l.Close())
}

func (l *Log) discard() error {
	l.closeReader()
	err := os.Remove(l.path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return errors.Join(err, l.file.Close())
}
