//go:build linux && (amd64 || arm64)

package llvm

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/backend/llvm/abi"
	"github.com/emterp/emterp/internal/backend/llvm/machine"
	"github.com/emterp/emterp/internal/plan"
)

// instance is one guest's context, which lies beneath its memory, and its tables.
type instance struct {
	code   *code
	host   backend.Host
	memory unsafe.Pointer
	// ticks is the address that the signal handler writes, unless the code counts for itself.
	ticks  uintptr
	tables []*table

	spare   *machine.Stack // for the next call
	serving *machine.Stack // of the newest service
}

// table is what call_indirect reads. Instances share one until they change it.
type table struct {
	elements []abi.Element
	// refs is set only in a shared one, and is what it was made from.
	refs []uint32
}

// word is a word of the context.
type word uint64

func (w *word) Get() uint64      { return uint64(*w) }
func (w *word) Set(value uint64) { *w = word(value) }

func (in *instance) word(offset int64) *word { return (*word)(unsafe.Add(in.memory, offset)) }

func (c *code) Instantiate(host backend.Host) (backend.Instance, error) {
	in, m := &instance{code: c, host: host, memory: host.GuardedMemory()}, c.module
	if in.memory == nil {
		return nil, unable(errors.New("the guest's memory has no guard pages"))
	}
	in.word(abi.Exit).Set(uint64(machine.ExitAddress()))
	// An earlier instance may have used the context. The engine sets the source's globals.
	for _, slot := range []uint32{m.Ticks, m.Unwinding, m.Guards} {
		in.Global(slot).Set(0)
	}
	if m.Plan.Metering == plan.Estimated {
		in.ticks = uintptr(unsafe.Pointer(in.word(abi.Global(m, m.Ticks))))
	}
	in.MemoryGrown()
	in.tables = make([]*table, len(m.Source.Tables))
	for index := range uint32(len(in.tables)) {
		if m.Outline.Tables[index].Elem == m.Source.Tables[index].Elem {
			in.setTable(index, c.tableOf(index, host.Table(index)))
		}
	}
	return in, nil
}

func (c *code) tableOf(index uint32, refs []uint32) *table {
	if first, known := c.tables.Load(index); known && slices.Equal(first.(*table).refs, refs) {
		return first.(*table)
	}
	t := &table{make([]abi.Element, len(refs)), append([]uint32{}, refs...)}
	c.fill(t.elements, refs)
	c.tables.LoadOrStore(index, t)
	return t
}

func (c *code) fill(elements []abi.Element, refs []uint32) {
	m := c.module
	for i, ref := range refs {
		elements[i] = abi.Element{}
		if fn := ref - 1; ref != 0 {
			elements[i] = abi.Element{Code: c.funcs[m.Entry(fn)], Type: uint64(m.Source.TypeIDs[m.Source.Funcs[fn].Type]) + 1}
		}
	}
}

// setTable relies on Go's heap never moving.
func (in *instance) setTable(index uint32, t *table) {
	in.tables[index] = t
	in.word(abi.Table(index)).Set(uint64(uintptr(unsafe.Pointer(unsafe.SliceData(t.elements)))))
	in.word(abi.Table(index) + 8).Set(uint64(len(t.elements)))
}

func (in *instance) TableChanged(index, start, count uint32) {
	t, refs := in.tables[index], in.host.Table(index)
	if t == nil {
		return // it holds no functions
	}
	if t.refs != nil {
		t = &table{elements: slices.Clone(t.elements)}
	}
	t.elements = slices.Grow(t.elements, len(refs)-len(t.elements))[:len(refs)]
	in.code.fill(t.elements[start:], refs[start:start+count])
	in.setTable(index, t)
}

func (in *instance) MemoryGrown() { in.word(abi.Size).Set(uint64(len(in.host.Memory()))) }

func (in *instance) Global(slot uint32) backend.Global {
	return in.word(abi.Global(in.code.module, slot))
}

func (in *instance) Call(fn uint32, values []uint64) *backend.Trap {
	c := &in.code.calls[fn]
	return in.run(c.entry, c.code, values, c.params, c.results)
}

func (in *instance) CallLoop(compiled backend.Loop, values []uint64) *backend.Trap {
	l := compiled.(*loop)
	return in.run(l.entry, uintptr(l.site), values, len(values), in.code.calls[l.fn].results)
}

func (in *instance) run(entry, argument uintptr, values []uint64, params, results int) (trap *backend.Trap) {
	stack := in.spare
	in.spare = nil
	if stack == nil {
		var err error
		if stack, err = machine.TakeStack(); err != nil {
			return &backend.Trap{Cause: err, Frames: func() ([]backend.Frame, bool) { return nil, false }}
		}
	}
	call := machine.Call{Entry: entry, Argument: argument, Memory: uintptr(in.memory), Ticks: in.ticks}
	exit := stack.Run(&call, values, params, results, in)
	if exit != abi.Returned {
		trap = in.code.trap(stack, exit)
	}
	if in.spare == nil && trap == nil {
		in.spare = stack
	} else {
		stack.Release()
	}
	return trap
}

// Serve implements [machine.Server].
func (in *instance) Serve(on *machine.Stack, index uint32, values unsafe.Pointer) bool {
	in.serving = on
	s := in.code.services[index]
	if s.isImport {
		return in.host.Import(index, unsafe.Slice((*uint64)(values), s.slots))
	}
	return in.host.Serve(index, unsafe.Slice((*uint64)(values), s.slots))
}

func (*instance) Polled() {}

func (in *instance) Rest() {
	if in.spare != nil {
		in.spare.Release()
		in.spare = nil
	}
}

func (in *instance) Close() error {
	in.Rest()
	return nil
}
