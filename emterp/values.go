package emterp

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"reflect"

	"github.com/emterp/emterp/internal/wasm"
)

// datum is a value between Go and the guest. It depends on neither's memory, so a snapshot can hold it.
type datum struct {
	Lo, Hi uint64
	Data   []byte
}

// pack turns a Go value into a datum. An object gets a new handle.
func (b *bindings) pack(t goType, v reflect.Value) (d datum, err error) {
	switch t.kind {
	case kindBool:
		d.Lo = fromBool(v.Bool())
	case kindFloat:
		d.Lo = uint64(math.Float32bits(v.Convert(natural[wasm.F32].Type).Interface().(float32))) // Float would quieten a NaN
	case kindDouble:
		d.Lo = math.Float64bits(v.Float())
	case kindVector:
		d.Lo, d.Hi = v.Field(0).Uint(), v.Field(1).Uint()
	case kindString:
		d.Data = []byte(v.String())
	case kindBytes:
		d.Data = v.Bytes()
	case kindObject:
		if !v.IsNil() {
			h, err := b.handles.Add(v.Interface())
			return datum{Lo: uint64(h)}, err
		}
	default:
		return packInteger(t, v)
	}
	return d, nil
}

func packInteger(t goType, v reflect.Value) (d datum, err error) {
	if v.CanInt() {
		d.Lo = uint64(v.Int())
	} else {
		d.Lo = v.Uint()
	}
	if t.kind == kindLong {
		return d, nil
	}
	if negative := v.CanInt() && v.Int() < 0 && v.Int() >= math.MinInt32; !negative && d.Lo > math.MaxUint32 {
		return d, fmt.Errorf("%v does not fit in the guest's 32 bits", v)
	}
	return datum{Lo: uint64(uint32(d.Lo))}, nil
}

func fromBool(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func (b *bindings) packAll(types []goType, values []reflect.Value) (data []datum, err error) {
	data = make([]datum, len(types))
	for i, t := range types {
		if data[i], err = b.pack(t, values[i]); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// unpack turns a datum into a Go value. Bytes are not copied.
func (b *bindings) unpack(t goType, d datum) (reflect.Value, error) {
	v := reflect.New(t.Type).Elem()
	switch {
	case t.kind == kindBool:
		v.SetBool(d.Lo != 0)
	case t.kind == kindFloat:
		v.Set(reflect.ValueOf(math.Float32frombits(uint32(d.Lo))).Convert(t.Type))
	case t.kind == kindDouble:
		v.SetFloat(math.Float64frombits(d.Lo))
	case t.kind == kindVector:
		v.Set(reflect.ValueOf(V128{d.Lo, d.Hi}))
	case t.kind == kindString:
		v.SetString(string(d.Data))
	case t.kind == kindBytes:
		v.SetBytes(d.Data)
	case t.kind == kindObject:
		return v, b.handles.assign(v, Handle(d.Lo))
	case v.CanUint():
		v.SetUint(d.Lo)
	case t.kind == kindLong:
		v.SetInt(int64(d.Lo))
	default:
		v.SetInt(int64(int32(d.Lo)))
	}
	return v, nil
}

func (b *bindings) unpackAll(types []goType, data []datum) (values []reflect.Value, err error) {
	values = make([]reflect.Value, len(types))
	for i, t := range types {
		if values[i], err = b.unpack(t, data[i]); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// slots is what is left to read of a call's arguments or results.
type slots []uint64

func (s *slots) next() uint64 {
	first := (*s)[0]
	*s = (*s)[1:]
	return first
}

// lift reads the guest's values. length gives that of each byte slice. Strings and bytes stay in the guest's memory.
func (b *bindings) lift(types []goType, from *slots, length func() uint64) (data []datum, err error) {
	data = make([]datum, len(types))
	for i, t := range types {
		switch d, first := &data[i], from.next(); t.kind {
		case kindLong, kindDouble:
			d.Lo = first
		case kindVector:
			d.Lo, d.Hi = first, from.next()
		case kindString:
			d.Data, err = b.in.viewString(uint32(first))
		case kindBytes:
			d.Data, err = b.in.viewBytes(uint32(first), uint32(length()))
		default:
			d.Lo = uint64(uint32(first))
		}
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}

// detach copies strings and bytes out of the guest's memory.
func detach(data []datum) []datum {
	for i := range data {
		data[i].Data = bytes.Clone(data[i].Data)
	}
	return data
}

// lower appends a value for the guest. Strings and bytes are copied into memory from its malloc.
func (b *bindings) lower(ctx context.Context, to []uint64, k kind, d datum) (_ []uint64, err error) {
	var address uint32
	switch k {
	case kindLong, kindDouble:
		return append(to, d.Lo), nil
	case kindVector:
		return append(to, d.Lo, d.Hi), nil
	case kindString:
		address, err = b.in.NewString(ctx, string(d.Data))
	case kindBytes:
		address, err = b.in.NewBytes(ctx, d.Data)
	case kindFuncRef:
		address, err = uint32(d.Lo), checkFuncRef(b.in.program.engine.Module, uint32(d.Lo))
	default:
		address = uint32(d.Lo)
	}
	return append(to, uint64(address)), err
}

func checkFuncRef(m *wasm.Module, ref uint32) error {
	if ref != 0 && (uint64(ref) > uint64(len(m.Funcs)) || !m.Referable(ref-1)) {
		return fmt.Errorf("FuncRef %d is not one that this program gives out", ref)
	}
	return nil
}

// adapt gives the type want to nil, and to what may have been an untyped constant if it is in range.
// It leaves every other value as it is, and the result is invalid only for a nil that does not fit.
func adapt(value any, want goType) reflect.Value {
	v, zero := reflect.ValueOf(value), reflect.Zero(want.Type)
	var constant bool
	switch x := value.(type) {
	case nil:
		if t := want.kind.wasmType(); t == wasm.I32 || t.IsRef() {
			return zero
		}
	case int:
		integer := want.kind == kindInt || want.kind == kindLong
		constant = zero.CanFloat() || integer && (zero.CanInt() && !zero.OverflowInt(int64(x)) || zero.CanUint() && x >= 0 && !zero.OverflowUint(uint64(x)))
	case float64:
		constant = zero.CanFloat() && !zero.OverflowFloat(x)
	case string, bool:
		constant = v.Kind() == want.Kind()
	}
	if constant {
		return v.Convert(want.Type)
	}
	return v
}

// adaptTo is adapt for a value of which only the WebAssembly type is known.
func adaptTo(value any, want wasm.ValType) (goType, reflect.Value, error) {
	v := adapt(value, natural[want])
	if !v.IsValid() {
		return goType{}, v, fmt.Errorf("nil is not a value of type %s", want)
	}
	t, err := classify(v.Type())
	return t, v, err
}

func interfaces(values []reflect.Value) []any {
	list := make([]any, len(values))
	for i, v := range values {
		list[i] = v.Interface()
	}
	return list
}
