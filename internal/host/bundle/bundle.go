// Package bundle writes and reads preloaded files. A bundle is read in place: opening one looks at
// its header alone, and each entry is checked when it is used.
//
// Version 1 of the format, with little-endian numbers:
//
//	header   "EMTPACK\0", u32 version, u32 entries, u64 size of data, u64 size of names
//	data     the files' contents
//	entries  u32 start of name, u16 length of name, u16 kind, u64 start, u64 size,
//	         u32 parent, SHA-256 of contents
//	names
//	digest   SHA-256 of entries and names
//
// Entry 0 is the root. A file's start and size lie in data. A directory's lie in entries: its
// children follow it, next to each other and sorted by name.
package bundle

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"sort"
	"strings"
)

const (
	magic      = "EMTPACK\x00"
	version    = 1
	headerSize = 32
	entrySize  = 28 + sha256.Size
	maxName    = 255

	kindFile = 0
	kindDir  = 1
)

var le = binary.LittleEndian

var errDamaged = errors.New("the bundle is truncated or damaged: pack it again")

// Bundle is a tree of files. It never changes, so any number of instances may share it.
type Bundle struct {
	data, entries, names []byte
	digest               Hash
}

// Hash identifies a file's contents, or a whole bundle.
type Hash = [sha256.Size]byte

// Entry is a file or a directory.
type Entry struct {
	Index uint32
	Name  string
	IsDir bool
	// Data is a file's contents, in place. It must not be written to.
	Data []byte
	Hash Hash
}

// Open reads a bundle from data, which must stay valid and unchanged while the bundle is in use.
func Open(data []byte) (*Bundle, error) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil, errors.New("not a bundle: make one with emterp pack")
	}
	if len(data) < headerSize+sha256.Size {
		return nil, errDamaged
	}
	if found := le.Uint32(data[8:]); found != version {
		return nil, fmt.Errorf("the bundle has format %d, and this emterp reads format %d: pack it again", found, version)
	}
	entries, contents, names := uint64(le.Uint32(data[12:]))*entrySize, le.Uint64(data[16:]), le.Uint64(data[24:])
	body := data[headerSize : len(data)-sha256.Size]
	if size := uint64(len(body)); contents > size || names > size || contents+entries+names != size {
		return nil, errDamaged
	}
	b := &Bundle{body[:contents], body[contents : contents+entries], body[contents+entries:], Hash(data[len(data)-sha256.Size:])}
	if root, ok := b.Entry(0); !ok || !root.IsDir {
		return nil, errDamaged
	}
	return b, nil
}

// Digest identifies the bundle's names and contents.
func (b *Bundle) Digest() Hash { return b.digest }

// Len returns the number of files and directories, the root included.
func (b *Bundle) Len() int { return len(b.entries) / entrySize }

func (b *Bundle) record(index uint32) []byte { return b.entries[uint64(index)*entrySize:][:entrySize] }

func (b *Bundle) name(index uint32) []byte {
	record := b.record(index)
	name, _ := span(b.names, uint64(le.Uint32(record)), uint64(le.Uint16(record[4:])))
	return name
}

func span(data []byte, start, size uint64) ([]byte, bool) {
	if start > uint64(len(data)) || size > uint64(len(data))-start {
		return nil, false
	}
	return data[start : start+size : start+size], true
}

// Entry returns an entry, unless the index is out of range or the entry is damaged.
func (b *Bundle) Entry(index uint32) (entry Entry, ok bool) {
	if uint64(index) >= uint64(b.Len()) {
		return Entry{}, false
	}
	record := b.record(index)
	entry = Entry{Index: index, Name: string(b.name(index)), IsDir: le.Uint16(record[6:]) == kindDir, Hash: Hash(record[28:])}
	if index > 0 && !ValidName(entry.Name) {
		return Entry{}, false
	}
	if entry.IsDir {
		return entry, true
	}
	entry.Data, ok = span(b.data, le.Uint64(record[8:]), le.Uint64(record[16:]))
	return entry, ok
}

// ValidName reports whether a directory can hold an entry of this name.
func ValidName(name string) bool {
	return name != "" && name != "." && name != ".." && len(name) <= maxName && !strings.ContainsAny(name, "/\x00")
}

// Children returns the range of indices of a directory's entries.
func (b *Bundle) Children(dir uint32) (first, end uint32) {
	record, total := b.record(dir), uint64(b.Len())
	start, count := le.Uint64(record[8:]), le.Uint64(record[16:])
	if le.Uint16(record[6:]) != kindDir || start <= uint64(dir) || start > total || count > total-start {
		return 0, 0
	}
	return uint32(start), uint32(start + count)
}

// Lookup finds a name in a directory.
func (b *Bundle) Lookup(dir uint32, name string) (Entry, bool) {
	first, end := b.Children(dir)
	wanted := []byte(name)
	i, found := sort.Find(int(end-first), func(i int) int { return bytes.Compare(wanted, b.name(first+uint32(i))) })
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
	for index > 0 && uint64(index) < uint64(b.Len()) && len(path) < maxPath {
		path = "/" + string(b.name(index)) + path
		index = le.Uint32(b.record(index)[24:])
	}
	return path
}
