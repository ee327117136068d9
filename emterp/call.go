package emterp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/emterp/emterp/internal/wasm"
)

// Call runs an exported function to its end, and waits whenever it does. It may be used on top of a
// call that is stopped, and from inside an import.
//
// The arguments cross as [Imports] describes; untyped constants and nil take the parameter's type.
// Strings, bytes and Go values are only lent, until the call ends. What the guest writes to a []byte
// is copied back. But a guest that allocates with cabi_realloc owns the strings and bytes that it gets.
// The results are of types int32, int64, float32, float64, [V128], [FuncRef] and [Handle].
func (in *Instance) Call(ctx context.Context, name string, args ...any) ([]any, error) {
	fn, err := in.export(name)
	if err != nil {
		return nil, err
	}
	return in.callAny(ctx, fn, args)
}

// CallPointer is [Instance.Call] for a C function pointer.
func (in *Instance) CallPointer(ctx context.Context, pointer uint32, args ...any) ([]any, error) {
	fn, err := in.pointee(pointer)
	if err != nil {
		return nil, err
	}
	return in.callAny(ctx, fn, args)
}

// Export returns an exported function as a Go function of type F, which takes a leading context and
// returns a trailing error. It works as [Instance.Call] does, but its types are checked only once, and
// with numbers of the usual signatures it does not allocate. String and []byte results are copied, and not freed.
func Export[F any](in *Instance, name string) (f F, err error) {
	fn, err := in.export(name)
	if err == nil {
		err = in.bind(&f, fn)
	}
	return f, err
}

// FuncPointer is [Export] for a C function pointer.
func FuncPointer[F any](in *Instance, pointer uint32) (f F, err error) {
	fn, err := in.pointee(pointer)
	if err == nil {
		err = in.bind(&f, fn)
	}
	return f, err
}

func (in *Instance) export(name string) (uint32, error) {
	m := in.program.engine.Module
	if fn, found := m.Export(name, wasm.ExternFunc); found {
		return fn, nil
	}
	for _, e := range m.Exports {
		bare, _, _ := strings.Cut(e.Name, ": ") // some generators put the signature in the name
		if e.Kind == wasm.ExternFunc && levenshtein.ComputeDistance(bare, name) <= len(name)/3 {
			return 0, fmt.Errorf("the program exports no function %q: did you mean %q?", name, e.Name)
		}
	}
	return 0, fmt.Errorf("the program exports no function %q: mark it EMSCRIPTEN_KEEPALIVE", name)
}

func (in *Instance) pointee(pointer uint32) (uint32, error) {
	fn, err := in.engine.Resolve(pointer, nil)
	if err != nil {
		return 0, fmt.Errorf("function pointer %d: %w", pointer, err)
	}
	return fn, nil
}

// bind stores a Go function that calls fn through target, a pointer to a function.
func (in *Instance) bind(target any, fn uint32) error {
	m, t := in.program.engine.Module, reflect.TypeOf(target).Elem()
	s, err := signatureOf(t)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", m.FuncName(fn), err)
	case !s.takesContext || !s.returnsError:
		return fmt.Errorf("%s: %s must take a context.Context first and return an error last", m.FuncName(fn), t)
	case !fits(s.wasmType(), *m.FuncType(fn)):
		return fmt.Errorf("%s is %s, and is called as %s, which is %s%s", m.FuncName(fn), m.FuncType(fn), t, s.wasmType(), s.stringHint(m.FuncType(fn)))
	case fastExport(target, in.bindings(), fn):
		return nil
	}
	reflect.ValueOf(target).Elem().Set(reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
		ctx, _ := args[0].Interface().(context.Context)
		results, err := in.bindings().call(ctx, fn, s, args[1:])
		if err != nil {
			results = nil
			for _, r := range s.results {
				results = append(results, reflect.Zero(r.Type))
			}
		}
		return append(results, reflect.ValueOf(&err).Elem())
	}))
	return nil
}

