package emterp

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/sys"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
)

// Wazero registers a host function that was written for wazero's WithGoModuleFunction. Its module is the same value
// in every call from one instance. Asking that for a global or a definition, or to grow the memory, is a trap.
func (i *Imports) Wazero(module, name string, fn api.GoModuleFunction, params, results []api.ValueType) {
	convert := func(types []api.ValueType) (converted []wasm.ValType) {
		for _, t := range types {
			converted = append(converted, wasm.ValType(t))
		}
		return converted
	}
	if fn == nil {
		i.Raw(module, name, nil, nil, nil)
		return
	}
	i.Raw(module, name, convert(params), convert(results), func(ctx context.Context, stack []uint64) (err error) {
		caller := Caller(ctx).bindings().asWazeroModule()
		defer func() {
			caller.exit = nil
			switch value := recover().(type) {
			case nil:
			case *ExitError: // of a call back into the guest, since a panic is how such a function fails
				err = value
			case *sys.ExitError:
				err = &ExitError{Code: value.ExitCode()}
			default:
				err = recovered(value)
			}
		}()
		fn.Call(ctx, caller, stack)
		return caller.exit
	})
}

// WazeroFunc is [Imports.Wazero] for a function that was written for wazero's WithFunc. It takes a context.Context and an
// api.Module, only the context, or neither. Its other parameters and its results are numbers of 32 or 64 bits.
func (i *Imports) WazeroFunc(module, name string, fn any) {
	f := reflect.ValueOf(fn)
	if f.Kind() != reflect.Func || f.IsNil() {
		i.refuse(module, name, fmt.Errorf("WazeroFunc needs a function, and not %T(%[1]v)", fn))
		return
	}
	ins, outs, leading := slices.Collect(f.Type().Ins()), slices.Collect(f.Type().Outs()), 0
	for _, t := range []reflect.Type{reflect.TypeFor[context.Context](), reflect.TypeFor[api.Module]()} {
		if leading == len(ins) || ins[leading] != t {
			break
		}
		leading++
	}
	params, badParam := wazeroTypes(ins[leading:])
	results, badResult := wazeroTypes(outs)
	if err := cmp.Or(badParam, badResult); err != nil {
		i.refuse(module, name, err)
		return
	}
	i.Wazero(module, name, api.GoModuleFunc(func(ctx context.Context, m api.Module, stack []uint64) {
		args := []reflect.Value{reflect.ValueOf(ctx), reflect.ValueOf(m)}[:leading]
		for n, t := range ins[leading:] {
			args = append(args, fromWazero(stack[n], t))
		}
		for n, result := range f.Call(args) {
			stack[n] = toWazero(result)
		}
	}), params, results)
}

func (i *Imports) refuse(module, name string, problem error) {
	i.register(&provided{Func: &host.Func{Import: wasm.Import{Module: module, Name: name}}}, problem)
}

func wazeroTypes(types []reflect.Type) (converted []api.ValueType, err error) {
	for _, t := range types {
		switch t.Kind() {
		case reflect.Int32, reflect.Uint32:
			converted = append(converted, api.ValueTypeI32)
		case reflect.Int64, reflect.Uint64:
			converted = append(converted, api.ValueTypeI64)
		case reflect.Float32:
			converted = append(converted, api.ValueTypeF32)
		case reflect.Float64:
			converted = append(converted, api.ValueTypeF64)
		default:
			return nil, fmt.Errorf("WazeroFunc takes a context, then a module, then numbers of 32 or 64 bits: for %s, use Func", t)
		}
	}
	return converted, nil
}

func fromWazero(bits uint64, t reflect.Type) reflect.Value {
	switch t.Kind() {
	case reflect.Float32:
		return reflect.ValueOf(api.DecodeF32(bits)).Convert(t)
	case reflect.Float64:
		return reflect.ValueOf(api.DecodeF64(bits)).Convert(t)
	default:
		return reflect.ValueOf(bits).Convert(t)
	}
}

func toWazero(v reflect.Value) uint64 {
	switch v.Kind() {
	case reflect.Float32:
		return api.EncodeF32(float32(v.Float()))
	case reflect.Float64:
		return api.EncodeF64(v.Float())
	case reflect.Int32, reflect.Int64:
		return uint64(v.Int())
	default:
		return v.Uint()
	}
}

// asWazeroModule always returns the same module, because host functions keep their state for an instance under it.
func (b *bindings) asWazeroModule() *wazeroModule {
	if b.wazero == nil {
		b.wazero = &wazeroModule{in: b.in}
	}
	return b.wazero
}

// wazero's interfaces can only be implemented by embedding them.
type (
	wazeroModule struct {
		api.Module
		in   *Instance
		exit error
	}
	wazeroFunction struct {
		api.Function
		in *Instance
		fn uint32
	}
	wazeroMemory struct {
		api.Memory
		in *Instance
	}
)

func (m *wazeroModule) Name() string       { return "" }
func (m *wazeroModule) IsClosed() bool     { return m.exit != nil }
func (m *wazeroModule) Memory() api.Memory { return wazeroMemory{in: m.in} }

func (m *wazeroModule) String() string { return "Module[]" }

func (m *wazeroModule) ExportedMemory(name string) api.Memory {
	if _, found := m.in.program.engine.Module.Export(name, wasm.ExternMemory); found {
		return m.Memory()
	}
	return nil
}

// notOffered is a panic that becomes a trap with only this cause.
func notOffered(method, remedy string) badArgument {
	return badArgument{fmt.Errorf("emterp does not offer wazero's %s: %s", method, remedy)}
}

