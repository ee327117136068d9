package bind

import (
	"bytes"
	"fmt"
	"strings"
	"unsafe"
)

// Type is how a Go value lies in the guest's memory.
type Type[T any] interface {
	Size() uint32
	Load(c *Call, at uint32) T
	Store(c *Call, at uint32, value T)
}

type numeric interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Number is the Type of integers, floats, enums and addresses, whose bytes are the same on both sides.
type Number[T numeric] struct{}

// verbatim marks a Type whose values are copied in bulk.
type verbatim interface{ isVerbatim() }

func (Number[T]) isVerbatim() {}

func bytesOf[T any](values []T) []byte {
	var value T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), uintptr(len(values))*unsafe.Sizeof(value))
}

// Size implements [Type].
func (Number[T]) Size() uint32 { return uint32(unsafe.Sizeof(T(0))) }

// Load implements [Type].
func (n Number[T]) Load(c *Call, at uint32) T {
	var value [1]T
	copy(bytesOf(value[:]), c.read(at, n.Size()))
	return value[0]
}

// Store implements [Type].
func (Number[T]) Store(c *Call, at uint32, value T) { c.storeBytes(at, bytesOf([]T{value})) }

func (c *Call) storeBytes(at uint32, data []byte) {
	witness(c, data)
	copy(c.view(at, uint32(len(data))), data)
}

// Bool is the Type of bool.
type Bool struct{}

// Size implements [Type].
func (Bool) Size() uint32 { return 1 }

// Load implements [Type].
func (Bool) Load(c *Call, at uint32) bool { return Number[uint8]{}.Load(c, at) != 0 }

// Store implements [Type].
func (Bool) Store(c *Call, at uint32, value bool) { Number[uint8]{}.Store(c, at, uint8(Bit(value))) }

// Bit returns 1 for true.
func Bit(value bool) uint64 {
	if value {
		return 1
	}
	return 0
}

// Text is the Type of a pointer to a C string. A null pointer is the empty string.
type Text struct{}

// Size implements [Type].
func (Text) Size() uint32 { return 4 }

// Load implements [Type].
func (Text) Load(c *Call, at uint32) string { return c.LoadText(c.loadWord(at)) }

// Store implements [Type].
func (Text) Store(c *Call, at uint32, value string) {
	if c.mode != update || string(c.readText(c.loadWord(at))) != value {
		c.storeWords(at, c.Text(value))
	}
}

// OptionalText is Text in a struct, where a null pointer has to survive being read and written back.
type OptionalText struct{}

// Size implements [Type].
func (OptionalText) Size() uint32 { return 4 }

// Load implements [Type].
func (OptionalText) Load(c *Call, at uint32) *string {
	if c.loadWord(at) == 0 {
		return nil
	}
	return new(Text{}.Load(c, at))
}

// Store implements [Type].
func (OptionalText) Store(c *Call, at uint32, value *string) {
	switch {
	case value == nil:
		c.storeWords(at, 0)
	case c.mode == update && c.loadWord(at) == 0:
		c.storeWords(at, c.Text(*value))
	default:
		Text{}.Store(c, at, *value)
	}
}

// LoadText returns the C string at an address.
func (c *Call) LoadText(at uint32) string { return string(c.readText(at)) }

// TakeText is LoadText, and frees the string.
func (c *Call) TakeText(at uint32) string {
	if at != 0 {
		c.allocated = append(c.allocated, at)
	}
	return c.LoadText(at)
}

// Text lends the guest a C string.
func (c *Call) Text(text string) uint32 {
	if text == Null {
		return 0
	}
	c.checkText(text)
	return c.Characters(text)
}

// GiveText makes a C string that the guest has to free.
func (c *Call) GiveText(text string) uint32 {
	c.mode = give
	defer func() { c.mode = lend }()
	return c.Text(text)
}

