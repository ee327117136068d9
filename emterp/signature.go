package emterp

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// V128 is a SIMD value. Lo holds lanes from the first on.
type V128 struct{ Lo, Hi uint64 }

// FuncRef is a funcref that a guest gave out. It means the same in every instance of the program, and
// zero is null. A C function pointer is not one: it is an i32, for [FuncPointer].
type FuncRef uint32

// kind says how a Go type crosses to and from the guest. Snapshots hold the letters.
type kind byte

const (
	kindInt     kind = 'i'
	kindBool    kind = 'b'
	kindLong    kind = 'l'
	kindFloat   kind = 'f'
	kindDouble  kind = 'd'
	kindVector  kind = 'v'
	kindFuncRef kind = 'r'
	kindHandle  kind = 'h'
	kindObject  kind = 'o' // a Go value behind a handle
	kindString  kind = 's'
	kindBytes   kind = 'y'
)

// wasmType is ExternRef for a handle, which [fits] an i32 too. Bytes take a second i32 for their length.
func (k kind) wasmType() wasm.ValType {
	switch k {
	case kindLong:
		return wasm.I64
	case kindFloat:
		return wasm.F32
	case kindDouble:
		return wasm.F64
	case kindVector:
		return wasm.V128
	case kindFuncRef:
		return wasm.FuncRef
	case kindHandle, kindObject:
		return wasm.ExternRef
	}
	return wasm.I32
}

// goType is a Go type that can cross.
type goType struct {
	reflect.Type
	kind kind
}

var (
	contextType = reflect.TypeFor[context.Context]()
	errorType   = reflect.TypeFor[error]()

	// natural holds the Go type of a value of which only the WebAssembly type is known.
	natural = map[wasm.ValType]goType{
		wasm.I32: {reflect.TypeFor[int32](), kindInt}, wasm.I64: {reflect.TypeFor[int64](), kindLong},
		wasm.F32: {reflect.TypeFor[float32](), kindFloat}, wasm.F64: {reflect.TypeFor[float64](), kindDouble},
		wasm.V128: {reflect.TypeFor[V128](), kindVector}, wasm.FuncRef: {reflect.TypeFor[FuncRef](), kindFuncRef},
		wasm.ExternRef: {reflect.TypeFor[Handle](), kindHandle},
	}
)

func classify(t reflect.Type) (goType, error) {
	switch t {
	case contextType:
		return goType{}, errors.New("a context.Context can only be the first parameter")
	case errorType:
		return goType{}, errors.New("an error can only be the last result")
	case reflect.TypeFor[V128]():
		return natural[wasm.V128], nil
	case reflect.TypeFor[FuncRef]():
		return natural[wasm.FuncRef], nil
	case reflect.TypeFor[Handle]():
		return natural[wasm.ExternRef], nil
	}
	switch t.Kind() {
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint, reflect.Uintptr:
		return goType{t, kindInt}, nil
	case reflect.Bool:
		return goType{t, kindBool}, nil
	case reflect.Int64, reflect.Uint64:
		return goType{t, kindLong}, nil
	case reflect.Float32:
		return goType{t, kindFloat}, nil
	case reflect.Float64:
		return goType{t, kindDouble}, nil
	case reflect.String:
		return goType{t, kindString}, nil
	case reflect.Pointer, reflect.Interface, reflect.Map, reflect.Chan, reflect.Func:
		return goType{t, kindObject}, nil
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return goType{t, kindBytes}, nil
		}
	}
	return goType{}, fmt.Errorf("%s cannot cross to a guest: encode it as []byte, or use a pointer to it, which crosses as a handle", t)
}

// signature is a Go function type as a guest sees it.
type signature struct {
	params, results            []goType
	takesContext, returnsError bool
}

func signatureOf(t reflect.Type) (*signature, error) {
	if t == nil || t.Kind() != reflect.Func || t.IsVariadic() {
		return nil, fmt.Errorf("%v is not a function with a fixed number of parameters", t)
	}
	s, params, results := &signature{}, slices.Collect(t.Ins()), slices.Collect(t.Outs())
	if s.takesContext = len(params) > 0 && params[0] == contextType; s.takesContext {
		params = params[1:]
	}
	if s.returnsError = len(results) > 0 && results[len(results)-1] == errorType; s.returnsError {
		results = results[:len(results)-1]
	}
	for _, t := range slices.Concat(params, results) {
		crossing, err := classify(t)
		if err != nil {
			return nil, err
		}
		s.params = append(s.params, crossing)
	}
	s.params, s.results = s.params[:len(params)], s.params[len(params):]
	return s, nil
}

// wasmType gives each []byte result a further parameter, at the end, that points to where its length goes.
func (s *signature) wasmType() (t wasm.FuncType) {
	for _, p := range s.params {
		if t.Params = append(t.Params, p.kind.wasmType()); p.kind == kindBytes {
			t.Params = append(t.Params, wasm.I32)
		}
	}
	for _, r := range s.results {
		if t.Results = append(t.Results, r.kind.wasmType()); r.kind == kindBytes {
			t.Params = append(t.Params, wasm.I32)
		}
	}
	return t
}

// letters spells the kinds, as in "is>y".
func (s *signature) letters() string {
	var text []byte
	for _, t := range slices.Concat(s.params, []goType{{kind: '>'}}, s.results) {
		text = append(text, byte(t.kind))
	}
	return string(text)
}

// fits reports whether a signature that the host offers can stand for one that the module declares.
func fits(offered, declared wasm.FuncType) bool {
	return slices.EqualFunc(offered.Params, declared.Params, typeFits) && slices.EqualFunc(offered.Results, declared.Results, typeFits)
}

func typeFits(offered, declared wasm.ValType) bool {
	return offered == declared || offered == wasm.ExternRef && declared == wasm.I32
}