func (m *wazeroModule) ExportedGlobal(string) api.Global {
	panic(notOffered("ExportedGlobal", "export a function that returns the value"))
}

func (m *wazeroModule) ExportedFunctionDefinitions() map[string]api.FunctionDefinition {
	panic(notOffered("ExportedFunctionDefinitions", "use Program.Exports"))
}

func (m *wazeroModule) ExportedMemoryDefinitions() map[string]api.MemoryDefinition {
	panic(notOffered("ExportedMemoryDefinitions", "use Program.Exports"))
}

func (f wazeroFunction) Definition() api.FunctionDefinition {
	panic(notOffered("Function.Definition", "use Program.Exports"))
}

func (m wazeroMemory) Definition() api.MemoryDefinition {
	panic(notOffered("Memory.Definition", "use Size"))
}

// Grow serves only to ask for the size in pages.
func (m wazeroMemory) Grow(pages uint32) (uint32, bool) {
	if pages > 0 {
		panic(notOffered("Memory.Grow", "call the guest's allocator"))
	}
	return uint32(len(m.in.engine.Memory()) / wasm.PageSize), true
}

func (m *wazeroModule) Close(ctx context.Context) error { return m.CloseWithExitCode(ctx, 0) }

func (m *wazeroModule) CloseWithExitCode(_ context.Context, code uint32) error {
	m.exit = &ExitError{Code: code}
	return nil
}

func (m *wazeroModule) ExportedFunction(name string) api.Function {
	if fn, found := m.in.program.engine.Module.Export(name, wasm.ExternFunc); found {
		return wazeroFunction{in: m.in, fn: fn}
	}
	return nil
}

func (f wazeroFunction) Call(ctx context.Context, params ...uint64) ([]uint64, error) {
	t := f.in.program.engine.Module.FuncType(f.fn)
	if len(params) != wasm.Slots(t.Params) {
		return nil, fmt.Errorf("a function of type %s was given %d arguments", t, len(params))
	}
	stack := make([]uint64, max(len(params), wasm.Slots(t.Results)))
	copy(stack, params)
	if err := f.CallWithStack(ctx, stack); err != nil {
		return nil, err
	}
	return stack[:wasm.Slots(t.Results)], nil
}

func (f wazeroFunction) CallWithStack(ctx context.Context, stack []uint64) error {
	t := f.in.program.engine.Module.FuncType(f.fn)
	if err := checkNumbers(t.Params, t.Results); err != nil {
		return err
	}
	size := max(len(t.Params), len(t.Results))
	if len(stack) < size {
		return fmt.Errorf("a function of type %s needs a stack of %d values", t, size)
	}
	clearUpperBits(stack, t.Params)
	err := f.in.bindings().invoke(ctx, f.fn, stack[:size])
	clearUpperBits(stack, t.Results)
	return err
}

func (m wazeroMemory) Size() uint32 { return uint32(len(m.in.engine.Memory())) }

func (m wazeroMemory) Read(address, length uint32) ([]byte, bool) {
	data, err := m.in.viewBytes(address, length)
	return data, err == nil
}

func (m wazeroMemory) Write(address uint32, data []byte) bool {
	return m.in.WriteBytes(address, data) == nil
}

func (m wazeroMemory) load(address, size uint32) (uint64, bool) {
	var word [8]byte
	data, err := m.in.view(address, size)
	copy(word[:], data)
	return binary.LittleEndian.Uint64(word[:]), err == nil
}

func (m wazeroMemory) store(address, size uint32, value uint64) bool {
	return m.Write(address, binary.LittleEndian.AppendUint64(nil, value)[:size])
}

func narrow[T uint8 | uint16 | uint32](value uint64, ok bool) (T, bool) { return T(value), ok }

//nolint:govet // wazero chose the signature
func (m wazeroMemory) ReadByte(at uint32) (byte, bool)       { return narrow[uint8](m.load(at, 1)) }
func (m wazeroMemory) ReadUint16Le(at uint32) (uint16, bool) { return narrow[uint16](m.load(at, 2)) }
func (m wazeroMemory) ReadUint32Le(at uint32) (uint32, bool) { return narrow[uint32](m.load(at, 4)) }
func (m wazeroMemory) ReadUint64Le(at uint32) (uint64, bool) { return m.load(at, 8) }

func (m wazeroMemory) ReadFloat32Le(at uint32) (float32, bool) {
	bits, ok := m.ReadUint32Le(at)
	return math.Float32frombits(bits), ok
}

func (m wazeroMemory) ReadFloat64Le(at uint32) (float64, bool) {
	bits, ok := m.load(at, 8)
	return math.Float64frombits(bits), ok
}

//nolint:govet // wazero chose the signature
func (m wazeroMemory) WriteByte(at uint32, v byte) bool       { return m.store(at, 1, uint64(v)) }
func (m wazeroMemory) WriteUint16Le(at uint32, v uint16) bool { return m.store(at, 2, uint64(v)) }
func (m wazeroMemory) WriteUint32Le(at, v uint32) bool        { return m.store(at, 4, uint64(v)) }
func (m wazeroMemory) WriteUint64Le(at uint32, v uint64) bool { return m.store(at, 8, v) }
func (m wazeroMemory) WriteString(at uint32, v string) bool   { return m.Write(at, []byte(v)) }

func (m wazeroMemory) WriteFloat32Le(at uint32, v float32) bool {
	return m.WriteUint32Le(at, math.Float32bits(v))
}

func (m wazeroMemory) WriteFloat64Le(at uint32, v float64) bool {
	return m.store(at, 8, math.Float64bits(v))
}
