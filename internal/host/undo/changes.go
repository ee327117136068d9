package undo

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// absent is the mode of a name that no file has.
const absent = fs.ModeIrregular

// tracked is a path that the guest has changed since the snapshot.
type tracked struct {
	Path
	number int
	then   state
	lost   bool
	// emptied says that the guest began the file afresh, and updated that it built on what was there.
	emptied, updated bool
	// unkept is how many of the file's first bytes may still be old contents that the log lacks.
	unkept int64
	size   int64 // as the guest left it; negative if the host must be asked
	// sums holds the checksum that each block should have now. Such a block needs no keeping.
	sums map[int64]uint32
}

func blocksIn(size int64) int64 { return size/blockSize + min(size%blockSize, 1) }

// track returns a path's state, and at its first change records what is there.
func (l *Log) track(p Path) *tracked {
	if l.unsynced != nil {
		l.unsynced.Add(p.Root, p.Rel)
	}
	t := l.files[p.Guest]
	if t != nil {
		return t
	}
	t = &tracked{Path: p, number: len(l.files), size: -1, sums: map[int64]uint32{}}
	l.files[p.Guest] = t
	mode, modified, target := absent, int64(0), ""
	info, err := p.Root.Lstat(p.Rel)
	if err == nil {
		mode, modified = info.Mode(), info.ModTime().UnixNano()
		if mode.IsRegular() {
			t.unkept = info.Size()
		} else if mode.Type() == fs.ModeSymlink {
			target, err = p.Root.Readlink(p.Rel)
		}
	}
	t.then = state{mode, t.unkept, modified, target}
	l.found(t)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.lose(t, lostUnread)
	}
	return t
}

func (l *Log) found(t *tracked) {
	start := l.begin(recordFound, t.number)
	l.pending.Name(t.Guest)
	l.pending.Name(folderOf(t.Path))
	l.pending.U32(uint32(t.then.mode))
	l.pending.Signed(t.then.size)
	l.pending.Signed(t.then.modified)
	l.pending.Name(t.then.target)
	l.end(start)
}

func folderOf(p Path) string {
	folder, _ := filepath.Abs(p.Root.Name()) // it only tells two runs apart
	return folder
}

func (l *Log) lose(t *tracked, reason string) {
	if !t.lost {
		t.lost, t.sums = true, nil
		start := l.begin(recordLost, t.number)
		l.pending.Name(reason)
		l.end(start)
	}
}

// hasRoom reports whether the log can take so many more bytes for a file.
func (l *Log) hasRoom(t *tracked, size int64) bool {
	if size > maxBytes-l.size {
		l.lose(t, lostTooLarge)
	}
	return !t.lost
}

// measure returns the size of a file, which is zero unless it is a regular one.
func (l *Log) measure(t *tracked) int64 {
	if t.size < 0 {
		t.size = 0
		info, err := t.Root.Lstat(t.Rel)
		if err == nil && info.Mode().IsRegular() {
			t.size = info.Size()
		}
	}
	return t.size
}

func (l *Log) closeReader() {
	if l.reader != nil {
		_ = l.reader.Close() // only read
	}
	l.reader, l.reading = nil, nil
}

// load returns a block's present contents, which it keeps if they are from before the snapshot.
// They are valid until the next call.
func (l *Log) load(t *tracked, index int64) []byte {
	if l.cached == t && l.cachedIndex == index {
		return l.block
	}
	l.cached, l.cachedIndex, l.block = t, index, l.buffer[:0]
	if t.lost || index >= blocksIn(l.measure(t)) {
		return l.block
	}
	if err := l.read(t, index); err != nil {
		l.lose(t, lostUnread)
		return l.block
	}
	sum, known := t.sums[index]
	switch {
	case known && sum == checksum(l.block):
	case !known && index < blocksIn(t.unkept) && int64(len(l.block)) == min(t.unkept-index*blockSize, blockSize):
		start := l.begin(recordKept, t.number)
		l.pending.Signed(index)
		l.pending.Raw(l.block)
		l.end(start)
		t.sums[index] = checksum(l.block)
	case known || !isZero(l.block):
		l.lose(t, lostShared)
	}
	return l.block
}

