//go:build unix

package memory

import "golang.org/x/sys/unix"

// reserve maps everything at once: one mapping for each memory, however often it grows.
func reserve(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
}

func commit([]byte) error { return nil }

func release(reserved []byte) error { return unix.Munmap(reserved) }

func reserveForbidden(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
}

func allow(part []byte) error { return unix.Mprotect(part, unix.PROT_READ|unix.PROT_WRITE) }

func forbid(part []byte) error { return unix.Mprotect(part, unix.PROT_NONE) }
