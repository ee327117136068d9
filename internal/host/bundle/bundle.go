// Package bundle writes and reads preloaded files. A bundle is read in place: opening one looks at
// its ends alone, and each block is checked when it is read.
//
// Version 2 of the format, with little-endian numbers:
//
//	header   "EMTPACK\0", u32 version, u32 entries, u64 size of data, u64 size of names
//	data     the files' contents
//	entries  u32 start of name, u16 length of name, u16 kind, u64 start, u64 size,
//	         u32 parent, SHA-256 of contents
//	names
//	sums     for each 4 KiB of data, entries and names together, its CRC-32C xor the digest's
//	digest   SHA-256 of entries and names
//
// Entry 0 is the root. A file's start and size lie in data. A directory's lie in entries: its
// children follow it, next to each other and sorted by name.
//
// Version 1 has no sums. Its entries and names are checked against the digest when it is opened, and
// a file against its SHA-256 when it is first read.
package bundle

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"sort"
	"strings"
	"sync"

	"github.com/emterp/emterp/internal/sys/mapfile"
)

const (
	magic      = "EMTPACK\x00"
	version    = 2
	headerSize = 32
	entrySize  = 28 + sha256.Size
	maxName    = 255

	kindFile = 0
	kindDir  = 1
)

var le = binary.LittleEndian

var (
	errDamaged  = errors.New("the bundle is truncated or damaged: pack it again")
	errMismatch = errors.New("the file is damaged, or was overwritten while it was in use")
)

// Bundle is a tree of files. It never changes, so any number of instances may share it.
type Bundle struct {
	*contents
	report func(error)
}

// contents is what the handles of one bundle share.
type contents struct {
	packed []byte
	origin string
	digest Hash
	count  uint64 // of entries
	data   []byte

	// index holds the entries and the names, at these offsets. From version 2 on it holds data too.
	index          *region
	entries, names uint64
	// hashed is for version 1: by entry, a func() (*region, error) that checks a file once.
	hashed *sync.Map
}

// Hash identifies a file's contents, or a whole bundle.
type Hash = [sha256.Size]byte

// Entry is a file or a directory.
type Entry struct {
	Index uint32
	Name  string
	IsDir bool
	// Size and Hash are of a file's contents.
	Size int64
	Hash Hash

	start uint64
}

// Open reads a bundle from data, which must stay mapped while the bundle is in use. Later errors call it origin.
func Open(data []byte, origin string) (*Bundle, error) {
	b := &Bundle{contents: &contents{packed: data, origin: origin}}
	if err := mapfile.Guard(func() error { return b.divide(data) }); err != nil {
		return nil, err
	}
	if root, ok := b.Entry(0); !ok || !root.IsDir {
		return nil, errDamaged
	}
	return b, nil
}

// divide finds the parts of a bundle.
func (c *contents) divide(file []byte) (err error) {
	if !bytes.HasPrefix(file, []byte(magic)) {
		return errors.New("not a bundle: make one with emterp pack")
	}
	if len(file) < headerSize+sha256.Size {
		return errDamaged
	}
	found := le.Uint32(file[8:])
	if found == 0 || found > version {
		return fmt.Errorf("the bundle has format %d, and this emterp reads up to %d: upgrade emterp", found, version)
	}
	c.count, c.digest = uint64(le.Uint32(file[12:])), Hash(file[len(file)-sha256.Size:])
	dataSize, namesSize := le.Uint64(file[16:]), le.Uint64(file[24:])
	body := file[headerSize : len(file)-sha256.Size]
	summed, sumsSize := dataSize+c.count*entrySize+namesSize, uint64(0)
	if found > 1 {
		sumsSize = blockCount(summed) * crc32.Size
	}
	if size := uint64(len(body)); dataSize > size || namesSize > size || summed+sumsSize != size {
		return errDamaged
	}
	c.data = body[:dataSize]
	if found > 1 {
		c.index, c.entries = &region{body[:summed], body[summed:], saltOf(c.digest), new(blockCache)}, dataSize
	} else {
		c.hashed = new(sync.Map)
		if c.index, err = hashedRegion(body[dataSize:], c.digest, new(blockCache)); err != nil {
			return errDamaged
		}
	}
	c.names = c.entries + c.count*entrySize
	return nil
}

// Reporting returns the same bundle, which now tells report of each damage that its methods meet. To
// their callers a damaged entry is a missing one.
func (b *Bundle) Reporting(report func(error)) *Bundle { return &Bundle{b.contents, report} }

func (b *Bundle) fail(what string, cause error) error {
	err := fmt.Errorf("reading %s from %s: %w; run a fresh copy", what, b.origin, cause)
	if b.report != nil {
		b.report(err)
	}
	return err
}

// Digest identifies the bundle's names and contents.
func (b *Bundle) Digest() Hash { return b.digest }

// Bytes returns what the bundle was opened from.
func (b *Bundle) Bytes() []byte { return b.packed }

// Len returns the number of files and directories, the root included.
func (b *Bundle) Len() int { return int(b.count) }

func within(start, size, total uint64) bool { return start <= total && size <= total-start }

