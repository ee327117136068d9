package debuginfo

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
)

// Value is a typed value: a place in memory, which is read when it is needed, or bytes.
type Value struct {
	Type *Type

	address           uint32
	inMemory, inFrame bool
	data              []byte
	absent            []bool // by byte of data, where the optimiser left only some
	// bitSize is not zero in a bit-field, which begins bitOffset bits into its first byte.
	bitOffset, bitSize uint32
	// isBase marks a base inside an object, which shows as itself and not as that object.
	isBase bool
	// derivation is not nil in a value such as v.size().
	derivation *derivation
	err        error // why there is no value
}

func integer(t *Type, bits uint64) Value {
	data := binary.LittleEndian.AppendUint64(nil, bits)
	if t.size > 8 {
		data = binary.LittleEndian.AppendUint64(data, uint64(int64(bits)>>63)*uint64(rank(t.signed)))
	}
	return Value{Type: t}.withData(data)
}

func float(t *Type, x float64) Value {
	if t.size == 4 {
		return integer(t, uint64(math.Float32bits(float32(x))))
	}
	return integer(doubleType, math.Float64bits(x))
}

func (v Value) withData(data []byte) Value {
	if len(data) < int(v.Type.size) {
		return Value{Type: v.Type, err: errOptimizedOut}
	}
	return Value{Type: v.Type, data: data[:v.Type.size]}
}

// Place returns the memory that holds the value. inFrame says that it is part of a local variable.
func (v Value) Place() (address, size uint32, inFrame, ok bool) {
	if v.derivation != nil {
		return v.derivation.object.Place()
	}
	return v.address, v.width(), v.inFrame, v.inMemory && v.err == nil
}

func (v Value) width() uint32 {
	if v.bitSize > 0 {
		return (v.bitOffset + v.bitSize + 7) / 8
	}
	return v.Type.size
}

// Holding returns a value of v's type with bytes that Env.Bytes gave earlier.
func (v Value) Holding(data []byte) Value {
	if v.derivation != nil && data == nil {
		return Value{Type: v.Type, err: errors.New("the container is in the middle of a change")}
	}
	return v.withData(data)
}

func (e *Env) read(address, size uint32) ([]byte, error) {
	if uint64(address)+uint64(size) > uint64(len(e.Memory)) {
		return nil, fmt.Errorf("cannot access memory at address %#x", address)
	}
	return e.Memory[address:][:size], nil
}

// Bytes returns the value's bytes, perhaps in place.
func (e *Env) Bytes(v Value) (data []byte, err error) {
	switch data = v.data; {
	case v.err != nil:
		return nil, v.err
	case v.derivation != nil:
		derived, err := v.derivation.compute(e)
		return derived.data, err
	case slices.Contains(v.absent, true):
		return nil, errOptimizedOut
	case v.inMemory:
		data, err = e.read(v.address, v.width())
	}
	if v.bitSize == 0 || err != nil {
		return data, err
	}
	bits := littleEndian(data) >> v.bitOffset
	if len(data) > 8 {
		bits |= uint64(data[8]) << (64 - v.bitOffset)
	}
	return e.Bytes(integer(v.Type, extend(bits, v.bitSize, v.Type.signed)))
}

func littleEndian(data []byte) uint64 {
	var word [8]byte
	copy(word[:], data)
	return binary.LittleEndian.Uint64(word[:])
}

// extend widens the low bits of x.
func extend(x uint64, bits uint32, signed bool) uint64 {
	unused := 64 - min(bits, 64)
	if signed {
		return uint64(int64(x<<unused) >> unused)
	}
	return x << unused >> unused
}

// Integer converts a number, a pointer or an array to 64 bits.
func (e *Env) Integer(v Value) (uint64, error) {
	v, err := e.operand(v)
	if err != nil {
		return 0, err
	}
	if v.Type.kind == kindFloat {
		x, err := e.float(v)
		if x >= 1<<63 {
			return uint64(x), err
		}
		return uint64(int64(x)), err
	}
	if !v.Type.isInteger() && v.Type.kind != kindPointer {
		return 0, fmt.Errorf("a value of type %s is not a number", v.Type)
	}
	data, err := e.Bytes(v)
	return extend(littleEndian(data), 8*v.Type.size, v.Type.signed), err
}

