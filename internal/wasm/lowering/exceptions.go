package lowering

import (
	"errors"
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// MaxPayload is how many values an exception may carry.
const MaxPayload = 32

// maxPackedWords is how many 32-bit words of payload an exnref holds. It is a number: the value of Thrown, and then those.
const maxPackedWords = 3

// The C++ runtime's exports. The first is told each place that an exception passes, and the second of one that nothing catches.
const (
	unwoundHook  = "__emterp_unwound"
	uncaughtHook = "__emterp_uncaught"
)

// exceptions is what the functions of a module share of them.
type exceptions struct {
	mayThrow []bool  // by node of the call graph
	ids      []int32 // the value of Thrown, by tag
	// payloads holds by tag the registers of its values. A number takes one or two words.
	payloads [][]uint32
	// state holds every register that describes an exception.
	state []uint32
	// refType is what exnref becomes, and packed holds the registers of its lanes.
	refType wasm.ValType
	packed  []uint32
	unfit   int // a tag that does not fit it, or -1
	// noteSite tells the runtime of Site, if keepsTrail is set.
	noteSite   uint32
	keepsTrail bool
}

// carriers returns the types of the registers that a value of an exception is kept in.
func carriers(t wasm.ValType) []wasm.ValType {
	switch t {
	case wasm.I32, wasm.F32:
		return words(1)
	case wasm.I64, wasm.F64:
		return words(2)
	}
	return []wasm.ValType{t}
}

func (m *module) payloadCarriers(tag uint32) (types []wasm.ValType) {
	for _, t := range m.source.Payload(tag) {
		types = append(types, carriers(t)...)
	}
	return types
}

func (m *module) fitsReference(tag uint32) bool {
	types := m.payloadCarriers(tag)
	return len(types) <= maxPackedWords && slices.Equal(types, words(len(types)))
}

func (m *module) planExceptions() error {
	x, source := &m.exceptions, m.source
	m.info.Thrown, m.info.Site = m.addRegister("thrown", wasm.I32), m.addRegister("site", wasm.I32)
	x.mayThrow = m.graph.Reaching(func(fn uint32) bool { return source.Funcs[fn].Facts.Kinds&wasm.Throws != 0 || m.jumps.isLongjmp[fn] }, nil)
	x.unfit = -1
	x.refType, x.packed = wasm.I64, append([]uint32{m.info.Thrown}, m.registers(words(1))...)
	for tag := range uint32(len(source.Tags)) {
		if count := len(source.Payload(tag)); count > MaxPayload {
			return fmt.Errorf("exceptions of tag %d carry %d values, and the limit is %d", tag, count, MaxPayload)
		}
		if !m.fitsReference(tag) {
			x.unfit = int(tag)
		} else if len(m.payloadCarriers(tag)) > 1 {
			x.refType, x.packed = wasm.V128, append(x.packed[:1], m.registers(words(maxPackedWords))...)
		}
	}
	x.state = []uint32{m.info.Thrown, m.info.Site}
	imported := map[wasm.Import]int32{}
	for tag, t := range source.Tags {
		id := int32(tag + 1)
		if t.Import != nil { // two imports of one name are one tag
			if imported[*t.Import] == 0 {
				imported[*t.Import] = id
			}
			id = imported[*t.Import]
		}
		registers := m.registers(x.lowerTypes(m.payloadCarriers(uint32(tag))))
		x.ids, x.payloads, x.state = append(x.ids, id), append(x.payloads, registers), append(x.state, registers...)
	}
	slices.Sort(x.state)
	x.state = slices.Compact(x.state)
	if err := m.lowerOutline(); err != nil {
		return err
	}
	m.connectRuntime()
	return nil
}

func (x *exceptions) lowerType(t wasm.ValType) wasm.ValType {
	if t == wasm.ExnRef {
		return x.refType
	}
	return t
}

func (x *exceptions) lowerTypes(types []wasm.ValType) []wasm.ValType {
	lowered := slices.Clone(types)
	for i, t := range lowered {
		lowered[i] = x.lowerType(t)
	}
	return lowered
}

// lowerOutline takes tags and exnref out of all but the code.
func (m *module) lowerOutline() error {
	x, out := &m.exceptions, m.out
	if slices.ContainsFunc(out.Tables, func(t wasm.Table) bool { return t.Elem == wasm.ExnRef }) ||
		slices.ContainsFunc(out.Elems, func(e wasm.Elem) bool { return e.Type == wasm.ExnRef }) {
		return errors.New("the module keeps exceptions in a table, which emterp cannot do: keep them in globals or locals")
	}
	for i, t := range out.Types {
		out.Types[i] = wasm.FuncType{Params: x.lowerTypes(t.Params), Results: x.lowerTypes(t.Results)}
	}
	for i := range out.Globals {
		if g := &out.Globals[i]; g.Type == wasm.ExnRef {
			if g.Type = x.refType; g.Init.Op == wasm.OpRefNull {
				g.Init = wasm.ZeroOf(g.Type)
			}
		}
	}
	out.Tags = nil
	out.Exports = slices.DeleteFunc(out.Exports, func(e wasm.Export) bool { return e.Kind == wasm.ExternTag })
	return nil
}

// connectRuntime adds the functions that call the hooks of emterp's C++ runtime, whose one tag carries a pointer.
func (m *module) connectRuntime() {
	x, info := &m.exceptions, &m.info
	unwound, hasUnwound := m.hook(unwoundHook, 2)
	uncaught, hasUncaught := m.hook(uncaughtHook, 1)
	isCXX := len(m.source.Tags) == 1 && slices.Equal(m.source.Payload(0), words(1))
	x.keepsTrail, info.HasUncaught = isCXX && hasUnwound && !x.mayThrow[unwound], isCXX && hasUncaught
	ifCXX := func(e *emitter, write func()) {
		e.compare(info.Thrown, wasm.OpI32Eq, x.ids[0])
		e.when(write)
	}
	if x.keepsTrail {
		x.noteSite = m.addFunc("note_site", wasm.FuncType{}, func(e *emitter) {
			ifCXX(e, func() {
				e.getGlobal(info.Site)
				e.when(func() {
					e.getGlobal(x.payloads[0][0])
					e.getGlobal(info.Site)
					e.assign(info.Site, 0)
					e.call(unwound)
				})
			})
		})
	}
	info.Uncaught = m.addFunc("end_uncaught", wasm.FuncType{}, func(e *emitter) {
		if info.HasUncaught {
			ifCXX(e, func() {
				e.assign(info.Thrown, 0)
				e.getGlobal(x.payloads[0][0])
				e.call(uncaught)
			})
		}
		e.assign(info.Thrown, 0)
		e.Op(wasm.OpUnreachable)
	})
}

// guardExports leads the host to functions that end the program if an exception would leave it.
func (m *module) guardExports() {
	guard := func(name string, fn uint32) uint32 {
		if !m.exceptions.mayThrow[fn] {
			return fn
		}
		t := *m.out.FuncType(fn)
		return m.addFunc("enter_"+name, t, func(e *emitter) {
			for param := range uint32(len(t.Params)) {
				e.get(param)
			}
			e.call(fn)
			e.getGlobal(m.info.Thrown)
			e.when(func() { e.call(m.info.Uncaught) })
		})
	}
	// An export may be all that allows a reference to its function.
	declared := wasm.Elem{Mode: wasm.Declarative, Type: wasm.FuncRef}
	referred := map[uint32]bool{}
	for _, f := range m.source.Funcs {
		for _, fn := range f.Facts.RefFuncs {
			referred[fn] = true
		}
	}
	for i, export := range m.out.Exports {
		if export.Kind != wasm.ExternFunc {
			continue
		}
		m.out.Exports[i].Index = guard(export.Name, export.Index)
		if referred[export.Index] {
			declared.Items = append(declared.Items, wasm.Const{Op: wasm.OpRefFunc, Lo: uint64(export.Index)})
		}
	}
	if len(declared.Items) > 0 {
		m.out.Elems = append(m.out.Elems, declared)
	}
	if m.out.Start != nil {
		m.out.Start = new(guard("start", *m.out.Start))
	}
}