// invoke is every call from Go that runs to its end. values holds the arguments and takes the results.
func (b *bindings) invoke(ctx context.Context, fn uint32, values []uint64) error {
	in := b.in
	if b.torn && !in.closed {
		return ErrTorn
	}
	if in.frozen != nil { // thaw is not inlined
		in.thaw()
	}
	below, events := b.lastID, in.engine.Stats.Suspensions+in.engine.Env.Scheduled
	var err error
	if in.log == nil {
		err = in.engine.Call(ctx, fn, values)
	} else {
		err = in.log.call(ctx, fn, values)
	}
	if in.engine.Stats.Suspensions+in.engine.Env.Scheduled != events && in.InProgress() {
		in.engine.Env.Wake() // it may have taken a wake-up that was for the call beneath, or shortened that call's wait
	}
	if err != nil || b.torn {
		b.dropAbandoned(below)
		return b.noteEnd(ctx, in.explain(err))
	}
	in.unflushed = true
	return nil
}

func (in *Instance) callAny(ctx context.Context, fn uint32, args []any) ([]any, error) {
	s, values, err := infer(in.program.engine.Module, fn, args)
	if err == nil {
		values, err = in.bindings().call(ctx, fn, s, values)
	}
	if err != nil {
		return nil, err
	}
	return interfaces(values), nil
}

// infer makes a signature from a call's arguments, and checks it against fn's.
func infer(m *wasm.Module, fn uint32, args []any) (*signature, []reflect.Value, error) {
	want, s, values, at := m.FuncType(fn), &signature{}, make([]reflect.Value, len(args)), 0
	for i, arg := range args {
		param := wasm.I32
		if at < len(want.Params) {
			param = want.Params[at]
		}
		t, v, err := adaptTo(arg, param)
		if err != nil {
			return nil, nil, fmt.Errorf("argument %d of %s: %w", i+1, m.FuncName(fn), err)
		}
		s.params, values[i] = append(s.params, t), v
		at += 1 + countBytes(s.params[i:])
	}
	s.results = naturalTypes(want.Results)
	if given := s.wasmType(); !fits(given, *want) {
		return nil, nil, fmt.Errorf("%s is %s, and is called as %s%s", m.FuncName(fn), want, given, s.stringHint(want))
	}
	return s, values, nil
}

// stringHint is for a function that may take each string with its length, as those of Go, Rust and Zig do.
func (s *signature) stringHint(want *wasm.FuncType) string {
	if len(s.wasmType().Params) >= len(want.Params) || !slices.ContainsFunc(s.params, func(t goType) bool { return t.kind == kindString }) {
		return ""
	}
	return ": a string is one address. For an address and a length, use []byte"
}

func naturalTypes(types []wasm.ValType) (list []goType) {
	for _, t := range types {
		list = append(list, natural[t])
	}
	return list
}

// loan is what a call's arguments hold until it ends.
type loan struct {
	Addresses []uint32
	Sizes     []uint32 // of what is at each address
	Handles   []Handle
	buffers   []lentBuffer
	lengths   slots // the addresses for the lengths of []byte results
}

func (l *loan) add(address uint32, size int) {
	l.Addresses, l.Sizes = append(l.Addresses, address), append(l.Sizes, uint32(size))
}

type lentBuffer struct {
	address uint32
	data    []byte
}

// lend lowers the arguments. The loan must be repaid even if it fails.
func (b *bindings) lend(ctx context.Context, l *loan, s *signature, args []reflect.Value) (values []uint64, err error) {
	for i, t := range s.params {
		d, err := b.pack(t, args[i])
		if err == nil {
			values, err = b.lower(ctx, values, t.kind, d)
		}
		if err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
		switch last := uint32(values[len(values)-1]); t.kind {
		case kindObject:
			l.Handles = append(l.Handles, Handle(last))
		case kindBytes:
			values = append(values, uint64(len(d.Data)))
			l.add(last, max(len(d.Data), 1))
			if !b.guestOwnsArguments() {
				l.buffers = append(l.buffers, lentBuffer{last, d.Data})
			}
		case kindString:
			l.add(last, len(d.Data)+1)
		}
	}
	for range countBytes(s.results) {
		const size = 4
		address, err := b.in.NewBytes(ctx, make([]byte, size))
		if err != nil {
			return nil, err
		}
		l.add(address, size)
		l.lengths = append(l.lengths, uint64(address))
	}
	return append(values, l.lengths...), nil
}

// repay returns the call's error if it has one: after a trap the guest's free may well fail too.
func (b *bindings) repay(ctx context.Context, l *loan, failure error) error {
	for _, h := range l.Handles {
		_ = b.handles.Release(h) // the guest may have released it
	}
	// The loan is returned even to a torn guest, which would otherwise keep it if its state is accepted.
	torn := b.torn
	b.torn = false
	defer func() { b.torn = b.torn || torn }()
	for i, address := range l.Addresses {
		if err := b.in.free(ctx, address, l.Sizes[i]); err != nil {
			return cmp.Or(failure, err)
		}
	}
	return failure
}

