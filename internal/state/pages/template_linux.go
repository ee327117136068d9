package pages

import (
	"errors"
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// shared is a file in memory.
type shared struct{ file *os.File }

func (t *Template) allocate(size int) ([]byte, error) {
	fd, err := unix.MemfdCreate("emterp", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	t.file = os.NewFile(uintptr(fd), "memory template")
	var data []byte
	if err = t.file.Truncate(int64(size)); err == nil && size > 0 {
		data, err = unix.Mmap(fd, 0, size, unix.PROT_READ, unix.MAP_SHARED)
	}
	if err != nil {
		return nil, errors.Join(err, t.file.Close())
	}
	return data, nil
}

func (t *Template) write(offset int, run []byte) error {
	_, err := t.file.WriteAt(run, int64(offset))
	return err
}

// CopyTo fills a memory of at least the template's size, which is untouched or already equal to it.
func (t *Template) CopyTo(data []byte) error {
	if len(t.data) == 0 {
		return nil
	}
	_, err := unix.MmapPtr(int(t.file.Fd()), 0, unsafe.Pointer(&data[:len(t.data)][0]), uintptr(len(t.data)),
		unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_FIXED|unix.MAP_NORESERVE)
	return os.NewSyscallError("mmap", err)
}

// Close releases the template. Memories that started from it are not affected.
func (t *Template) Close() (err error) {
	if t.data != nil {
		err = unix.Munmap(t.data)
	}
	return errors.Join(err, t.file.Close())
}

// The bits of an entry of /proc/self/pagemap.
const present, swapped, ofFile = 1 << 63, 1 << 62, 1 << 61

// isPrivate reports whether a page is the process's own copy, which a write to a private mapping makes.
func isPrivate(entry uint64) bool { return entry&swapped != 0 || entry&(present|ofFile) == present }

func readPageMap(file *os.File, data []byte) ([]uint64, error) {
	size := os.Getpagesize()
	entries := make([]uint64, (len(data)+size-1)/size)
	raw := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(entries))), 8*len(entries))
	_, err := file.ReadAt(raw, int64(uintptr(unsafe.Pointer(unsafe.SliceData(data))))/int64(size)*8)
	return entries, err
}

// pageMap is nil in a sandbox that hides the file, or that shows only zeros in it.
var pageMap = sync.OnceValue(func() *os.File {
	file, err := os.Open("/proc/self/pagemap")
	if err != nil {
		return nil
	}
	written := make([]byte, 1<<20) // too large for a stack, which may move
	written[0] = 1
	if entries, err := readPageMap(file, written[:1]); err != nil || !isPrivate(entries[0]) {
		_ = file.Close() // only read
		return nil
	}
	return file
})

// writtenPages returns a test that is false only where a memory is as it was mapped.
func writtenPages(data []byte) func(offset int) bool {
	if file := pageMap(); file != nil {
		if entries, err := readPageMap(file, data); err == nil {
			size := os.Getpagesize()
			return func(offset int) bool { return isPrivate(entries[offset/size]) }
		}
	}
	return func(int) bool { return true }
}
