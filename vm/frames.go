package vm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/wasmtype"
)

// Value is a typed value.
type Value = wasmtype.Value

// Frame is a frame in the source module's terms, which no lowering or engine affects.
type Frame = wasmtype.Frame

// ErrAltered reports bytecode that passed the verifier but is not what its source compiles to.
var ErrAltered = errors.New("the program's bytecode does not match its source: compile it again")

// Typed reads values of these types from slots.
func Typed(types []wasmtype.ValType, slots []uint64) []Value {
	values := make([]Value, len(types))
	for i, t := range types {
		values[i] = Value{Type: t, Lo: slots[0]}
		if t == wasm.V128 {
			values[i].Hi = slots[1]
		} else if t != wasm.I64 && t != wasm.F64 {
			values[i].Lo = uint64(uint32(slots[0]))
		}
		slots = slots[t.Slots():]
	}
	return values
}

// Untyped appends the slots of values, after checking that they have these types and name no missing function.
func (image *Image) Untyped(slots []uint64, types []wasmtype.ValType, values []Value) ([]uint64, error) {
	if len(values) != len(types) {
		return nil, fmt.Errorf("%d values where %d belong", len(values), len(types))
	}
	for i, v := range values {
		if v.Type != types[i] || v.Type == wasm.FuncRef && !validRef(image.module, v.Lo) {
			return nil, fmt.Errorf("value %d is not a valid %s", i, types[i])
		}
		if slots = append(slots, v.Lo); v.Type == wasm.V128 {
			slots = append(slots, v.Hi)
		}
	}
	return slots, nil
}

// Export puts a frame at a safepoint into the source module's terms.
func (image *Image) Export(p Place, calling bool, slots []uint64) (Frame, error) {
	frames := image.Map(p.Func)
	if frames == nil {
		return Frame{}, ErrAltered
	}
	point, ok := frames.AtPC(p.PC, calling)
	if !ok {
		return Frame{}, fmt.Errorf("%s is not at a safepoint", image.module.FuncName(p.Func))
	}
	types := image.module.LocalTypes(p.Func)
	frame := Frame{
		Func: p.Func, Offset: point.Offset, Calling: calling, Mark: p.Mark,
		Locals: Typed(types, slots), Operands: Typed(frames.Operands(point), slots[wasm.Slots(types):]),
	}
	for i := len(image.module.FuncType(p.Func).Params); p.PC == 0 && i < len(types); i++ {
		frame.Locals[i] = Value{Type: types[i]} // the code that clears it has yet to run
	}
	return frame, nil
}

// ErrNoSafepoint reports a frame whose offset is no safepoint of the image's lowering.
var ErrNoSafepoint = errors.New("no frame can stop at this offset")

// Import checks a frame against the module, and returns its place and the start of its slots.
func (image *Image) Import(f Frame) (Place, []uint64, error) {
	m := image.module
	if int(f.Func) >= len(m.Funcs) || m.Funcs[f.Func].Import != nil {
		return Place{}, nil, fmt.Errorf("a frame of function %d, which the module does not define", f.Func)
	}
	point, err := image.Point(f.Func, f.Offset, f.Calling)
	var slots []uint64
	if err == nil {
		types := slices.Concat(m.LocalTypes(f.Func), image.Map(f.Func).Operands(point))
		slots, err = image.Untyped(nil, types, slices.Concat(f.Locals, f.Operands))
	}
	if err != nil {
		return Place{}, nil, fmt.Errorf("frame of %s at %#x: %w", m.FuncName(f.Func), f.Offset, err)
	}
	return Place{f.Func, point.PC, f.Mark}, slots, nil
}

// Point finds the safepoint of a defined function at a source offset.
func (image *Image) Point(fn, offset uint32, calling bool) (bytecode.Point, error) {
	frames := image.Map(fn)
	if frames == nil {
		return bytecode.Point{}, ErrAltered
	}
	point, ok := frames.AtOffset(offset, calling)
	if !ok {
		return point, ErrNoSafepoint
	}
	return point, nil
}

// Export returns the frames above the newest barrier, outermost first. calling says whether the top
// one is in a call, as all the others are.
func (m *Machine) Export(calling bool) ([]Frame, error) {
	var frames []Frame
	for depth := m.depth; m.records[depth].fn != Barrier; depth-- {
		frame, err := m.image.Export(m.Place(depth), calling || depth < m.depth, m.Slots(depth))
		if err != nil {
			return nil, err
		}
		frames = append(frames, frame)
	}
	slices.Reverse(frames)
	return frames, nil
}

// Import pushes frames, outermost first, above the top record, which must be in a call.
// The stack ends up with no room to spare, so that stacks which once fitted the store together do so again.
func (m *Machine) Import(frames []Frame) error {
	// Growing overshoots, so it borrows room. What it can take is in proportion to the frames.
	records, end := len(m.records), len(m.slots)-1
	m.store.StackRoom += MaxStackBytes
	err := m.pushAll(frames, &end)
	m.store.StackRoom -= MaxStackBytes
	resize(m, &m.records, max(records, m.depth+1))
	resize(m, &m.slots, end+1)
	if err == nil && m.store.StackRoom < 0 {
		return ErrStackExhausted
	}
	return err
}

// pushAll raises end to the last slot that the frames use.
func (m *Machine) pushAll(frames []Frame, end *int) error {
	for i, frame := range frames {
		place, values, err := m.image.Import(frame)
		if err != nil {
			return err
		}
		if !frame.Calling && i < len(frames)-1 {
			return fmt.Errorf("frame %d has a callee but is in no call", i)
		}
		slots, err := m.Adopt(place)
		if err != nil {
			return err
		}
		copy(slots, values)
		*end = max(*end, int(m.records[m.depth].base/8)+len(slots))
	}
	return nil
}