func (b *bindings) call(ctx context.Context, fn uint32, s *signature, args []reflect.Value) (results []reflect.Value, err error) {
	var l loan
	defer func() { err = b.repay(ctx, &l, err) }()
	values, err := b.lend(ctx, &l, s, args)
	if err != nil {
		return nil, err
	}
	values = append(values, make([]uint64, 2*len(s.results))...)
	if err := b.invoke(ctx, fn, values); err != nil {
		return nil, err
	}
	memory := b.in.engine.Memory() // which never shrinks, so what was lent is in bounds
	data, err := b.lift(s.results, (*slots)(&values), func() uint64 { return uint64(binary.LittleEndian.Uint32(memory[l.lengths.next():])) })
	if err != nil {
		return nil, err
	}
	for _, buffer := range l.buffers {
		// A slice that the guest only read may be shared with other goroutines.
		if now := memory[buffer.address:][:len(buffer.data)]; !bytes.Equal(now, buffer.data) {
			copy(buffer.data, now)
		}
	}
	return b.unpackAll(s.results, detach(data))
}

// drivenCall is the call that Start began.
type drivenCall struct {
	Func     uint32
	Loan     loan
	Ended    bool
	Returned bool
	Results  []uint64
}

func (d *drivenCall) fits(m *wasm.Module) bool {
	return d == nil || uint64(d.Func) < uint64(len(m.Funcs))
}

// Start makes an exported function, instead of main, the call that [Instance.Run] and [Instance.Resume]
// carry out, so that it can hand control back and be saved. The arguments are as for [Instance.Call],
// but nothing is copied back. While another such call is in progress, Start returns [ErrOverlap].
func (in *Instance) Start(name string, args ...any) error {
	fn, err := in.export(name)
	switch {
	case err != nil:
		return err
	case in.closed:
		return ErrClosed
	case in.Torn():
		return ErrTorn
	case in.InProgress():
		return ErrOverlap
	}
	s, arguments, err := infer(in.program.engine.Module, fn, args)
	if err != nil {
		return err
	}
	in.thaw()
	in.log.interrupt()
	b, call := in.bindings(), &drivenCall{Func: fn}
	values, err := b.lend(context.Background(), &call.Loan, s, arguments)
	if err == nil {
		err = in.engine.Begin(fn, values)
	}
	if err != nil {
		return b.repay(context.Background(), &call.Loan, err)
	}
	call.Loan.buffers = nil
	b.driven, in.started = call, !hasOnlyCallbacks(in.program.engine.Module)
	return nil
}

// hasOnlyCallbacks reports whether m is a library for which Run, between calls, runs the event loop.
func hasOnlyCallbacks(m *wasm.Module) bool {
	_, hasMain := m.Export("_start", wasm.ExternFunc)
	return !hasMain && slices.ContainsFunc(m.Funcs[:m.ImportedFuncs()], func(f wasm.Func) bool { return *f.Import == eventLoop })
}

// ended follows the end of the call that Run and Resume drive, and passes its error on.
func (b *bindings) ended(ctx context.Context, err error) error {
	b.dropAbandoned(0)
	err = b.noteEnd(ctx, err)
	call := b.driven
	if call == nil || call.Ended {
		return err
	}
	if call.Ended, call.Returned = true, err == nil; call.Returned {
		call.Results = slices.Clone(b.in.engine.Results())
	}
	err = b.repay(ctx, &call.Loan, err)
	call.Loan = loan{}
	return err
}

// Results returns the values of the call that [Instance.Start] last began, once it has returned.
func (in *Instance) Results() ([]any, error) {
	b, m := in.bindings(), in.program.engine.Module
	if b.driven == nil || !b.driven.Returned || len(b.driven.Results) != wasm.Slots(m.FuncType(b.driven.Func).Results) {
		return nil, errors.New("no call that Start began has returned")
	}
	types, from := naturalTypes(m.FuncType(b.driven.Func).Results), slots(b.driven.Results)
	data, err := b.lift(types, &from, nil)
	if err != nil {
		return nil, err
	}
	values, err := b.unpackAll(types, data)
	return interfaces(values), err
}
