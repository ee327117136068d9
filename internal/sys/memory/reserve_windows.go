package memory

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func reserve(size int) ([]byte, error) {
	address, err := windows.VirtualAlloc(0, uintptr(size), windows.MEM_RESERVE, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size), nil
}

func commit(part []byte) error {
	_, err := windows.VirtualAlloc(uintptr(unsafe.Pointer(&part[0])), uintptr(len(part)), windows.MEM_COMMIT, windows.PAGE_READWRITE)
	return err
}

func release(reserved []byte) error {
	return windows.VirtualFree(uintptr(unsafe.Pointer(&reserved[0])), 0, windows.MEM_RELEASE)
}

// Here every reservation faults until it is committed.

func reserveForbidden(size int) ([]byte, error) { return reserve(size) }

func allow(part []byte) error { return commit(part) }

func forbid(part []byte) error {
	return windows.VirtualFree(uintptr(unsafe.Pointer(&part[0])), uintptr(len(part)), windows.MEM_DECOMMIT)
}
