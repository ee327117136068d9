package emterp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/wasmtype"
)

// ErrStubbed is the cause of an [ImportError] when the guest calls what [Imports.StubUnknown] stands in for.
var ErrStubbed = errors.New("it is only a stub: register a function of this name in Config.Imports")

// StubUnknown lets a program start although some of the functions that it imports are not provided. Calling one is a trap.
func (i *Imports) StubUnknown() { i.stubsUnknown = true }

func stub(name wasm.Import, t wasm.FuncType, cause error) *provided {
	return &provided{Func: &host.Func{Import: name, Type: t, Call: func(_ host.Service, c *host.Call) host.Status {
		return c.Trap(&ImportError{name.Module, name.Name, cause})
	}}}
}

// Raw is [Imports.Func] for a signature of numbers that is known only at run time. The function finds the bits of the
// arguments in stack, and leaves those of the results there. It must not keep the slice.
func (i *Imports) Raw(module, name string, params, results []wasmtype.ValType, fn func(ctx context.Context, stack []uint64) error) {
	t := wasm.FuncType{Params: slices.Clone(params), Results: slices.Clone(results)}
	f := &goFunc{Func: host.Func{Import: wasm.Import{Module: module, Name: name}, Type: t}}
	err := checkNumbers(params, results)
	if fn == nil {
		err = errNilFunction
	}
	f.Call = func(service host.Service, c *host.Call) (status host.Status) {
		defer f.rescue(c, &status)
		stack := c.Stack[:max(len(t.Params), len(t.Results))]
		clearUpperBits(stack, t.Params)
		err := fn(service.(*bindings).context(c), stack)
		clearUpperBits(stack, t.Results)
		return f.end(c, err)
	}
	i.register(&provided{Func: &f.Func}, err)
}

// RawExport is [Export] for a signature of numbers that is known only at run time.
func (in *Instance) RawExport(name string, params, results []wasmtype.ValType) (*RawFunc, error) {
	fn, err := in.export(name)
	if err != nil {
		return nil, err
	}
	if given, want := (wasm.FuncType{Params: params, Results: results}), in.program.engine.Module.FuncType(fn); !want.Equal(given) {
		return nil, fmt.Errorf("%s is %s, and is called as %s", name, want, given)
	}
	return &RawFunc{in.bindings(), fn}, checkNumbers(params, results)
}

// RawFunc is an exported function of numbers.
type RawFunc struct {
	b  *bindings
	fn uint32
}

// Call works as [Instance.Call] does. It takes the bits of the arguments from stack and leaves those of the results there, so
// stack must have room for either. The upper half of a 32-bit argument must be zero, and that of a result is undefined.
func (f *RawFunc) Call(ctx context.Context, stack []uint64) error {
	return f.b.invoke(ctx, f.fn, stack)
}

func checkNumbers(params, results []wasm.ValType) error {
	for _, t := range slices.Concat(params, results) {
		if t != wasm.I32 && t != wasm.I64 && t != wasm.F32 && t != wasm.F64 {
			return fmt.Errorf("only numbers can cross as raw bits, and not the type %q: use Func or Export", t)
		}
	}
	return nil
}

func clearUpperBits(stack []uint64, types []wasm.ValType) {
	for i, t := range types {
		if t == wasm.I32 || t == wasm.F32 {
			stack[i] &= math.MaxUint32
		}
	}
}
