package toolchain

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
)

// patch changes a linked module without moving an instruction, so that its debug information stays true.
// Code is overwritten in place, and new functions follow the old ones.
type patch struct {
	*wasm.Module
	linked   uint32 // how many functions the linker wrote
	changed  bool
	adapters map[adapterKey]uint32
}

func newPatch(module []byte) (*patch, error) {
	m, err := wasm.Decode(module)
	if err != nil {
		return nil, err
	}
	return &patch{Module: m, linked: uint32(len(m.Funcs)), adapters: map[adapterKey]uint32{}}, nil
}

// callSite is a call instruction.
type callSite struct {
	wasm.Instr
	// lastOperand is the encoding of its function, or of its table, in the module.
	lastOperand []byte
	usesResult  bool
}

func (c *callSite) isDirect() bool { return c.Op.Info().Imm == wasm.ImmIndex }

// eachCall visits the calls in a function. The linker has not checked the code, and what is not valid is refused later.
func (p *patch) eachCall(fn uint32, visit func(*callSite)) {
	var site callSite
	for r := (wasm.Reader{Data: p.Funcs[fn].Code}); r.More(); {
		operands := wasm.Reader{Data: r.Data, Pos: r.Pos + 1}
		r.Instr(&site.Instr)
		switch site.Op {
		case wasm.OpCall, wasm.OpReturnCall:
		case wasm.OpCallIndirect, wasm.OpReturnCallIndirect:
			if int64(operands.U32()) >= int64(len(p.Types)) {
				continue
			}
		default:
			continue
		}
		if r.More() {
			site.lastOperand, site.usesResult = r.Data[operands.Pos:r.Pos], wasm.Opcode(r.Data[r.Pos]) != wasm.OpDrop
			visit(&site)
		}
	}
}

// redirect overwrites a call's last operand. Any table's index fits one byte, and the linker pads a function's to five
// unless it is told not to. Then a call may have to stay as it is, and trap.
func (p *patch) redirect(site *callSite, index uint32) {
	if index>>(7*len(site.lastOperand)) == 0 {
		overwriteNumber(site.lastOperand, index)
		p.changed = true
	}
}

// paddedSize is that of the numbers that a linker fills in.
const paddedSize = 5

// overwriteNumber changes a LEB128 number, and keeps its length.
func overwriteNumber(encoded []byte, value uint32) {
	for i := range encoded {
		encoded[i], value = encoded[i]&0x80|byte(value&0x7f), value>>7
	}
}

func (p *patch) addFunc(name string, t wasm.FuncType, code wasm.Writer) uint32 {
	code.Op(wasm.OpEnd)
	p.Funcs, p.changed = append(p.Funcs, wasm.Func{Name: name, Type: p.AddType(t), Code: code}), true
	return uint32(len(p.Funcs) - 1)
}

// addTable adds a table that holds these functions from a slot on.
func (p *patch) addTable(start wasm.Const, items []wasm.Const) uint32 {
	index, size := uint32(len(p.Tables)), uint32(start.Lo)+uint32(len(items))
	p.Tables = append(p.Tables, wasm.Table{Elem: wasm.FuncRef, Limits: wasm.Limits{Min: size, Max: size, HasMax: true}})
	p.Elems, p.changed = append(p.Elems, wasm.Elem{Table: index, Offset: start, Type: wasm.FuncRef, Items: items}), true
	return index
}

// exportedFunc is Module.Export for a module that has only been decoded.
func exportedFunc(m *wasm.Module, name string) (fn uint32, found bool) {
	for _, e := range m.Exports {
		if e.Name == name && e.Kind == wasm.ExternFunc {
			return e.Index, true
		}
	}
	return 0, false
}

func (p *patch) dropExports(names []string) {
	count := len(p.Exports)
	p.Exports = slices.DeleteFunc(p.Exports, func(e wasm.Export) bool { return slices.Contains(names, e.Name) })
	p.changed = p.changed || len(p.Exports) < count
}

func (p *patch) dropSections(names ...string) {
	count := len(p.Customs)
	p.Customs = slices.DeleteFunc(p.Customs, func(c wasm.Custom) bool { return slices.Contains(names, c.Name) })
	p.changed = p.changed || len(p.Customs) < count
}

// spareFuncsNeeded returns how many more functions the linker must write, so that counting the added
// ones takes no further byte. That count comes before all code, and DWARF's addresses include it.
func (p *patch) spareFuncsNeeded() int {
	imported := p.ImportedFuncs()
	before, least := int(p.linked)-imported, 1
	for least<<7 <= len(p.Funcs)-imported {
		least <<= 7
	}
	if !slices.ContainsFunc(p.Customs, func(c wasm.Custom) bool { return strings.HasPrefix(c.Name, ".debug_") }) {
		return 0
	}
	return max(least-before, 0)
}

// finish returns the patched module.
func (p *patch) finish() ([]byte, error) {
	if !p.changed {
		return p.Source, nil
	}
	if len(p.Funcs) > wasm.MaxFuncs {
		return nil, fmt.Errorf("the program's casts of function pointers need %d adapters, and a module holds at most %d functions: declare the pointers with prototypes",
			len(p.adapters), wasm.MaxFuncs)
	}
	linked, err := wasm.Sections(p.Source)
	if err != nil {
		return nil, err
	}
	encoded, err := wasm.Sections(p.Encode())
	if err != nil {
		return nil, err
	}
	isCode := func(s wasm.Section) bool { return s.ID == wasm.SectionCode }
	out := wasm.Writer(wasm.Header)
	for _, section := range encoded {
		if isCode(section) { // Encode may group the locals otherwise than the compiler did
			section.Data = p.withAddedFuncs(linked[slices.IndexFunc(linked, isCode)].Data)
		}
		out.Section(section.ID, section.Data)
	}
	return out, nil
}

func (p *patch) withAddedFuncs(code []byte) []byte {
	_, countSize := binary.Uvarint(code)
	var out wasm.Writer
	out.Len(len(p.Funcs) - p.ImportedFuncs())
	out.Raw(code[countSize:])
	for _, f := range p.Funcs[p.linked:] {
		out.Sized(append([]byte{0}, f.Code...)) // it has no locals
	}
	return out
}