func (l *Log) read(t *tracked, index int64) error {
	if l.reading != t {
		l.closeReader()
		reader, err := t.Root.OpenFile(t.Rel, os.O_RDONLY|neverWait, 0)
		if err != nil {
			return err
		}
		l.reader, l.reading = reader, t
	}
	n, err := l.reader.ReadAt(l.buffer[:], index*blockSize)
	l.block = l.buffer[:n]
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func isZero(data []byte) bool { return !slices.ContainsFunc(data, func(b byte) bool { return b != 0 }) }

// wrote records that a block is about to have these contents.
func (l *Log) wrote(t *tracked, index int64, block []byte) {
	if !l.hasRoom(t, 0) {
		return
	}
	sum := checksum(block)
	t.sums[index] = sum
	start := l.begin(recordWrote, t.number)
	l.pending.Signed(index)
	l.pending.U32(sum)
	l.end(start)
}

// setLength cuts the loaded block short, or fills it up with zeros.
func (l *Log) setLength(length int64) {
	clear(l.buffer[min(int64(len(l.block)), length):length])
	l.block = l.buffer[:length]
}

// resize records what becomes of the block in which the shorter of the two sizes ends.
func (l *Log) resize(t *tracked, size int64) {
	edge := min(l.measure(t), size)
	if edge%blockSize != 0 && size != t.size {
		index := edge / blockSize
		l.load(t, index)
		l.setLength(min(size-index*blockSize, blockSize))
		l.wrote(t, index, l.block)
	}
	t.size = size
}

// drop keeps the blocks from first on, which are about to go.
func (l *Log) drop(t *tracked, first int64) {
	if !l.hasRoom(t, t.unkept-first*blockSize) {
		return
	}
	for index := first; index < blocksIn(min(t.unkept, l.measure(t))) && !t.lost; index++ {
		l.load(t, index)
	}
	t.unkept, l.cached = min(t.unkept, first*blockSize), nil
	maps.DeleteFunc(t.sums, func(index int64, _ uint32) bool { return index >= first })
}

// Write comes before data is written at an offset or, if that is negative, at the end.
func (l *Log) Write(p Path, offset int64, data []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	t := l.track(p)
	t.updated = t.updated || !t.emptied
	size := l.measure(t)
	if offset < 0 {
		offset = size
	}
	if offset/blockSize > size/blockSize {
		l.resize(t, offset/blockSize*blockSize)
	}
	for len(data) > 0 && !t.lost {
		index, within := offset/blockSize, offset%blockSize
		length := min(int64(len(data)), blockSize-within)
		block := l.load(t, index)
		l.setLength(max(int64(len(block)), within+length))
		copy(l.block[within:], data[:length])
		l.wrote(t, index, l.block)
		offset, data = offset+length, data[length:]
	}
	t.size = max(t.size, offset)
	return l.flush()
}

// Resize comes before a file's length is set.
func (l *Log) Resize(p Path, size int64) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	t := l.track(p)
	t.emptied = t.emptied || size == 0
	if size < l.measure(t) {
		l.drop(t, blocksIn(size))
	}
	l.resize(t, size)
	l.cached = nil
	return l.flush()
}

// Name comes before a file is made at a path or removed from it. The target is that of a new symbolic link.
func (l *Log) Name(p Path, target string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.name(l.track(p), target)
	return l.flush()
}

func (l *Log) name(t *tracked, target string) {
	l.drop(t, 0)
	l.closeReader()
	t.size = -1
	start := l.begin(recordNamed, t.number)
	l.pending.Name(target)
	l.end(start)
}

// SetMode comes before a file's permissions are set.
func (l *Log) SetMode(p Path) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.end(l.begin(recordMode, l.track(p).number))
	return l.flush()
}

// Linked comes before a change to a file that has, or is getting, several names.
func (l *Log) Linked(p Path) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lose(l.track(p), lostLinked)
	return l.flush()
}

// Rename comes before a file moves.
func (l *Log) Rename(from, to Path) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	info, err := from.Root.Lstat(from.Rel)
	isFolder := err == nil && info.IsDir()
	if isFolder && l.unsynced != nil { // its files are about to lose the names under which they wait
		if err := l.syncChanges(); err != nil {
			return err
		}
	}
	source, destination := l.track(from), l.track(to)
	target, _ := from.Root.Readlink(from.Rel) // empty unless it is a link
	l.name(destination, target)
	if isFolder {
		l.lose(source, lostFolder)
	}
	l.hasRoom(source, source.unkept)
	for index := int64(0); index < blocksIn(l.measure(source)) && !source.lost; index++ {
		l.wrote(destination, index, l.load(source, index))
	}
	l.name(source, "")
	return l.flush()
}
