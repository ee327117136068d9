package rewrite

import (
	"slices"
	"strconv"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/whitelist"
)

// HostModule is the module that every Service is imported from.
const HostModule = "emterp"

// ServiceName is what the service with this index is imported as.
func ServiceName(index int) string { return "s" + strconv.Itoa(index) }

// ServiceKind says what a Service does.
type ServiceKind uint8

// The kinds of services.
const (
	// Import is the source module's import of the same index.
	Import ServiceKind = iota
	// Stub runs the bytecode function whose index follows its arguments.
	Stub
	// Poll is called with a function's index when the ticks have run out.
	Poll
	// PollHot is Poll at a site. It may start unwinding.
	PollHot
	// Spill takes values of an unwinding frame.
	Spill
	// SpillLast takes the last values, and then the function's index above its site's in an i64.
	SpillLast
	// Fill returns the next value of the frame that enters a loop's copy.
	Fill
	// Instruction does what Op does. Its immediates follow its operands.
	Instruction
)

// Service is a function that Go provides to rewritten code.
type Service struct {
	Kind ServiceKind
	Type wasm.FuncType
	Op   wasm.Opcode
	// ParamSlots is the length of its arguments.
	ParamSlots int
}

// serviceKey finds a service. t is the type that it is about, and n a count or a type index.
type serviceKey struct {
	kind ServiceKind
	op   wasm.Opcode
	t    wasm.ValType
	n    int
}

const (
	maxLastSpill = 12 // i32 values
	spillRun     = 4
)

func repeated(t wasm.ValType, n int) []wasm.ValType { return slices.Repeat([]wasm.ValType{t}, n) }

func (m *Module) provide(key serviceKey, params, results []wasm.ValType) {
	if _, known := m.services[key]; !known {
		m.services[key] = uint32(len(m.Services))
		m.Services = append(m.Services, Service{key.kind, wasm.FuncType{Params: params, Results: results}, key.op, wasm.Slots(params)})
	}
}

func (m *Module) listServices() {
	source, i32 := m.Source, repeated(wasm.I32, 1)
	m.services = map[serviceKey]uint32{}
	for fn, f := range source.Funcs {
		switch t := source.Types[f.Type]; {
		case f.Import != nil:
			m.provide(serviceKey{kind: Import, n: fn}, t.Params, t.Results)
		case m.Plan.Modes[fn] == whitelist.Bytecode:
			m.provide(serviceKey{kind: Stub, n: int(source.TypeIDs[f.Type])}, slices.Concat(t.Params, i32), t.Results)
		}
	}
	m.provide(serviceKey{kind: Poll}, i32, nil)
	m.provide(serviceKey{kind: PollHot}, i32, nil)
	m.listInstructions()
	for _, t := range []wasm.ValType{wasm.I32, wasm.I64, wasm.F32, wasm.F64, wasm.V128, wasm.FuncRef, wasm.ExternRef} {
		m.provide(serviceKey{kind: Fill, t: t}, nil, repeated(t, 1))
		m.provide(serviceKey{kind: Spill, t: t, n: 1}, repeated(t, 1), nil)
		m.provide(serviceKey{kind: Spill, t: t, n: spillRun}, repeated(t, spillRun), nil)
	}
	for n := range maxLastSpill + 1 {
		m.provide(serviceKey{kind: SpillLast, n: n}, append(repeated(wasm.I32, n), wasm.I64), nil)
	}
}

func (m *Module) listInstructions() {
	const i32 = wasm.I32
	serve := func(op wasm.Opcode, t wasm.ValType, results []wasm.ValType, params ...wasm.ValType) {
		m.provide(serviceKey{kind: Instruction, op: op, t: t}, params, results)
	}
	for op, params := range [...]int{
		wasm.OpMemoryGrow: 1, wasm.OpMemoryCopy: 3, wasm.OpMemoryFill: 3, wasm.OpMemoryInit: 4, wasm.OpDataDrop: 1,
		wasm.OpTableInit: 5, wasm.OpTableCopy: 5, wasm.OpElemDrop: 1, wasm.OpTableSize: 1,
	} {
		if params > 0 {
			serve(wasm.Opcode(op), 0, wasm.Opcode(op).Info().Results, repeated(i32, params)...)
		}
	}
	serve(wasm.OpRefFunc, 0, repeated(wasm.FuncRef, 1), i32)
	for _, table := range m.Source.Tables {
		t := table.Elem
		serve(wasm.OpTableGet, t, repeated(t, 1), i32, i32)
		serve(wasm.OpTableSet, t, nil, i32, t, i32)
		serve(wasm.OpTableGrow, t, repeated(i32, 1), t, i32, i32)
		serve(wasm.OpTableFill, t, nil, i32, t, i32, i32)
	}
}
