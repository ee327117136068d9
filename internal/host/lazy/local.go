package lazy

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
)

var errChanged = errors.New("the file changed while it was being read")

// local is a file on the host.
type local struct {
	path string
	file *os.File
	info fs.FileInfo
}

func (l *local) probe(ctx context.Context) (size int64, mark string, sample []byte, err error) {
	if l.info, err = os.Stat(l.path); err != nil {
		return 0, "", nil, err
	}
	if !l.info.Mode().IsRegular() {
		return 0, "", nil, fmt.Errorf("%s is not a regular file", l.path)
	}
	if l.file, err = os.Open(l.path); err != nil {
		return 0, "", nil, err
	}
	sample = make([]byte, min(sampleSize, l.info.Size()))
	return l.info.Size(), strconv.FormatInt(l.info.ModTime().UnixNano(), 10), sample, l.read(ctx, sample, 0, 0)
}

func (*local) start(offset int64) int64 { return offset }

func (l *local) read(_ context.Context, p []byte, offset, _ int64) error {
	if _, err := l.file.ReadAt(p, offset); err != nil {
		return err
	}
	info, err := l.file.Stat()
	if err == nil && (info.Size() != l.info.Size() || !info.ModTime().Equal(l.info.ModTime())) {
		return errChanged
	}
	return err
}

func (l *local) close() { _ = l.file.Close() }
