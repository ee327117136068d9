package emterp

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/emterp/emterp/whitelist"
)

// Stats counts what an instance has done in this process.
type Stats struct {
	// Backend is what compiled the code that the instance runs now. It is empty while all runs on the VM.
	Backend Backend
	// CPUTime estimates the processor time of the guest's code and of the imports that run on its goroutine. Waits are not part of it.
	CPUTime time.Duration
	// Suspensions counts the waits, and Parked those that were under unlisted functions.
	Suspensions, Parked int64
	// IntoNative and IntoBytecode count the calls from one engine into the other.
	IntoNative, IntoBytecode int64
	// UnwoundFrames counts the hot frames that moved to the VM, and LoopEntries their returns to compiled code.
	UnwoundFrames, LoopEntries int64
	// Interpreted estimates the instructions that the VM has run.
	Interpreted int64
	// Busy names, in list syntax, the bytecode functions that carry much work and would gain from "hot:".
	Busy []string
	// MemoryBytes is the size of the guest's memory. MemoryRefused says that it asked for more than its limit.
	MemoryBytes   int64
	MemoryRefused bool
	// ResidentBytes is the RAM that the guest's memory alone holds: the pages that it has written, and shares with no fork or base.
	// Only Linux tells that. Elsewhere it is MemoryBytes.
	ResidentBytes int64
}

// A function is busy once it has been interpreted for some milliseconds, and for a twentieth of all that was.
const (
	busyWork  = 1 << 23
	busyShare = 20
)

// Stats returns the counts so far. Finding ResidentBytes takes time in proportion to the size of the memory.
func (in *Instance) Stats() Stats {
	e, p := &in.engine.Stats, in.program.engine
	s := Stats{
		Backend:     Backend(in.engine.Backend()),
		CPUTime:     in.engine.CPUTime(),
		Suspensions: e.Suspensions, Parked: e.Parked, IntoNative: e.IntoNative, IntoBytecode: e.IntoBytecode,
		UnwoundFrames: e.UnwoundFrames, LoopEntries: e.LoopEntries,
		MemoryBytes: int64(len(in.engine.Memory())), MemoryRefused: e.MemoryRefused, ResidentBytes: int64(in.engine.ResidentMemory()),
	}
	for _, work := range e.Interpreted {
		s.Interpreted += work
	}
	busiest := slices.SortedFunc(maps.Keys(e.Interpreted), func(a, b uint32) int { return cmp.Compare(e.Interpreted[b], e.Interpreted[a]) })
	for _, fn := range busiest {
		if in.program.file.Modes[fn] == whitelist.Bytecode && e.Interpreted[fn] >= max(busyWork, s.Interpreted/busyShare) {
			s.Busy = append(s.Busy, whitelist.Names(p.Module, []uint32{fn})...)
		}
	}
	return s
}
