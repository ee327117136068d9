package stream

import (
	"hash/crc32"
	"io"
	"os"
)

// Bookmark is how far a regular file has been read. It is zero for any other input.
type Bookmark struct {
	Offset int64
	// Head and Tail are checksums of the first and the last bytes before Offset, by which the file is known again.
	Head, Tail uint32
	// AtEnd says that nothing was left to read.
	AtEnd bool
}

const bookmarkSample = 4096

// BookmarkOf returns the place that a reader is at.
func BookmarkOf(r io.Reader) Bookmark {
	file := regularFile(r)
	if file == nil {
		return Bookmark{}
	}
	offset, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return Bookmark{}
	}
	return bookmarkAt(file, offset)
}

// bookmarkAt is zero if the file does not reach the offset.
func bookmarkAt(file *os.File, offset int64) Bookmark {
	sample := make([]byte, min(offset, bookmarkSample))
	var sums [2]uint32
	for i, start := range [...]int64{0, offset - int64(len(sample))} {
		if _, err := file.ReadAt(sample, start); err != nil {
			return Bookmark{}
		}
		sums[i] = crc32.ChecksumIEEE(sample)
	}
	info, err := file.Stat()
	return Bookmark{offset, sums[0], sums[1], err == nil && info.Size() == offset}
}

// IsIn reports whether a reader is the bookmark's file, or a copy of it.
func (b Bookmark) IsIn(r io.Reader) bool {
	file := regularFile(r)
	if file == nil || b.Offset <= 0 {
		return false
	}
	found := bookmarkAt(file, b.Offset)
	return found.Offset == b.Offset && found.Head == b.Head && found.Tail == b.Tail
}

// TurnTo moves the reader to the bookmark, if that is in it.
func (b Bookmark) TurnTo(r io.Reader) error {
	if !b.IsIn(r) {
		return nil
	}
	_, err := r.(*os.File).Seek(b.Offset, io.SeekStart)
	return err
}
