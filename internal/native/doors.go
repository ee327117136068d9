package native

import (
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// At its first trap or cancellation, wazero compares every function of a module with every export. So in a
// large module, functions of one signature share an export: a door, whose last argument picks among them.
const (
	maxOwnExports = 2048
	maxDoors      = 256 // and one more for each signature
)

// Door is how Go and the loops' copies reach a defined function.
type Door struct {
	// owner is the function that the export is named after.
	owner uint32
	// Pick follows the function's arguments, if the door is Shared.
	Pick   uint32
	Shared bool
}

// Name is the door's export.
func (d Door) Name() string { return Name(FuncName, int(d.owner)) }

// DoorTo returns the door of a defined function.
func (m *Module) DoorTo(fn uint32) Door { return m.doors[fn] }

func (m *Module) addDoors(out *wasm.Module) {
	source := m.source
	first, width := uint32(source.ImportedFuncs()), len(source.Funcs)/maxDoors+1
	m.doors = make([]Door, len(source.Funcs))
	// What the source exports comes first, since Go calls that most.
	own := map[uint32]bool{}
	for _, e := range source.Exports {
		if e.Kind == wasm.ExternFunc && len(own) < maxOwnExports {
			own[e.Index] = true
		}
	}
	byType := make([][]uint32, len(source.Types))
	for fn := first; fn < uint32(len(source.Funcs)); fn++ {
		if t := source.TypeIDs[source.Funcs[fn].Type]; len(source.Funcs) > maxOwnExports && !own[fn] {
			byType[t] = append(byType[t], fn)
			continue
		}
		m.doors[fn] = Door{owner: fn}
		out.Exports = append(out.Exports, wasm.Export{Name: m.doors[fn].Name(), Index: m.entry(fn)})
	}
	for _, sameType := range byType {
		for fns := range slices.Chunk(sameType, width) {
			for pick, fn := range fns {
				m.doors[fn] = Door{fns[0], uint32(pick), true}
			}
			out.Exports = append(out.Exports, wasm.Export{Name: m.doors[fns[0]].Name(), Index: uint32(len(out.Funcs))})
			out.Funcs = append(out.Funcs, wasm.Func{Type: m.doorType(out, fns[0]), Code: m.sharedDoor(fns)})
		}
	}
}

// doorType adds the type of a function's door to a generated module.
func (m *Module) doorType(out *wasm.Module, fn uint32) uint32 {
	if !m.doors[fn].Shared {
		return m.source.Funcs[fn].Type
	}
	t := m.source.FuncType(fn)
	return out.AddType(wasm.FuncType{Params: append(slices.Clip(t.Params), wasm.I32), Results: t.Results})
}

func (m *Module) sharedDoor(fns []uint32) (out wasm.Writer) {
	labels := make([]uint32, len(fns))
	for pick := range labels {
		labels[pick] = uint32(pick)
		out.Block(wasm.OpBlock, wasm.EmptyBlock)
	}
	out.Index(wasm.OpLocalGet, uint32(len(m.source.FuncType(fns[0]).Params)))
	out.Instr(&wasm.Instr{Op: wasm.OpBrTable, Labels: labels})
	for _, fn := range fns {
		out.Op(wasm.OpEnd)
		m.forward(&out, fn)
		out.Index(wasm.OpCall, m.entry(fn))
		out.Op(wasm.OpReturn)
	}
	out.Op(wasm.OpEnd)
	return out
}
