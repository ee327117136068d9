package emterp

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"runtime/debug"
	"slices"
	"unsafe"

	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
)

//go:generate go run ./internal/gen

// Imports holds Go functions and constants for guests. The zero value is ready to use, and once it is
// filled any number of instances may share it. A later registration of a name replaces the earlier; a
// bad one is reported by [Program.Instantiate].
//
// A function may take a leading [context.Context] and return a trailing error. Its other types cross so:
//
//	Go                                   C and WebAssembly
//	bool, int, uint, uintptr, 8-32 bits  i32
//	int64, uint64, float32, float64      i64, f32, f64
//	string                               char *, ended by NUL
//	[]byte parameter                     void *data, size_t length
//	[]byte result                        void *, with a last parameter size_t *length
//	V128, FuncRef                        v128, funcref
//	Handle                               i32 or externref, as the module declares
//	pointer, interface, map, chan, func  a Handle of the value
//
// The guest owns what an import returns: it frees strings and bytes, and a handle lasts until it is released.
type Imports struct {
	funcs    map[wasm.Import]*provided
	globals  map[wasm.Import]any
	problems []error

	stubsUnknown bool
	allocator    *Allocator
}

// Clone returns a copy, to which more can be added. That of nil is empty.
func (i *Imports) Clone() *Imports {
	if i == nil {
		return new(Imports)
	}
	clone := *i
	clone.funcs, clone.globals, clone.problems = maps.Clone(i.funcs), maps.Clone(i.globals), slices.Clone(i.problems)
	return &clone
}

// Func registers a function that runs on the guest's goroutine, and never suspends it. A []byte
// parameter is the guest's memory in place: the function may write to it, and must not keep it.
// [Caller] gives the instance, whose exports the function may call.
func (i *Imports) Func(module, name string, fn any) {
	if f := i.add(module, name, fn, true); f != nil {
		if f.Call = fastImport(f, fn); f.Call == nil {
			f.Call = f.callPlain
		}
	}
}

// Async registers a function that runs once for each call, on a goroutine of its own and with copies
// of the arguments, while the guest is suspended. Its context ends with that of the Call, Run or Resume
// that started it, or when the instance is closed. [OperationOf] gives its operation.
func (i *Imports) Async(module, name string, fn any) {
	if f := i.add(module, name, fn, true); f != nil {
		f.Call, f.Suspends, f.start = f.callAsync, true, (*Operation).launch
	}
}

// Deferred registers an import that suspends the guest until its [Operation] is completed, and uses
// no goroutine. Only the type of signature matters, as in (func(int32) string)(nil). start is called
// once for each call, on the guest's goroutine. If it is nil, take the operations from [Instance.Pending].
func (i *Imports) Deferred(module, name string, signature any, start func(*Operation)) {
	if f := i.add(module, name, signature, false); f != nil {
		f.Call, f.Suspends, f.start, f.deferred = f.callAsync, true, start, true
	}
}

// Global gives an imported global its first value, a number or a [V128]. Each instance has its own copy.
func (i *Imports) Global(module, name string, value any) {
	if i.globals == nil {
		i.globals = map[wasm.Import]any{}
	}
	i.globals[wasm.Import{Module: module, Name: name}] = value
}

// goFunc is an import written in Go.
type goFunc struct {
	host.Func
	*signature
	fn       reflect.Value
	start    func(*Operation)
	deferred bool
}

func (i *Imports) add(module, name string, fn any, isCalled bool) *goFunc {
	f := &goFunc{Func: host.Func{Import: wasm.Import{Module: module, Name: name}}, fn: reflect.ValueOf(fn)}
	var err error
	if f.signature, err = signatureOf(reflect.TypeOf(fn)); err == nil && isCalled && f.fn.IsNil() {
		err = errNilFunction
	}
	if !i.register(&provided{Func: &f.Func, written: f}, err) {
		return nil
	}
	f.Type = f.wasmType()
	return f
}

var errNilFunction = errors.New("the function is nil")

// register adds a function, or else notes what is wrong with it.
func (i *Imports) register(f *provided, problem error) bool {
	if slices.ContainsFunc(engine.Intrinsics(), func(own host.Func) bool { return own.Import == f.Import }) {
		problem = errors.New("it works on the guest's stack, so only emterp can provide it")
	}
	if problem != nil {
		i.problems = append(i.problems, fmt.Errorf("import %s cannot be registered: %w", f.Import, problem))
		return false
	}
	if i.funcs == nil {
		i.funcs = map[wasm.Import]*provided{}
	}
	i.funcs[f.Import] = f
	return true
}

func (i *Imports) find(name wasm.Import) *provided {
	if i == nil {
		return nil
	}
	return i.funcs[name]
}

// ImportError is the cause of a [TrapError] when an import written in Go fails, or its values cannot cross.
type ImportError struct {
	Module, Name string
	// Err is what the function returned, a [PanicError], or why a value could not cross.
	Err error
}

// Error names the import and gives the cause.
func (e *ImportError) Error() string { return fmt.Sprintf("import %s.%s: %v", e.Module, e.Name, e.Err) }

