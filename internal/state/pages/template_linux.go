package pages

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Template is a frozen copy of a memory, which other memories start from. They share its pages until they write.
type Template struct {
	file *os.File
	size int
}

// Freeze copies what is in use of data.
func Freeze(data []byte) (*Template, error) {
	fd, err := unix.MemfdCreate("emterp", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	t := &Template{os.NewFile(uintptr(fd), "memory template"), len(data)}
	err = t.file.Truncate(int64(len(data)))
	for offset, run := range Used(data) {
		if err == nil {
			_, err = t.file.WriteAt(run, int64(offset))
		}
	}
	if err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

// CopyTo fills an untouched memory of the template's size.
func (t *Template) CopyTo(data []byte) error {
	if t.size == 0 {
		return nil
	}
	_, err := unix.MmapPtr(int(t.file.Fd()), 0, unsafe.Pointer(&data[:t.size][0]), uintptr(t.size),
		unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_FIXED|unix.MAP_NORESERVE)
	return os.NewSyscallError("mmap", err)
}

// Close releases the template. Memories that started from it are not affected.
func (t *Template) Close() error { return t.file.Close() }
