package vm

import (
	"fmt"
	"slices"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/wasmtype"
)

// MaxTableElements bounds the elements of all of an instance's tables together.
const MaxTableElements = state.MaxTableElements

// Store is the state that an instance's machines share.
type Store struct {
	Memory []byte
	// Shadow, if not nil, has a byte of flags for each byte that Memory can grow to. It must stay
	// until every frame that was Flagged has reached a safepoint.
	Shadow  []byte
	Globals []uint64 // laid out by bytecode.GlobalSlots
	// Tables holds references as Value describes them.
	Tables                    [][]uint32
	DroppedData, DroppedElems []bool
	// StackRoom is how many more bytes the stacks of all the store's machines may take.
	StackRoom int

	module *wasm.Module
	owner  Owner
	slots  []uint32
	usable []byte // Memory without the null guard, as the loop sees it
}

// Owner is what a Store needs of the instance that it belongs to.
type Owner interface {
	// GrowMemory sets Store.Memory to this many pages, or reports that it cannot.
	GrowMemory(pages uint32) bool
	// TableChanged follows every write to a table, growth included.
	TableChanged(table, start, count uint32)
	// Interrupted is asked during long memory operations. An error ends the operation half done.
	Interrupted() error
}

// BulkFuel is what an operation on n bytes or elements costs beyond its instruction.
func BulkFuel(n uint32) int64 { return int64(n >> BulkFuelShift) }

// BulkFuelShift defines BulkFuel.
const BulkFuelShift = 3

// NewStore returns a store without memory, whose tables are null. Imported globals take their values
// from imported. No segment is applied.
func NewStore(module wasmtype.Module, owner Owner, imported func(global int) (lo, hi uint64)) (*Store, error) {
	m := wasm.Of(module)
	s := &Store{
		module: m, owner: owner, slots: bytecode.GlobalSlots(m), Tables: make([][]uint32, len(m.Tables)),
		DroppedData: make([]bool, len(m.Datas)), DroppedElems: make([]bool, len(m.Elems)), StackRoom: MaxStackBytes,
	}
	s.Globals = make([]uint64, 0, s.slots[len(m.Globals)])
	for i, g := range m.Globals {
		lo, hi := s.evaluate(g.Init)
		if g.Import != nil {
			lo, hi = imported(i)
		}
		s.Globals = append(s.Globals, []uint64{lo, hi}[:g.Type.Slots()]...)
	}
	for i, t := range m.Tables {
		if !s.roomFor(t.Min) {
			return nil, fmt.Errorf("the module's tables have more than %d elements", MaxTableElements)
		}
		s.Tables[i] = make([]uint32, t.Min)
	}
	return s, nil
}

// Global returns the slots of a global, in place.
func (s *Store) Global(index uint32) []uint64 { return s.Globals[s.slots[index]:s.slots[index+1]] }

// GlobalSlot returns where a global begins in Globals.
func (s *Store) GlobalSlot(index uint32) uint32 { return s.slots[index] }

// InitialGlobals returns a copy of Globals in which those that the module defines are as it starts them.
func (s *Store) InitialGlobals() []uint64 {
	globals := slices.Clone(s.Globals)
	for i, g := range s.module.Globals {
		if g.Import == nil {
			lo, hi := s.evaluate(g.Init)
			copy(globals[s.slots[i]:s.slots[i+1]], []uint64{lo, hi})
		}
	}
	return globals
}

func (s *Store) evaluate(c wasm.Const) (lo, hi uint64) {
	switch c.Op {
	case wasm.OpRefNull:
		return 0, 0
	case wasm.OpRefFunc:
		return c.Lo + 1, 0
	case wasm.OpGlobalGet:
		if c.Extended != "" {
			return c.Evaluate(func(index uint32) uint64 { return s.Global(index)[0] }), 0
		}
		g := s.Global(uint32(c.Lo))
		return g[0], g[len(g)-1]
	}
	return c.Lo, c.Hi
}

// ApplySegments initialises tables and memory from the active segments, and drops those.
func (s *Store) ApplySegments() error {
	for i, e := range s.module.Elems {
		if start, _ := s.evaluate(e.Offset); e.Mode == wasm.Active {
			if err := s.InitTable(uint32(i), e.Table, uint32(start), 0, uint32(len(e.Items))); err != nil {
				return fmt.Errorf("element segment %d: %w", i, err)
			}
		}
		s.DroppedElems[i] = e.Mode != wasm.Passive
	}
	for i, d := range s.module.Datas {
		if start, _ := s.evaluate(d.Offset); d.Mode == wasm.Active {
			if err := s.InitMemory(uint32(i), uint32(start), 0, uint32(len(d.Bytes))); err != nil {
				return fmt.Errorf("data segment %d: %w", i, err)
			}
			s.DroppedData[i] = true
		}
	}
	return nil
}

const growFailed = ^uint32(0)

// GrowMemory is memory.grow.
func (s *Store) GrowMemory(delta uint32) uint32 {
	pages := uint32(len(s.Memory) / wasm.PageSize)
	if delta > 0 && (delta > 1<<16 || !s.owner.GrowMemory(pages+delta)) {
		return growFailed
	}
	return pages
}