func (b *Bundle) readIndex(p []byte, offset uint64) bool {
	err := errMismatch
	if within(offset, uint64(len(p)), uint64(len(b.index.data))) {
		err = b.index.read(p, offset)
	}
	if err != nil {
		_ = b.fail("the list of preloaded files", err)
	}
	return err == nil
}

// record is a stored entry with its name.
type record struct {
	name        string
	isDir       bool
	start, size uint64
	parent      uint32
	hash        Hash
}

func (b *Bundle) record(index uint32) (r record, ok bool) {
	var buffer [entrySize + maxName]byte
	stored := buffer[:entrySize]
	if uint64(index) >= b.count || !b.readIndex(stored, b.entries+uint64(index)*entrySize) {
		return record{}, false
	}
	length := int(le.Uint16(stored[4:]))
	if length > maxName || !b.readIndex(buffer[entrySize:][:length], b.names+uint64(le.Uint32(stored))) {
		return record{}, false
	}
	return record{
		name: string(buffer[entrySize:][:length]), isDir: le.Uint16(stored[6:]) == kindDir,
		start: le.Uint64(stored[8:]), size: le.Uint64(stored[16:]), parent: le.Uint32(stored[24:]), hash: Hash(stored[28:]),
	}, true
}

// Entry returns an entry, unless the index is out of range or the entry is damaged.
func (b *Bundle) Entry(index uint32) (Entry, bool) {
	r, ok := b.record(index)
	if !ok || index > 0 && !ValidName(r.name) || !r.isDir && !within(r.start, r.size, uint64(len(b.data))) {
		return Entry{}, false
	}
	entry := Entry{Index: index, Name: r.name, IsDir: r.isDir, Hash: r.hash}
	if !r.isDir {
		entry.start, entry.Size = r.start, int64(r.size)
	}
	return entry, true
}

// ReadAt copies a file's contents from offset, as far as they or p go.
func (b *Bundle) ReadAt(file *Entry, p []byte, offset int64) (int, error) {
	p = p[:max(0, min(int64(len(p)), file.Size-offset))]
	if len(p) == 0 {
		return 0, nil
	}
	from, start, err := b.regionOf(file)
	if err == nil {
		err = from.read(p, start+uint64(offset))
	}
	if err != nil {
		clear(p)
		return 0, b.fail(b.Reporting(nil).Path(file.Index), err)
	}
	return len(p), nil
}

func (c *contents) regionOf(file *Entry) (from *region, start uint64, err error) {
	if c.hashed == nil {
		return c.index, file.start, nil
	}
	check, known := c.hashed.Load(file.Index)
	if !known {
		data, hash := c.data[file.start:][:file.Size], file.Hash
		check, _ = c.hashed.LoadOrStore(file.Index, sync.OnceValues(func() (*region, error) {
			return hashedRegion(data, hash, c.index.cache)
		}))
	}
	from, err = check.(func() (*region, error))()
	return from, 0, err
}

// Verify reads all of the bundle, and returns the first damage.
func (b *Bundle) Verify() (damage error) {
	b = b.Reporting(func(err error) { damage = err })
	buffer := make([]byte, 16*blockSize)
	for i := 0; i < b.Len() && damage == nil; i++ {
		entry, _ := b.Entry(uint32(i))
		for offset := int64(0); offset < entry.Size && damage == nil; offset += int64(len(buffer)) {
			_, _ = b.ReadAt(&entry, buffer, offset)
		}
	}
	return damage
}

// ValidName reports whether a directory can hold an entry of this name.
func ValidName(name string) bool {
	return name != "" && name != "." && name != ".." && len(name) <= maxName && !strings.ContainsAny(name, "/\x00")
}

// Children returns the range of indices of a directory's entries.
func (b *Bundle) Children(dir uint32) (first, end uint32) {
	r, _ := b.record(dir)
	if !r.isDir || r.start <= uint64(dir) || !within(r.start, r.size, b.count) {
		return 0, 0
	}
	return uint32(r.start), uint32(r.start + r.size)
}

// Lookup finds a name in a directory.
func (b *Bundle) Lookup(dir uint32, name string) (Entry, bool) {
	first, end := b.Children(dir)
	i, found := sort.Find(int(end-first), func(i int) int {
		r, _ := b.record(first + uint32(i))
		return strings.Compare(name, r.name)
	})
	if !found {
		return Entry{}, false
	}
	return b.Entry(first + uint32(i))
}

// Find returns the entry at an absolute path.
func (b *Bundle) Find(path string) (Entry, bool) {
	entry, ok := b.Entry(0)
	for name := range strings.SplitSeq(strings.TrimPrefix(path, "/"), "/") {
		if entry, ok = b.Lookup(entry.Index, name); !ok {
			break
		}
	}
	return entry, ok
}

// Path returns the absolute path of an entry.
func (b *Bundle) Path(index uint32) (path string) {
	for index > 0 && len(path) < maxPath {
		r, ok := b.record(index)
		if !ok {
			return "a preloaded file"
		}
		path, index = "/"+r.name+path, r.parent
	}
	return path
}
