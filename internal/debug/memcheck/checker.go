// Package memcheck finds memory errors and watches addresses, through the VM's shadow memory.
//
// The guest keeps its own allocator. At the allocator's entries the checker enlarges each request by a
// red zone and swaps the pointer that is freed for one that has waited in a quarantine. So a checked
// guest is still an ordinary one, whose snapshot resumes without the checker.
package memcheck

import (
	"errors"
	"slices"

	"github.com/emterp/emterp/internal/debug/debuginfo"
	"github.com/emterp/emterp/internal/debug/proc"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/sys/memory"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

const poisoned = vm.FlagReads | vm.FlagWrites

// Options says what a Checker looks for.
type Options struct {
	// Errors turns on the search for memory errors. Without it, the checker only watches addresses.
	Errors bool
	// Resumed says that the guest has run before, so its heap may hold blocks that the checker never saw.
	Resumed bool
	// Info gives lines to the reports.
	Info func() *debuginfo.Info
}

// Checker follows one instance that runs on the VM alone. Its owner passes it the instance's stops and accesses.
type Checker struct {
	// State is all that changes with the guest, apart from the Arenas.
	State State

	in       proc.Process
	options  Options
	layout   layout
	hooks    []*hook // by function
	sites    sites
	scanners map[uint32]*scanner

	shadow, records *memory.Memory
	// touched is the address from which the shadow and the records have never been written.
	touched uint32
	watched []host.Range
	variables
}

// New starts checking an instance. The caller must Close the checker once the instance no longer runs.
func New(in proc.Process, options Options) (*Checker, error) {
	c := &Checker{in: in, options: options, hooks: make([]*hook, len(in.Module().Funcs)), scanners: map[uint32]*scanner{}}
	var errShadow, errRecords error
	c.shadow, errShadow = reserve(in.MemoryLimit())
	c.records, errRecords = reserve((in.MemoryLimit()/granule + 1) * recordSize)
	if err := errors.Join(errShadow, errRecords); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	if options.Errors {
		c.layout = findLayout(in)
		c.findHooks()
		c.findVariables()
		fill(c.shadow.Bytes()[:c.layout.null], poisoned)
	}
	c.Sync()
	return c, nil
}

func reserve(size int) (*memory.Memory, error) {
	m, err := memory.New(size)
	if err == nil && !m.Grow(size) {
		err = errors.New("the system refuses memory for the checks: set a lower memory limit")
	}
	return m, err
}

// Close frees the shadow memory.
func (c *Checker) Close() (err error) {
	c.in.Store().Shadow = nil
	for _, m := range []*memory.Memory{c.shadow, c.records} {
		if m != nil {
			err = errors.Join(err, m.Release())
		}
	}
	return err
}

func fill(data []byte, value byte) {
	if len(data) > 0 {
		data[0] = value
	}
	for done := 1; done < len(data); done *= 2 {
		copy(data[done:], data[:done])
	}
}

// layout is where a C program keeps things.
type layout struct {
	// null is the address below which nothing lies but the deepest end of a stack.
	null, stackTop uint32
	// heap is where static data and the stack are known to have ended. Zeroed statics may follow.
	data, heap uint32
}

func findLayout(p proc.Program) layout {
	m := p.Module()
	sp, isC := p.StackPointer()
	if !isC || len(m.Memories) == 0 {
		return layout{}
	}
	l := layout{stackTop: uint32(m.Globals[sp].Init.Lo)}
	l.data, l.heap = l.stackTop, l.stackTop
	for _, d := range m.Datas {
		if start := uint32(d.Offset.Lo); d.Mode == wasm.Active {
			l.data, l.heap = min(l.data, start), max(l.heap, start+uint32(len(d.Bytes)))
		}
	}
	// The linker leaves 1 KiB unused. A large stack that lies first can spare more.
	if l.null = min(l.data, 1024); l.data == l.stackTop {
		l.null = max(l.null, min(l.stackTop/128, wasm.PageSize))
	}
	if m.Globals[sp].Name != "__stack_pointer" && !slices.ContainsFunc(m.Funcs, func(f wasm.Func) bool {
		return f.Import != nil && f.Import.Module == "wasi_snapshot_preview1"
	}) || uint64(l.heap) > uint64(m.Memories[0].Min)*wasm.PageSize {
		return layout{} // it may be no C program
	}
	return l
}

// Sync gives the VM the shadow, unless nothing needs to be seen now. It must follow a change of State.
func (c *Checker) Sync() {
	store := c.in.Store()
	if store.Shadow = nil; len(c.watched) > 0 || c.options.Errors && c.State.call.depth == 0 {
		store.Shadow = c.shadow.Bytes()
	}
}

// Watch replaces the ranges whose writes are flagged.
func (c *Checker) Watch(ranges []host.Range) {
	for _, r := range c.watched {
		for i, flags := range c.shadow.Bytes()[r.Start:][:r.Length] {
			if flags != poisoned {
				c.shadow.Bytes()[r.Start+uint32(i)] = 0
			}
		}
	}
	c.watched = ranges
	c.flagWatched()
	c.Sync()
}

func (c *Checker) flagWatched() {
	for _, r := range c.watched {
		flags := c.shadow.Bytes()[r.Start:][:r.Length]
		for i := range flags {
			flags[i] |= vm.FlagWrites
		}
	}
}

// Arenas calls use with the two memories that change with the guest's heap, to be saved or overwritten.
func (c *Checker) Arenas(use func(shadow, records []byte)) {
	watched := c.watched
	c.Watch(nil)
	start := c.layout.heap / granule
	end := max(start, (c.touched+granule-1)/granule)
	use(c.shadow.Bytes()[start*granule:end*granule], c.records.Bytes()[int(start)*recordSize:int(end)*recordSize])
	c.Watch(watched)
}
