package object

import (
	"errors"
	"slices"

	"github.com/ianlancetaylor/demangle"

	"github.com/emterp/emterp/internal/wasm"
)

const (
	// stackSize bytes lie first in memory, so that an overflow wraps below zero and traps.
	stackSize = 8 << 20
	// segmentGap is the run of zeros that costs more than starting a new data segment.
	segmentGap = 16
	maxMemory  = 65535 * wasm.PageSize
)

// Missing returns the names of the symbols that Link cannot do without and that nothing defines.
func Missing(symbols []*Symbol) (names []string) {
	for _, s := range symbols {
		if !s.Defined() && s.Import == nil && s.Binding != Weak && !marksHeap(s) {
			names = append(names, s.Name)
		}
	}
	return names
}

func marksHeap(s *Symbol) bool {
	return s.Type == nil && !s.Defined() && (s.Name == "__heap_base" || s.Name == "__data_end")
}

// DisplayName returns a function's name as wasm-ld puts it in the name section.
func DisplayName(name string) string { return demangle.Filter(name, demangle.LLVMStyle) }

type linker struct {
	builder
	addresses map[*Symbol]uint32
	table     []wasm.Const
}

// Link writes a finished module. The symbols come from Reachable, and none is Missing.
func Link(symbols []*Symbol) ([]byte, error) {
	l := linker{builder: newBuilder(), addresses: map[*Symbol]uint32{}}
	l.addFuncs(symbols)
	variables, end := l.placeData(symbols)
	if end > maxMemory {
		return nil, errors.New("the program's variables do not fit in 4 GiB")
	}
	l.placeCode(l.immediate)
	for _, s := range variables {
		l.addData(s)
	}
	m := &l.module
	size := uint32(len(l.table) + 1)
	m.Tables = []wasm.Table{{Elem: wasm.FuncRef, Limits: wasm.Limits{Min: size, Max: size, HasMax: true}}}
	if len(l.table) > 0 {
		m.Elems = []wasm.Elem{{Offset: i32(1), Type: wasm.FuncRef, Items: l.table}}
	}
	m.Memories = []wasm.Memory{{Limits: wasm.Limits{Min: uint32(AlignUp(end, wasm.PageSize) / wasm.PageSize)}}}
	m.Globals = []wasm.Global{{Type: wasm.I32, Mutable: true, Init: i32(stackSize), Name: stackPointerName}}
	m.Exports = append(m.Exports, wasm.Export{Name: "memory", Kind: wasm.ExternMemory})
	for _, s := range symbols {
		l.exportFunc(s)
	}
	for _, section := range debugSections(l.bodies) {
		m.Customs = append(m.Customs, wasm.Custom{Name: section.name, Data: section.Writer})
	}
	return m.Encode(), nil
}

func (l *linker) addFuncs(symbols []*Symbol) {
	l.module.Funcs = slices.Grow(l.module.Funcs, len(symbols))
	for _, s := range symbols {
		if s.Import != nil {
			l.addFunc(s, s.Import)
		}
	}
	for _, s := range symbols {
		if s.Type == nil || s.Import != nil || s.Alias != nil {
			continue
		}
		if s.Code == nil {
			// A weak function that nothing defines is null, and calling it traps.
			l.addresses[s] = 0
			s.Code = &Code{Bytes: []byte{byte(wasm.OpUnreachable), byte(wasm.OpEnd)}}
		}
		l.addFunc(s, nil)
		l.module.Funcs[l.index[s]].Name = DisplayName(s.Name)
	}
}

// placeData gives every variable its address, the zeroed ones last, and returns the others.
func (l *linker) placeData(symbols []*Symbol) (initialised []*Symbol, end uint64) {
	var zeroed []*Symbol
	for _, s := range symbols {
		switch {
		case s.Data == nil:
		case s.Data.Bytes == nil:
			zeroed = append(zeroed, s)
		default:
			initialised = append(initialised, s)
		}
	}
	end = stackSize
	for _, s := range slices.Concat(initialised, zeroed) {
		end = AlignUp(end, uint64(s.Data.Align))
		l.addresses[s] = uint32(end)
		end += uint64(s.Data.Size)
	}
	end = AlignUp(end, 16)
	for _, s := range symbols {
		if marksHeap(s) {
			l.addresses[s] = uint32(end)
		}
	}
	return initialised, end
}

func (l *linker) address(r *Reloc) uint32 {
	s, offset := r.Symbol.target()
	address, known := l.addresses[s]
	if !known && s.Type != nil {
		l.table = append(l.table, wasm.Const{Op: wasm.OpRefFunc, Lo: uint64(l.index[s])})
		address = uint32(len(l.table))
		l.addresses[s] = address
	}
	return address + uint32(offset+r.Addend)
}

func (l *linker) immediate(w *wasm.Writer, r *Reloc) {
	switch r.Kind {
	case FuncIndex:
		s, _ := r.Symbol.target()
		w.U32(l.index[s])
	case TypeIndex:
		w.U32(l.typeIndex(r.Type))
	case StackPointer:
		w.U32(0)
	case MemoryOffset:
		w.U32(l.address(r))
	default:
		w.Signed(int64(int32(l.address(r))))
	}
}

// addData extends the last segment by a variable, or starts another after a gap.
func (l *linker) addData(s *Symbol) {
	data := s.Data.Bytes
	for i := range s.Data.Relocs {
		putWord(data, s.Data.Relocs[i].At, l.address(&s.Data.Relocs[i]))
	}
	for len(data) > 0 && data[len(data)-1] == 0 {
		data = data[:len(data)-1]
	}
	if n := len(l.module.Datas); n > 0 {
		last := &l.module.Datas[n-1]
		if gap := int(l.addresses[s]-uint32(last.Offset.Lo)) - len(last.Bytes); gap < segmentGap {
			last.Bytes = append(append(last.Bytes, make([]byte, gap)...), data...)
			return
		}
	}
	l.module.Datas = append(l.module.Datas, wasm.Data{Offset: i32(l.addresses[s]), Bytes: slices.Clone(data)})
}