func (c *Call) checkText(text string) {
	if at := strings.IndexByte(text, 0); at >= 0 {
		c.refuse(fmt.Errorf("a C string cannot hold the NUL at byte %d", at))
	}
}

// Characters is Text for a string that comes with its length, and so may hold NULs.
func (c *Call) Characters(text string) (at uint32) {
	if c.mode < give {
		at = c.reserve(uint64(len(text)) + 1)
	} else {
		at = c.malloc(uint64(len(text)) + 1)
	}
	c.storeText(at, text)
	return at
}

// LoadCharacters returns a string of a known length.
func (c *Call) LoadCharacters(at uint32, length uint64) string { return string(c.readAll(at, length)) }

func (c *Call) storeText(at uint32, text string) {
	witness(c, text)
	if data := c.view(at, uint32(len(text))+1); data != nil {
		data[copy(data, text)] = 0
	}
}

// Chars is the Type of a C string in an array of this many bytes.
type Chars uint32

// Size implements [Type].
func (t Chars) Size() uint32 { return uint32(t) }

// Load implements [Type].
func (t Chars) Load(c *Call, at uint32) string {
	text, _, _ := bytes.Cut(c.read(at, uint32(t)), []byte{0})
	return string(text)
}

// Store implements [Type].
func (t Chars) Store(c *Call, at uint32, value string) {
	if witness(c, value); c.outline != nil || c.mode == update && t.Load(c, at) == value {
		return
	}
	if c.checkText(value); uint64(len(value)) >= uint64(t) {
		c.refuse(fmt.Errorf("a string of %d bytes and its NUL do not fit in char[%d]", len(value), t))
	}
	if data := c.view(at, uint32(t)); data != nil {
		clear(data[copy(data, value):])
	}
}

// LoadAll fills values from an array.
func LoadAll[T any](c *Call, t Type[T], at uint32, values []T) {
	size := t.Size()
	data := c.read(at, uint32(min(uint64(len(values))*uint64(size), 1<<32-1)))
	if _, isVerbatim := t.(verbatim); isVerbatim {
		copy(bytesOf(values), data)
		return
	}
	for i := 0; i < len(values) && c.err == nil; i++ {
		values[i] = t.Load(c, at+uint32(i)*size)
	}
}

// StoreAll writes values to an array.
func StoreAll[T any](c *Call, t Type[T], at uint32, values []T) {
	size := t.Size()
	if _, isVerbatim := t.(verbatim); isVerbatim {
		c.storeBytes(at, bytesOf(values))
		return
	}
	for i := 0; i < len(values) && c.err == nil; i++ {
		t.Store(c, at+uint32(i)*size, values[i])
	}
}

// LoadBits reads a bit-field that begins at bit shift of a byte.
func (c *Call) LoadBits(at, shift, bits uint32, signed bool) (value uint64) {
	for i, b := range c.read(at, (shift+bits+7)/8) {
		if i == 0 {
			value = uint64(b >> shift)
		} else {
			value |= uint64(b) << (8*uint32(i) - shift)
		}
	}
	if value <<= 64 - bits; signed {
		return uint64(int64(value) >> (64 - bits))
	}
	return value >> (64 - bits)
}

// StoreBits writes a bit-field. A signed value has all its 64 bits.
func (c *Call) StoreBits(at, shift, bits uint32, signed bool, value uint64) {
	if rest := int64(value) >> (bits - 1); signed && rest != 0 && rest != -1 || !signed && value>>bits != 0 {
		c.refuse(fmt.Errorf("%d does not fit in a field of %d bits", int64(value), bits))
	}
	witness(c, bytesOf([]uint64{value}))
	data := c.view(at, (shift+bits+7)/8)
	for bit := uint32(0); bit < bits && data != nil; bit++ {
		b, place := &data[(shift+bit)/8], (shift+bit)%8
		*b = *b&^(1<<place) | byte(value>>bit&1)<<place
	}
}