// Unwrap returns Err.
func (e *ImportError) Unwrap() error { return e.Err }

// PanicError reports that an import panicked with Value. Stack is the Go stack at that moment.
type PanicError struct {
	Value any
	Stack []byte
}

// Error gives the value that the import panicked with.
func (e *PanicError) Error() string { return fmt.Sprint("panic: ", e.Value) }

// Unwrap returns Value if it is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

// end ends an attempt at the import. An ExitError, such as that of a nested call, exits the guest.
func (f *goFunc) end(c *host.Call, err error) host.Status {
	if err == nil {
		return host.Done
	}
	if exit, exited := err.(*ExitError); exited { //nolint:errorlint // a wrapped one may be another instance's
		c.ExitCode = exit.Code
		return host.Exited
	}
	return c.Trap(&ImportError{f.Module, f.Name, err})
}

// rescue is deferred by an attempt.
func (f *goFunc) rescue(c *host.Call, status *host.Status) {
	if value := recover(); value != nil {
		*status = f.end(c, recovered(value))
	}
}

// badArgument is what a generated adapter panics with, before it calls the import.
type badArgument struct{ error }

func recovered(value any) error {
	if bad, isBad := value.(badArgument); isBad {
		return bad.error
	}
	return &PanicError{value, debug.Stack()}
}

func mustView(data []byte, err error) []byte {
	if err != nil {
		panic(badArgument{err})
	}
	return data
}

func (b *bindings) stringAt(address uint64) string {
	return string(mustView(b.in.viewString(uint32(address))))
}

func (b *bindings) bytesAt(address, length uint64) []byte {
	return mustView(b.in.viewBytes(uint32(address), uint32(length)))
}

func (f *goFunc) callPlain(service host.Service, c *host.Call) (status host.Status) {
	defer f.rescue(c, &status)
	b, from := service.(*bindings), slots(c.Stack)
	data, err := b.lift(f.params, &from, from.next)
	if err != nil {
		return f.end(c, err)
	}
	args, err := b.unpackAll(f.params, data)
	if err != nil {
		return f.end(c, err)
	}
	results, err := f.run(b.context(c), args)
	if err == nil {
		data, err = b.packAll(f.results, results)
	}
	if err == nil {
		err = f.deliver(b, c, data)
	}
	return f.end(c, err)
}

func (f *goFunc) run(ctx context.Context, args []reflect.Value) (results []reflect.Value, err error) {
	if f.takesContext {
		args = append([]reflect.Value{reflect.ValueOf(ctx)}, args...)
	}
	if results = f.fn.Call(args); f.returnsError {
		err, _ = results[len(f.results)].Interface().(error)
	}
	return results[:len(f.results)], err
}

// deliver replaces the call's arguments with its results.
func (f *goFunc) deliver(b *bindings, c *host.Call, results []datum) (err error) {
	var lowered []uint64
	lengths := slots(c.Stack[wasm.Slots(f.Type.Params)-countBytes(f.results):])
	for i, t := range f.results {
		if t.kind == kindBytes {
			if err := b.in.WriteBytes(uint32(lengths.next()), binary.LittleEndian.AppendUint32(nil, uint32(len(results[i].Data)))); err != nil {
				return err
			}
		}
		if lowered, err = b.lower(c.Context, lowered, t.kind, results[i]); err != nil {
			return err
		}
	}
	copy(c.Stack, lowered)
	return nil
}

func countBytes(types []goType) (count int) {
	for _, t := range types {
		if t.kind == kindBytes {
			count++
		}
	}
	return count
}

// importContext is the context of an import, which knows its instance or its operation.
type importContext struct {
	context.Context
	caller    *Instance
	operation *Operation
}

type importKey struct{}

func (c *importContext) Value(key any) any {
	if key == (importKey{}) {
		return c
	}
	return c.Context.Value(key)
}

// Caller returns the instance that called an import registered with [Imports.Func], for use until the
// import returns. With any other context it returns nil: an asynchronous import must not touch its instance.
func Caller(ctx context.Context) *Instance {
	if c, found := ctx.Value(importKey{}).(*importContext); found {
		return c.caller
	}
	return nil
}

// OperationOf returns the operation of an import registered with [Imports.Async], or else nil.
func OperationOf(ctx context.Context) *Operation {
	if c, found := ctx.Value(importKey{}).(*importContext); found {
		return c.operation
	}
	return nil
}

// context allocates only when the call's context is not the last one's. An import may keep its
// context, so the wrapper is never changed.
func (b *bindings) context(c *host.Call) context.Context {
	if last := b.lastContext; last == nil || !identical(last.Context, c.Context) && !identical(last, c.Context) {
		b.lastContext = &importContext{Context: c.Context, caller: b.in}
	}
	return b.lastContext
}

// identical compares two contexts' own words. Unlike ==, it needs no call and cannot panic.
func identical(a, b context.Context) bool {
	x, y := (*[2]unsafe.Pointer)(unsafe.Pointer(&a)), (*[2]unsafe.Pointer)(unsafe.Pointer(&b))
	return x[0] == y[0] && x[1] == y[1]
}
