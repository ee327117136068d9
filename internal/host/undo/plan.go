package undo

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/emterp/emterp/internal/sys/filelock"
	"github.com/emterp/emterp/internal/wasm"
)

// maxRecord is above a block, and above a record's three paths.
const maxRecord = 1 << 20

// Conflict is a file that cannot be put back as it was at the snapshot.
type Conflict struct {
	Guest, Reason string
	// Ended says that the run which changed the file was not cut short.
	Ended bool
}

func (c *Conflict) Error() string { return fmt.Sprintf("%q %s", c.Guest, c.Reason) }

// Plan is a log that has been read and compared with the host's files. It must be closed.
type Plan struct {
	// TookInput says that the run read input which is in neither the snapshot nor its source.
	TookInput bool

	log     *os.File
	live    bool // another run is still writing the log
	ended   bool // the run finished, and its changes stand
	entries []*entry
	byGuest map[string]*entry
}

// entry is a path as it was at the snapshot, and as it is now.
type entry struct {
	Path
	then, now state
	kept      map[int64]int64 // where the log has a block's old contents
	named     bool            // another file, or none, may have the name now
	modeSet   bool            // the guest may have changed its permissions
	ownLink   bool            // the guest made the link that is there now
	// strange holds the checksums of the present blocks that are not yet known to be the guest's.
	strange map[int64]uint32
}

type state struct {
	mode           fs.FileMode
	size, modified int64
	target         string
}