func within[T any](s []T, start, n uint32) bool { return uint64(start)+uint64(n) <= uint64(len(s)) }

// accessible reports whether the guest may use n bytes at an address. A null pointer may go with no bytes.
func (s *Store) accessible(address, n uint32) bool {
	return within(s.Memory, address, n) && (address >= s.module.NullGuard || n == 0)
}

// BulkChunk is how many bytes a memory operation handles before it asks whether to go on.
const BulkChunk = 1 << 20

// inChunks calls do for each part of a range of n bytes, from either end.
func (s *Store) inChunks(n uint32, backwards bool, do func(start, end uint32)) error {
	for done := uint32(0); done < n; {
		size := min(n-done, BulkChunk)
		if backwards {
			do(n-done-size, n-done)
		} else {
			do(done, done+size)
		}
		if done += size; done < n {
			if err := s.owner.Interrupted(); err != nil {
				return err
			}
		}
	}
	return nil
}

// CopyMemory is memory.copy.
func (s *Store) CopyMemory(to, from, n uint32) error {
	if !s.accessible(to, n) || !s.accessible(from, n) {
		return ErrOutOfBounds
	}
	if n <= BulkChunk {
		copy(s.Memory[to:to+n], s.Memory[from:])
		return nil
	}
	return s.inChunks(n, to > from, func(start, end uint32) { copy(s.Memory[to+start:to+end], s.Memory[from+start:]) })
}

// FillMemory is memory.fill.
func (s *Store) FillMemory(to uint32, value byte, n uint32) error {
	if !s.accessible(to, n) {
		return ErrOutOfBounds
	}
	return s.inChunks(n, false, func(start, end uint32) {
		part := s.Memory[to+start : to+end]
		if value == 0 {
			clear(part)
			return
		}
		part[0] = value
		for filled := 1; filled < len(part); filled *= 2 {
			copy(part[filled:], part[:filled])
		}
	})
}

// InitMemory is memory.init.
func (s *Store) InitMemory(segment, to, from, n uint32) error {
	data := s.module.Datas[segment].Bytes
	if s.DroppedData[segment] {
		data = nil
	}
	if !s.accessible(to, n) || !within(data, from, n) {
		return ErrOutOfBounds
	}
	copy(s.Memory[to:to+n], data[from:])
	return nil
}

func validRef(m *wasm.Module, ref uint64) bool {
	return ref == 0 || ref <= uint64(len(m.Funcs)) && m.Referable(uint32(ref-1))
}

// Holds reports whether a table may hold ref. The loop trusts what function tables hold.
func (s *Store) Holds(table, ref uint32) bool {
	return s.module.Tables[table].Elem != wasm.FuncRef || validRef(s.module, uint64(ref))
}

func (s *Store) roomFor(elements uint32) bool {
	total := int(elements)
	for _, t := range s.Tables {
		total += len(t)
	}
	return total <= MaxTableElements
}

// TableGet is table.get.
func (s *Store) TableGet(table, index uint32) (uint32, error) {
	if !within(s.Tables[table], index, 1) {
		return 0, ErrTableOutOfBounds
	}
	return s.Tables[table][index], nil
}

// GrowTable is table.grow.
func (s *Store) GrowTable(table, ref, n uint32) uint32 {
	size, limits := uint32(len(s.Tables[table])), s.module.Tables[table].Limits
	if !s.roomFor(n) || limits.HasMax && size+n > limits.Max || !s.Holds(table, ref) {
		return growFailed
	}
	s.Tables[table] = append(s.Tables[table], slices.Repeat([]uint32{ref}, int(n))...)
	s.owner.TableChanged(table, size, n)
	return size
}

// FillTable is table.fill.
func (s *Store) FillTable(table, to, ref, n uint32) error {
	if !within(s.Tables[table], to, n) || !s.Holds(table, ref) {
		return ErrTableOutOfBounds
	}
	for i := range n {
		s.Tables[table][to+i] = ref
	}
	s.owner.TableChanged(table, to, n)
	return nil
}

// CopyTable is table.copy.
func (s *Store) CopyTable(table, source, to, from, n uint32) error {
	if !within(s.Tables[table], to, n) || !within(s.Tables[source], from, n) || s.module.Tables[table].Elem != s.module.Tables[source].Elem {
		return ErrTableOutOfBounds
	}
	copy(s.Tables[table][to:to+n], s.Tables[source][from:])
	s.owner.TableChanged(table, to, n)
	return nil
}

// InitTable is table.init.
func (s *Store) InitTable(segment, table, to, from, n uint32) error {
	e := s.module.Elems[segment]
	if s.DroppedElems[segment] {
		e.Items = nil
	}
	if !within(s.Tables[table], to, n) || !within(e.Items, from, n) || e.Type != s.module.Tables[table].Elem {
		return ErrTableOutOfBounds
	}
	for i, item := range e.Items[from : from+n] {
		ref, _ := s.evaluate(item)
		s.Tables[table][int(to)+i] = uint32(ref)
	}
	s.owner.TableChanged(table, to, n)
	return nil
}
