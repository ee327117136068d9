//go:build linux && (amd64 || arm64)

// Package machine calls machine code without cgo. The code runs on a stack of its own, comes back to Go
// for each service, and has its faults turned into exits by a signal handler.
package machine

import (
	"unsafe"

	"github.com/emterp/emterp/internal/backend/llvm/abi"
)

// header is the top of a stack. Assembly finds it by rounding the stack pointer, so no register is reserved for it.
type header struct {
	// These say what to call.
	entry, argument, values, memory uintptr
	// ticks, if it is not zero, is the word that a request for preemption makes negative.
	ticks uintptr

	goSP, goFP, goPC uintptr

	// exit is the code of the last exit, and exitValues are a service's.
	exit       int64
	exitValues unsafe.Pointer
	// pc, sp and fp are where the code stands.
	pc, sp, fp   uintptr
	faultAddress uintptr
}

// Server runs a service, and reports false to abandon the call. The values lie on the code's own stack.
type Server interface {
	Serve(on *Stack, service uint32, values unsafe.Pointer) bool
}

// Call is a call of machine code: Entry(Argument, values, Memory).
type Call struct {
	Entry, Argument, Memory uintptr
	// Ticks is as in header.
	Ticks uintptr
}

// Run makes a call on the stack, and returns the code of its last exit. values takes the results.
func (s *Stack) Run(call *Call, values []uint64, params, results int, server Server) int64 {
	// Go's stacks move, so the code gets a copy. It has room to spare for the stack's alignment.
	h := s.header
	room := unsafe.Slice((*uint64)(unsafe.Add(unsafe.Pointer(h), -8*(len(values)+len(values)&1))), len(values))
	for i, v := range values[:params] { //nolint:staticcheck // too few for copy to pay
		room[i] = v
	}
	h.entry, h.argument, h.memory, h.ticks = call.Entry, call.Argument, call.Memory, call.Ticks
	h.values = uintptr(unsafe.Pointer(h)) - 8*uintptr(len(values)+len(values)&1)
	s.server = server
	run(h, s)
	s.server = nil
	if h.exit == abi.Returned {
		for i, v := range room[:results] { //nolint:staticcheck // likewise
			values[i] = v
		}
	}
	return h.exit
}

// run switches to the stack, and calls serve for each service until another exit or a false result.
func run(h *header, s *Stack)

//nolint:unused // assembly calls it
func serve(s *Stack) bool { return s.server.Serve(s, uint32(s.header.exit), s.header.exitValues) }

// addresses returns those of the assembly functions that machine code and the kernel call.
func addresses() (exit, handler uintptr)

// ExitAddress is what a context's abi.Exit must hold.
func ExitAddress() uintptr {
	exit, _ := addresses()
	return exit
}

// Place is where machine code stands: after a call or, if it has faulted, at an instruction.
type Place struct{ PC, SP, FP uintptr }

// Place returns where the stack's code stood at its last exit.
func (s *Stack) Place() Place { return Place{s.header.pc, s.header.sp, s.header.fp} }

// Overflowed reports whether the last fault was of the stack's guard.
func (s *Stack) Overflowed() bool { return s.header.faultAddress-s.start() < guardSize }

// Word reads the stack, or reports that the address is outside it.
func (s *Stack) Word(address uintptr) (uintptr, bool) {
	offset := address - s.start()
	if offset < guardSize || offset > regionSize-8 {
		return 0, false
	}
	return *(*uintptr)(unsafe.Add(s.region, offset)), true
}