// Open reads the log that a run left after it went on from a snapshot. It returns nil if there is
// none. It changes nothing, and fails with a Conflict unless every change can be taken back.
// find returns the writable place of a guest path.
func Open(path string, id ID, find func(guest string) (Path, bool)) (*Plan, error) {
	log, err := filelock.Open(path, os.O_RDWR, 0)
	live := errors.Is(err, filelock.ErrHeld)
	if err != nil { // it may be on a read-only disk, or one without locks
		log, err = os.OpenFile(path, os.O_RDONLY|neverWait, 0)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	p := &Plan{log: log, live: live, byGuest: map[string]*entry{}}
	matches, err := p.read(id, find)
	if err == nil && matches && !live && !p.ended {
		if err = p.check(); err == nil {
			return p, nil
		}
	}
	p.Close()
	return nil, err
}

// Close releases the log.
func (p *Plan) Close() { _ = p.log.Close() } // only read

func (p *Plan) read(id ID, find func(string) (Path, bool)) (matches bool, err error) {
	source, want := bufio.NewReader(p.log), header(id)
	start := make([]byte, len(want))
	if _, err := io.ReadFull(source, start); err != nil || !bytes.HasPrefix(start, []byte(magic)) {
		return false, nil //nolint:nilerr // no change comes before a whole header
	}
	if found := le.Uint32(start[len(magic):]); found != version {
		return false, fmt.Errorf("%s has format version %d, and this emterp reads up to %d: upgrade emterp", p.log.Name(), found, version)
	}
	if !bytes.Equal(start, want) {
		return false, nil
	}
	damaged := &Conflict{Guest: p.log.Name(), Reason: "is damaged, so what the program did to files after the snapshot cannot be taken back"}
	var frame [frameSize]byte
	buffer := make([]byte, maxRecord)
	for end := int64(len(start)); ; {
		_, err := io.ReadFull(source, frame[:])
		length := le.Uint32(frame[:])
		if err == nil && length > maxRecord {
			return true, damaged
		}
		if err == nil {
			_, err = io.ReadFull(source, buffer[:length])
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return true, nil // the change that a torn record describes was never made
		}
		if err != nil {
			return true, err
		}
		if checksum(buffer[:length]) != le.Uint32(frame[4:]) {
			return true, damaged
		}
		end += frameSize + int64(length)
		r := &wasm.Reader{Data: buffer[:length]}
		err = p.readRecord(r, end, find)
		if r.Err != nil {
			return true, damaged
		}
		if err != nil {
			return true, err
		}
	}
}

var errRecord = errors.New("a record makes no sense")

func readString(r *wasm.Reader) string { return string(r.Bytes(r.U32())) }

// readRecord takes in the record that ends at an offset of the log.
func (p *Plan) readRecord(r *wasm.Reader, end int64, find func(string) (Path, bool)) error {
	kind, number := r.Byte(), int(r.U32())
	if kind == recordFound {
		return p.readFound(r, find)
	}
	p.TookInput = p.TookInput || kind == recordInput
	if p.live || kind == recordInput {
		return nil
	}
	if number >= len(p.entries) {
		r.Fail(errRecord)
		return nil
	}
	e := p.entries[number]
	switch kind {
	case recordKept:
		index := r.Signed(64)
		block := r.Data[r.Pos:]
		if index < 0 || index >= blocksIn(e.then.size) || len(block) != e.lengthThen(index) {
			r.Fail(errRecord)
		}
		e.kept[index] = end - int64(len(block))
		e.recognize(index, checksum(block))
	case recordWrote:
		e.recognize(r.Signed(64), r.U32())
	case recordNamed:
		e.named = true
		e.ownLink = readString(r) == e.now.target || e.ownLink
	case recordMode:
		e.modeSet = true
	case recordEnded:
		p.ended = true
		left := r.Signed(64)
		if e.now.mode != absent && (e.now.size != e.then.size || e.now.modified == left) {
			return &Conflict{Guest: e.Guest, Reason: "already has the changes of an earlier run from this snapshot", Ended: true}
		}
	case recordLost:
		return &Conflict{Guest: e.Guest, Reason: readString(r)}
	default:
		r.Fail(errRecord)
	}
	return nil
}

func (p *Plan) readFound(r *wasm.Reader, find func(string) (Path, bool)) error {
	guest, folder := readString(r), readString(r)
	then := state{fs.FileMode(r.U32()), r.Signed(64), r.Signed(64), readString(r)}
	if then.size < 0 || p.byGuest[guest] != nil {
		r.Fail(errRecord)
	}
	if r.Err != nil {
		return r.Err
	}
	path, ok := find(guest)
	switch {
	case p.live && ok && folderOf(path) == folder:
		return &Conflict{Guest: guest, Reason: "is being changed by another run of this snapshot, which has not ended"}
	case p.live:
		return nil
	case !ok:
		return &Conflict{Guest: guest, Reason: "was changed after the snapshot, and is in no writable folder now"}
	}
	e := &entry{Path: path, then: then, kept: map[int64]int64{}, strange: map[int64]uint32{}}
	p.entries, p.byGuest[guest] = append(p.entries, e), e
	return e.look()
}

// look notes what is at the path now.
func (e *entry) look() error {
	e.now.mode = absent
	info, err := e.Root.Lstat(e.Rel)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	if err != nil {
		return err
	}
	e.now.mode = info.Mode()
	if info.Mode().Type() == fs.ModeSymlink {
		e.now.target, err = e.Root.Readlink(e.Rel)
	}
	if !info.Mode().IsRegular() {
		return err
	}
	e.now.size, e.now.modified = info.Size(), info.ModTime().UnixNano()
	file, err := e.Root.OpenFile(e.Rel, os.O_RDONLY|neverWait, 0)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // only read
	source, block := bufio.NewReaderSize(file, int(min(e.now.size, batchSize))), make([]byte, blockSize)
	for index := range blocksIn(e.now.size) {
		length := min(e.now.size-index*blockSize, blockSize)
		if _, err := io.ReadFull(source, block[:length]); err != nil {
			return fmt.Errorf("reading %s: %w", e.Guest, err)
		}
		if !isZero(block[:length]) { // which may be a hole that the guest left
			e.strange[index] = checksum(block[:length])
		}
	}
	return nil
}

func (e *entry) recognize(index int64, sum uint32) {
	if e.strange[index] == sum {
		delete(e.strange, index)
	}
}

func (e *entry) lengthThen(index int64) int {
	return int(min(e.then.size-index*blockSize, blockSize))
}

// staysInPlace reports whether the file that is there now is mended, rather than replaced.
func (e *entry) staysInPlace() bool {
	return e.then.mode.Type() == e.now.mode.Type() && e.then.target == e.now.target
}

// check makes sure that Apply will destroy nothing but the guest's work, and has all that it needs.
func (p *Plan) check() error {
	for _, e := range p.entries {
		if !p.canPutBack(e) {
			return &Conflict{Guest: e.Guest, Reason: lostShared}
		}
	}
	return nil
}

func (p *Plan) canPutBack(e *entry) bool {
	for index := range e.strange {
		if _, kept := e.kept[index]; kept || index >= blocksIn(e.then.size) {
			return false
		}
	}
	for index := range blocksIn(e.then.size) {
		_, kept := e.kept[index]
		if !kept && min(e.now.size-index*blockSize, blockSize) != int64(e.lengthThen(index)) {
			return false
		}
	}
	switch {
	case e.staysInPlace():
		return true
	case !e.named || e.then.mode != absent && e.then.mode.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0:
		return false
	case e.now.mode.IsDir():
		return p.holdsOnlyEntries(e)
	case e.now.mode.Type() == fs.ModeSymlink:
		return e.ownLink
	}
	return e.now.mode == absent || e.now.mode.IsRegular()
}

func (p *Plan) holdsOnlyEntries(dir *entry) bool {
	children, err := fs.ReadDir(dir.Root.FS(), dir.Rel)
	for _, child := range children {
		if p.byGuest[dir.Guest+"/"+child.Name()] == nil {
			return false
		}
	}
	return err == nil
}
