// Package mapfile gives a file's contents as bytes that are read only when they are used.
package mapfile

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/edsrzf/mmap-go"
)

// File is an open file. Data must not be written to, is read under Guard, and is gone after Close.
type File struct {
	Data    []byte
	mapping mmap.MMap
}

// Open maps the file at path. An empty file, or a pipe, is read instead. Errors do not repeat the path.
func Open(path string) (*File, error) {
	f, err := open(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return f, err
}

func open(path string) (*File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() == 0 {
		data, err := io.ReadAll(io.LimitReader(f, maxRead))
		return &File{Data: data}, err
	}
	mapping, err := mmap.Map(f, mmap.RDONLY, 0)
	return &File{mapping, mapping}, err
}

// maxRead ends the reading of an endless device.
const maxRead = 1 << 30

// Close unmaps the file.
func (f *File) Close() error {
	if f.Data = nil; f.mapping == nil {
		return nil
	}
	return f.mapping.Unmap()
}
