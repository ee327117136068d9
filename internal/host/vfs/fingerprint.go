package vfs

import (
	"hash/crc32"
	"io"
	"io/fs"
	"time"

	"github.com/emterp/emterp/internal/host/undo"
)

const (
	// maxHashed is how much of the host's files one snapshot reads whole. Others are sampled.
	maxHashed = 256 << 20
	// sampleSize is how much of each end of a file is in a sample.
	sampleSize = 4096
	// trustedSize is the size from which an input file with the same time is not read again.
	trustedSize = 1 << 20
)

// fingerprint tells whether a host file, or a copy of it, is as it was at a snapshot.
type fingerprint struct {
	size, modified int64
	sum            uint32
	method         method
}

type method uint8

const (
	hashed  method = iota // sum covers the whole file
	sampled               // sum covers both ends, and the modification time must match too
	// displaced stands for an open file that its path no longer leads to. Nothing matches it.
	displaced
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// checksum reads what the fingerprint covers. An unreadable file has the sum of what could be read.
func (p *fingerprint) checksum(file io.ReaderAt) uint32 {
	source := io.Reader(io.NewSectionReader(file, 0, p.size))
	if p.method == sampled {
		length := min(p.size, sampleSize)
		source = io.MultiReader(io.NewSectionReader(file, 0, length), io.NewSectionReader(file, p.size-length, length))
	}
	sum := crc32.New(castagnoli)
	_, _ = io.CopyBuffer(sum, source, make([]byte, min(p.size+1, chunkSize)))
	return sum.Sum32()
}

// summed is a file that is open for its checksum. If it can only be read in order, it ends at the first jump.
type summed struct {
	fs.File
	position int64
}

func (p place) openToSum() (*summed, error) {
	file, err := p.mount.open(p.rel)
	if err != nil {
		return new(summed), err
	}
	return &summed{File: file}, nil
}

func (s *summed) ReadAt(p []byte, offset int64) (int, error) {
	if file, ok := s.File.(io.ReaderAt); ok {
		return file.ReadAt(p, offset)
	}
	if s.File == nil || offset != s.position {
		return 0, io.EOF
	}
	n, err := io.ReadFull(s.File, p)
	s.position += int64(n)
	return n, err
}

// takeFingerprint returns old if that still holds. It takes what it reads from budget.
func takeFingerprint(p place, info fs.FileInfo, old *fingerprint, budget *int64) *fingerprint {
	taken := &fingerprint{size: info.Size(), modified: info.ModTime().UnixNano(), method: sampled}
	if old != nil && old.size == taken.size && old.modified == taken.modified && old.method != displaced {
		return old
	}
	// An fs.FS may have no times, by which a large file could be trusted at each fork.
	if taken.size <= max(*budget, 2*sampleSize) && (p.mount.root != nil || taken.size < trustedSize) {
		taken.method = hashed
		*budget -= taken.size
	}
	file, err := p.openToSum()
	if err != nil {
		taken.method = sampled
		return taken
	}
	defer file.Close() //nolint:errcheck // only read
	taken.sum = taken.checksum(file)
	return taken
}

// difference says how a file differs from the fingerprint, or returns "". If original is not nil, the
// file counts as what the undo log will make of it. An input may have grown.
func (p *fingerprint) difference(at place, original *undo.Original, isInput bool) string {
	var mode fs.FileMode
	var size, modified int64
	info, err := at.mount.lstat(at.rel)
	exists := err == nil
	if original != nil {
		mode, size, modified, exists = original.Describe()
	} else if exists {
		mode, size, modified = info.Mode(), info.Size(), info.ModTime().UnixNano()
	}
	switch {
	case !exists:
		return "is gone"
	case !mode.IsRegular() || p.method == displaced:
		return "has been replaced"
	case size < p.size:
		return "has become shorter"
	case size > p.size && !isInput:
		return "has grown"
	case isInput && at.mount.root != nil && size == p.size && size >= trustedSize && modified == p.modified:
		return ""
	case p.method == sampled && size == p.size && modified/int64(time.Second) != p.modified/int64(time.Second):
		return "has another modification time"
	}
	file, err := at.openToSum()
	if err == nil { // otherwise it reads as empty
		defer file.Close() //nolint:errcheck // only read
	}
	source := io.ReaderAt(file)
	if original != nil {
		source = original.Over(file)
	}
	if p.checksum(source) != p.sum {
		return "has other contents"
	}
	return ""
}
