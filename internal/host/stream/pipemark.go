package stream

import (
	"hash/crc32"
	"io"
	"io/fs"
	"os"
)

// PipeMark is how far a pipe or a socket has been read. It is zero for any other input.
type PipeMark struct {
	// Pipe tells one pipe from another. It is zero where the system cannot.
	Pipe uint64
	// Count and Sum are the number and the checksum of the bytes that have been taken.
	Count int64
	Sum   uint32
	// AtEnd says that nothing was left to read, and that nothing more could come.
	AtEnd bool
}

// Write counts bytes as taken.
func (m *PipeMark) Write(p []byte) (int, error) {
	m.Count += int64(len(p))
	m.Sum = crc32.Update(m.Sum, crc32.IEEETable, p)
	return len(p), nil
}

func isPipe(info fs.FileInfo) bool { return info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 }

// IsPipe reports whether the input is gone once it is read, and has no person to type it again.
func (in *Input) IsPipe() bool { return in.mark != nil }

// Mark returns how far a pipe has been read, with the bytes that Taken returns.
func (in *Input) Mark() PipeMark {
	if in.mark == nil {
		return PipeMark{}
	}
	mark := *in.mark
	_, _ = mark.Write(in.source.taken())
	if source, ok := in.source.(counter); ok && mark.Count > 0 {
		size, hungUp := source.pending()
		mark.AtEnd = mark.AtEnd || size == 0 && hungUp
	}
	return mark
}

// IsSamePipe reports whether the input is the mark's own pipe, which goes on with the next byte.
func (in *Input) IsSamePipe(m PipeMark) bool { return in.mark != nil && in.mark.Pipe == m.Pipe }

// CountFrom goes on counting from a mark.
func (in *Input) CountFrom(m PipeMark) {
	if in.mark != nil && !in.mark.AtEnd {
		in.mark.Count, in.mark.Sum = m.Count, m.Sum
	}
}

// EndAt makes the input end at a mark, and leaves its pipe unread. onRead is called at the first read.
func (in *Input) EndAt(m PipeMark, onRead func()) {
	in.source.close()
	m.AtEnd = true
	in.source, in.mark = immediate{&ended{onRead}}, &m
}

type ended struct{ onRead func() }

func (e *ended) Read([]byte) (int, error) {
	if e.onRead != nil {
		e.onRead()
		e.onRead = nil
	}
	return 0, io.EOF
}

// IsStartOf reads as many bytes as the mark counts, and reports whether they are the same.
func (m PipeMark) IsStartOf(r io.Reader) bool {
	var found PipeMark
	_, err := io.CopyN(&found, r, m.Count)
	return err == nil && found.Sum == m.Sum
}

// BookmarkIn returns the mark's place in a regular file. It is zero unless the file begins with what was read.
func (m PipeMark) BookmarkIn(r io.Reader) Bookmark {
	file, ok := r.(*os.File)
	if !ok || regularFile(file) == nil || !m.IsStartOf(io.NewSectionReader(file, 0, m.Count)) {
		return Bookmark{}
	}
	return bookmarkAt(file, m.Count)
}
