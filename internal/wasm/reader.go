package wasm

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unicode/utf8"
)

// UnsupportedError reports the use of a proposal that emterp lacks.
type UnsupportedError struct{ Proposal string }

func (e *UnsupportedError) Error() string {
	return fmt.Sprintf("the module uses the %s proposal, which emterp does not run: rebuild it without that feature", e.Proposal)
}

var errTruncated = errors.New("unexpected end: the file is truncated or damaged")

// Reader decodes the binary format's primitives. After the first error it yields zeros.
type Reader struct {
	Data []byte
	Pos  int
	Err  error

	sawExnRef bool
}

// Fail records the first error and ends the input.
func (r *Reader) Fail(err error) {
	if r.Err == nil {
		r.Err = err
	}
	r.Pos = len(r.Data)
}

// Failf is Fail with a formatted message.
func (r *Reader) Failf(format string, args ...any) { r.Fail(fmt.Errorf(format, args...)) }

func (r *Reader) unsupported(proposal string) { r.Fail(&UnsupportedError{proposal}) }

// More reports whether input remains.
func (r *Reader) More() bool { return r.Pos < len(r.Data) }

// Byte reads one byte.
func (r *Reader) Byte() byte {
	if r.Pos >= len(r.Data) {
		r.Fail(errTruncated)
		return 0
	}
	r.Pos++
	return r.Data[r.Pos-1]
}

// Bytes reads n bytes without copying them.
func (r *Reader) Bytes(n uint32) []byte {
	if uint64(n) > uint64(len(r.Data)-r.Pos) {
		r.Fail(errTruncated)
		return nil
	}
	r.Pos += int(n)
	return r.Data[r.Pos-int(n) : r.Pos : r.Pos]
}

// U32 reads an unsigned LEB128 number.
func (r *Reader) U32() uint32 {
	if r.Pos < len(r.Data) && r.Data[r.Pos] < 0x80 {
		r.Pos++
		return uint32(r.Data[r.Pos-1])
	}
	return r.longU32()
}

func (r *Reader) longU32() uint32 {
	var value uint32
	for shift := 0; ; shift += 7 {
		b := r.Byte()
		if shift == 28 && b > 0x0f {
			r.Failf("integer too large")
			return 0
		}
		value |= uint32(b&0x7f) << shift
		if b < 0x80 {
			return value
		}
	}
}

// Signed reads a signed LEB128 number of the given width.
func (r *Reader) Signed(bits int) int64 {
	var value int64
	for shift := 0; ; shift += 7 {
		b := r.Byte()
		if left := bits - shift; left <= 7 {
			if spare := int8(b<<1) >> left; b >= 0x80 || spare != 0 && spare != -1 {
				r.Failf("integer too large")
				return 0
			}
		}
		if b < 0x80 {
			return value | int64(int8(b<<1)>>1)<<shift
		}
		value |= int64(b&0x7f) << shift
	}
}

// Fixed reads a little-endian number of 4 or 8 bytes.
func (r *Reader) Fixed(size uint32) uint64 {
	var word [8]byte
	copy(word[:], r.Bytes(size))
	return binary.LittleEndian.Uint64(word[:])
}

// Count reads a vector's length, which cannot exceed the bytes that remain.
func (r *Reader) Count() int {
	n := r.U32()
	if uint64(n) > uint64(len(r.Data)-r.Pos) {
		r.Fail(errTruncated)
		return 0
	}
	return int(n)
}

// Name reads a length-prefixed UTF-8 string.
func (r *Reader) Name() string {
	text := r.Bytes(r.U32())
	if !utf8.Valid(text) {
		r.Failf("a name is not valid UTF-8")
	}
	return string(text)
}

// Vector reads a length and then that many items.
func Vector[T any](r *Reader, item func() T) []T {
	n := r.Count()
	items := make([]T, 0, min(n, 1<<12))
	for ; n > 0 && r.Err == nil; n-- {
		items = append(items, item())
	}
	return items
}

func (r *Reader) valType() ValType {
	switch t := ValType(r.Byte()); {
	case t >= V128 && t <= I32 || t.IsRef():
		r.sawExnRef = r.sawExnRef || t == ExnRef
		return t
	case t == 0x63 || t == 0x64:
		r.unsupported("typed function references")
	case t >= 0x6a && t <= 0x74:
		r.unsupported("garbage collection")
	default:
		r.Failf("unknown value type %#x", byte(t))
	}
	return I32
}

func (r *Reader) refType() ValType {
	t := r.valType()
	if !t.IsRef() {
		r.Failf("%s is not a reference type", t)
	}
	return t
}
