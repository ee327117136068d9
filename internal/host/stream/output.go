package stream

import (
	"bytes"
	"io"
	"os"

	"github.com/emterp/emterp/internal/sys/atomicfile"
)

// Output is a guest's standard output or error.
type Output struct {
	writer      io.Writer
	file        *os.File // writer, if it is a regular file
	nonblocking *nonblockingWriter
	repeat      *repeat
	spare       *spare
	synced      int64 // the file's Length at the last Sync
}

// repeat is the end of a file that a run wrote after its snapshot, and that the resumed guest writes again.
type repeat struct {
	reader  *os.File
	at, end int64
}

// NewOutput writes to w. Unless wake is nil, a write to a full pipe, socket or terminal ends with
// ErrWouldBlock, and any goroutine calls wake when it is worth trying again.
func NewOutput(w io.Writer, wake func()) *Output {
	o := &Output{writer: w, file: regularFile(w)}
	if file, ok := w.(*os.File); ok && o.file == nil && wake != nil {
		o.nonblocking = newNonblockingWriter(file, wake)
	}
	return o
}

func regularFile(stream any) *os.File {
	file, ok := stream.(*os.File)
	if !ok {
		return nil
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return file
}

// Write writes all of p, or returns an error with how much it wrote.
func (o *Output) Write(p []byte) (int, error) {
	if o.nonblocking != nil {
		return o.nonblocking.Write(p)
	}
	if !o.IsRepeating() {
		return o.writer.Write(p)
	}
	skipped := o.repeat.skip(p)
	if skipped == len(p) {
		return skipped, nil
	}
	n, err := o.writer.Write(p[skipped:])
	return skipped + n, err
}

// skip returns how much of p the file already has. The first write that differs ends the repeat.
func (r *repeat) skip(p []byte) int {
	there := make([]byte, min(int64(len(p)), r.end-r.at))
	if _, err := r.reader.ReadAt(there, r.at); err != nil || !bytes.HasPrefix(p, there) {
		r.at = r.end
		return 0
	}
	r.at += int64(len(there))
	return len(there)
}

// Sync writes a regular file, and its spare copy, through to the disk.
func (o *Output) Sync() error {
	if length := o.Length(); length > 0 && length != o.synced {
		if err := atomicfile.SyncFile(o.file); err != nil {
			return err
		}
		o.synced = length
	}
	return o.spare.sync()
}

// IsFile reports whether the output goes to a regular file.
func (o *Output) IsFile() bool { return o.file != nil }

// IsRepeating reports whether the file holds output that the guest has yet to write again.
func (o *Output) IsRepeating() bool { return o.repeat != nil && o.repeat.at < o.repeat.end }

// Length returns how far a regular file has been written, or -1 for any other output.
func (o *Output) Length() int64 {
	if o.IsRepeating() {
		return o.repeat.at
	}
	if o.file == nil {
		return -1
	}
	info, err := o.file.Stat()
	if err != nil {
		return -1
	}
	return info.Size()
}

// ContinueFrom goes on with a file that had this Length at a snapshot. If the run that went on from there was
// cut short, what it wrote is not written again. The guest's other output, which may be nil, can be the same file.
func (o *Output) ContinueFrom(length int64, cutShort bool, other *Output) {
	end := o.Length()
	if length < 0 || end < length {
		return
	}
	_, _ = o.file.Seek(0, io.SeekEnd) // it is a regular file
	switch {
	case !cutShort || end == length:
	case other != nil && other.repeat != nil && sameFile(o.file, other.file):
		o.repeat = other.repeat
	default:
		if reader, err := reopen(o.file, os.O_RDONLY); err == nil {
			o.repeat = &repeat{reader, length, end}
		}
	}
}

func sameFile(a, b *os.File) bool {
	first, _ := a.Stat() // SameFile is false of nil
	second, _ := b.Stat()
	return os.SameFile(first, second)
}

// Close releases what the Output opened. The writer stays open.
func (o *Output) Close() {
	o.spare.close()
	if o.nonblocking != nil {
		o.nonblocking.close()
	}
	if o.repeat != nil {
		_ = o.repeat.reader.Close() // only read
	}
}