func (e *Env) float(v Value) (float64, error) {
	v, err := e.operand(v)
	if err == nil && v.Type.kind != kindFloat {
		_, err = e.Integer(v)
	}
	if err != nil {
		return 0, err
	}
	data, err := e.Bytes(v)
	if v.Type.kind == kindFloat {
		return decodeFloat(data), err
	}
	x, _ := bigInteger(data, v.Type.signed).Float64()
	return x, err
}

func decodeFloat(data []byte) float64 {
	switch len(data) {
	case 4:
		return float64(math.Float32frombits(uint32(littleEndian(data))))
	case 16:
		if x := decodeQuad(data); x != nil {
			nearest, _ := x.Float64()
			return nearest
		}
		return math.NaN()
	}
	return math.Float64frombits(littleEndian(data))
}

// decodeQuad reads a long double, which is IEEE binary128. It returns nil for a NaN.
func decodeQuad(data []byte) *big.Float {
	const fractionBits, bias, special = 112, 16383, 0x7fff
	top := binary.LittleEndian.Uint16(data[14:])
	fraction, exponent, x := bigInteger(data[:14], false), int(top&special), new(big.Float)
	switch {
	case exponent == special && fraction.Sign() != 0:
		return nil
	case exponent == special:
		x.SetInf(false)
	default:
		x.SetMantExp(x.SetInt(fraction.SetBit(fraction, fractionBits, uint(rank(exponent > 0)))), max(exponent, 1)-bias-fractionBits)
	}
	if top > special {
		x.Neg(x)
	}
	return x
}

func bigInteger(data []byte, signed bool) *big.Int {
	reversed := slices.Clone(data)
	slices.Reverse(reversed)
	x := new(big.Int).SetBytes(reversed)
	if signed && len(data) > 0 && reversed[0] >= 0x80 {
		x.Sub(x, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
	}
	return x
}

// Referent follows a C++ reference, and returns any other value as it is.
func (e *Env) Referent(v Value) (Value, error) {
	if v.Type.kind != kindReference {
		return v, nil
	}
	data, err := e.Bytes(v)
	return Value{Type: v.Type.elem, address: uint32(littleEndian(data)), inMemory: true}, err
}

// operand is a value as an operator sees it, where an array is a pointer to its first element, and a smart pointer is a plain one.
func (e *Env) operand(v Value) (Value, error) {
	v, err := e.Referent(v)
	if err != nil {
		return v, err
	}
	switch w, err := e.soundView(v); {
	case w != nil && w.decays:
		return w.pointer, nil
	case v.Type.kind != kindArray:
		return v, err
	case v.inMemory:
		return integer(pointerTo(v.Type.elem), uint64(v.address)), nil
	}
	return v, v.err
}

func (e *Env) dereference(v Value) (Value, error) {
	v, err := e.operand(v)
	if err != nil {
		return v, err
	}
	switch w := e.viewOf(v); {
	case w == nil:
	case w.shape == shapeIterator:
		v = w.pointer
	case w.shape == shapeOptional && w.count == 0:
		return v, fmt.Errorf("the %s has no value", v.Type.libraryName())
	case w.shape == shapeOptional:
		return w.element(0), nil
	}
	if v.Type.kind != kindPointer || v.Type.elem.kind == kindVoid {
		return v, fmt.Errorf("a value of type %s cannot be dereferenced", v.Type)
	}
	address, err := e.Integer(v)
	if v.Type.elem.kind == kindFunc {
		return v, err
	}
	if address == 0 && err == nil {
		// The error waits until the value is read, since &((T *)0)->member is sound.
		return Value{Type: v.Type.elem, inMemory: true, err: errNull}, nil
	}
	return Value{Type: v.Type.elem, address: uint32(address), inMemory: true}, err
}

var errNull = fmt.Errorf("cannot access memory at address %#x", 0)

// part returns what lies at an offset into v.
func (v Value) part(f field) Value {
	p := Value{Type: f.typ, address: v.address + f.offset, inMemory: v.inMemory, inFrame: v.inFrame, bitOffset: f.bitOffset, bitSize: f.bitSize, isBase: f.isBase, err: v.err}
	switch end := uint64(f.offset) + uint64(p.width()); {
	case v.inMemory || v.err != nil:
	case end > uint64(len(v.data)):
		p.err = errOptimizedOut
	default:
		if p.data = v.data[f.offset:end]; v.absent != nil {
			p.absent = v.absent[f.offset:end]
		}
	}
	return p
}

func (v Value) element(index uint32) Value {
	return v.part(field{typ: v.Type.elem, offset: index * v.Type.elem.size})
}
