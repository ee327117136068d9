//go:build linux && (amd64 || arm64)

package machine

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// arenaSize bounds the machine code of a process. All of it lies in one reservation, so the signal
// handler knows ours by one comparison.
const arenaSize = 16 << 30

// arenaStart is read by the signal handler.
var arenaStart unsafe.Pointer

var arena struct {
	sync.Mutex
	free []span // in order, and never adjacent
}

type span struct{ start, end int }

func reserveArena() (err error) {
	arenaStart, err = unix.MmapPtr(-1, 0, nil, arenaSize, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	arena.free = []span{{0, arenaSize}}
	return os.NewSyscallError("mmap", err)
}

// Text is machine code in place.
type Text struct{ span }

// Address is that of the first byte.
func (t Text) Address() uintptr { return uintptr(arenaStart) + uintptr(t.start) }

func (t Text) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Add(arenaStart, t.start)), t.end-t.start)
}

// Load places size bytes of code, which fill writes. They are never writable and executable at once.
func Load(size int, fill func(code []byte)) (Text, error) {
	if err := Prepare(); err != nil {
		return Text{}, err
	}
	page := os.Getpagesize()
	t, err := allocate((size/page + 1) * page)
	if err != nil {
		return t, err
	}
	err = unix.Mprotect(t.bytes(), unix.PROT_READ|unix.PROT_WRITE)
	if err == nil {
		fill(t.bytes()[:size])
		err = unix.Mprotect(t.bytes(), unix.PROT_READ|unix.PROT_EXEC)
	}
	if err != nil {
		t.Free()
		return Text{}, fmt.Errorf("the system refuses memory for machine code: %w", err)
	}
	return t, nil
}

func allocate(size int) (Text, error) {
	arena.Lock()
	defer arena.Unlock()
	i := slices.IndexFunc(arena.free, func(s span) bool { return s.end-s.start > size })
	if i < 0 {
		return Text{}, errors.New("the process holds 16 GiB of machine code: close some programs")
	}
	start := arena.free[i].start
	arena.free[i].start += size
	return Text{span{start, start + size}}, nil
}

// Free unloads the code, which nothing may be running.
func (t Text) Free() {
	// Fresh pages also make arm64's kernel flush the instruction cache for the next code here.
	_, err := unix.MmapPtr(-1, 0, unsafe.Add(arenaStart, t.start), uintptr(t.end-t.start), unix.PROT_NONE,
		unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE|unix.MAP_FIXED)
	if err != nil {
		return // its place is not used again
	}
	arena.Lock()
	defer arena.Unlock()
	i := slices.IndexFunc(arena.free, func(s span) bool { return s.start >= t.end })
	freed := t.span
	if arena.free[i].start == freed.end {
		freed.end = arena.free[i].end
		arena.free = slices.Delete(arena.free, i, i+1)
	}
	if i > 0 && arena.free[i-1].end == freed.start {
		arena.free[i-1].end = freed.end
		return
	}
	arena.free = slices.Insert(arena.free, i, freed)
}
