//go:build linux && (amd64 || arm64)

package machine

import (
	"fmt"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/emterp/emterp/internal/sys/memory"
)

// A stack's region is aligned to its size. The lower half is a guard, larger than any function's frame.
const (
	regionSize = 128 << 20
	guardSize  = regionSize / 2
	headerSize = 128
	// StackSize is how deep one call into machine code can go.
	StackSize = regionSize - guardSize
	// keptDepth is how much of a stack stays in memory while it is not in use.
	keptDepth = 256 << 10
)

// Stack serves one call at a time.
type Stack struct {
	header *header
	server Server
	region unsafe.Pointer
}

func (s *Stack) start() uintptr { return uintptr(s.region) }

var spare struct {
	sync.Mutex
	stacks []*Stack
}

const maxSpare = 32

// TakeStack returns a stack that is not in use.
func TakeStack() (*Stack, error) {
	spare.Lock()
	if last := len(spare.stacks) - 1; last >= 0 {
		s := spare.stacks[last]
		spare.stacks = spare.stacks[:last]
		spare.Unlock()
		return s, nil
	}
	spare.Unlock()
	if err := memory.Admit(regionSize, stackMappings); err != nil {
		return nil, err
	}
	s, err := newStack()
	if err != nil {
		memory.Dismiss(regionSize, stackMappings)
		return nil, fmt.Errorf("reserving a stack for machine code: %w", err)
	}
	return s, nil
}

const stackMappings = 2

func newStack() (*Stack, error) {
	wide, err := unix.MmapPtr(-1, 0, nil, 2*regionSize, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err != nil {
		return nil, err
	}
	before := -uintptr(wide) % regionSize
	s := &Stack{region: unsafe.Add(wide, before)}
	if before > 0 {
		_ = unix.MunmapPtr(wide, before) // cutting the end off a mapping cannot fail
	}
	_ = unix.MunmapPtr(unsafe.Add(s.region, regionSize), regionSize-before)
	if err := unix.Mprotect(s.usable(), unix.PROT_READ|unix.PROT_WRITE); err != nil {
		_ = unix.MunmapPtr(s.region, regionSize)
		return nil, err
	}
	_ = unix.Madvise(s.usable(), unix.MADV_NOHUGEPAGE) // or each waiting call could hold 2 MiB
	s.header = (*header)(unsafe.Add(s.region, regionSize-headerSize))
	return s, nil
}

func (s *Stack) usable() []byte {
	return unsafe.Slice((*byte)(unsafe.Add(s.region, guardSize)), StackSize)
}

// Release gives the stack back.
func (s *Stack) Release() {
	s.shed()
	spare.Lock()
	defer spare.Unlock()
	if len(spare.stacks) < maxSpare {
		spare.stacks = append(spare.stacks, s)
		return
	}
	_ = unix.MunmapPtr(s.region, regionSize)
	memory.Dismiss(regionSize, stackMappings)
}

// shed frees the pages of a deep recursion. Return addresses are never zero, so one that has passed
// keptDepth has most likely left a mark just beneath it.
func (s *Stack) shed() {
	const markWords = 32
	deep := s.usable()[:StackSize-keptDepth]
	if *(*[markWords]uint64)(unsafe.Pointer(&deep[len(deep)-8*markWords])) != [markWords]uint64{} {
		_ = unix.Madvise(deep, unix.MADV_DONTNEED)
	}
}
