package emterp

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/sys"

	"github.com/emterp/emterp/internal/wasm"
)

// Wazero registers a host function that was written for wazero's WithGoModuleFunction. Its module offers Memory, without
// Grow and Definition, and ExportedFunction, Name, IsClosed and CloseWithExitCode. Any other method is a trap.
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
		caller := &wazeroModule{in: Caller(ctx)}
		defer func() {
			switch value := recover().(type) {
			case nil:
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
