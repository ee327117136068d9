package bind

import "fmt"

// The layout of libc++'s std::string. One that is not long holds its characters itself.
const (
	stringSize        = 12
	maxShort          = 10
	longFlag          = 1
	alternateLongFlag = 1 << 31
)

// String is the Type of std::string.
type String struct{}

// Size implements [Type].
func (String) Size() uint32 { return stringSize }

// Load implements [Type].
func (String) Load(c *Call, at uint32) string {
	first, size, last := c.loadWord(at), c.loadWord(at+4), c.loadWord(at+8)
	switch alternate := c.guest.description.AlternateStrings; {
	case alternate && last&alternateLongFlag != 0:
		at = first
	case alternate:
		size = last >> 24
	case first&longFlag != 0:
		at = last
	default:
		at, size = at+1, first&0xff>>1
	}
	return c.LoadCharacters(at, uint64(size))
}

// Store implements [Type].
func (String) Store(c *Call, at uint32, value string) {
	alternate, size := c.guest.description.AlternateStrings, uint32(len(value))
	if len(value) <= maxShort {
		witness(c, value)
		if data := c.view(at, stringSize); data != nil && alternate {
			clear(data[copy(data, value):])
			data[stringSize-1] = byte(size)
		} else if data != nil {
			clear(data[1+copy(data[1:], value):])
			data[0] = byte(size << 1)
		}
		return
	}
	capacity := (uint64(len(value)) + alignment) &^ (alignment - 1)
	data := c.allocate(capacity)
	if c.storeText(data, value); alternate {
		c.storeWords(at, data, size, uint32(capacity)|alternateLongFlag)
	} else {
		c.storeWords(at, uint32(capacity)|longFlag, size, data)
	}
}

// StringView is the Type of std::string_view.
type StringView struct{}

// Size implements [Type].
func (StringView) Size() uint32 { return 8 }

// Load implements [Type].
func (StringView) Load(c *Call, at uint32) string {
	return c.LoadCharacters(c.loadWord(at), uint64(c.loadWord(at+4)))
}

// Store implements [Type].
func (t StringView) Store(c *Call, at uint32, value string) {
	if c.mode != update || t.Load(c, at) != value {
		c.storeWords(at, c.Characters(value), uint32(len(value)))
	}
}

// Vector is the Type of std::vector.
type Vector[T any] struct{ Element Type[T] }

// maxDepth bounds the vectors inside each other, which a struct that holds a vector of itself can have.
const maxDepth = 1000

func (c *Call) descend() {
	if c.depth++; c.depth > maxDepth {
		c.refuse(fmt.Errorf("a value has vectors nested more than %d deep", maxDepth))
	}
}

// Size implements [Type].
func (Vector[T]) Size() uint32 { return 12 }

// Load implements [Type].
func (t Vector[T]) Load(c *Call, at uint32) []T {
	begin, end := c.loadWord(at), c.loadWord(at+4)
	if begin == end {
		return nil
	}
	c.descend()
	values := LoadSlice(c, t.Element, begin, uint64((end-begin)/t.Element.Size()))
	c.depth--
	return values
}

// Store implements [Type].
func (t Vector[T]) Store(c *Call, at uint32, values []T) {
	if len(values) == 0 {
		c.storeWords(at, 0, 0, 0)
		return
	}
	c.descend()
	size, outer := uint64(len(values))*uint64(t.Element.Size()), c.mode
	begin := c.allocate(size)
	c.mode = min(outer, give) // there is nothing to keep in new memory
	StoreAll(c, t.Element, begin, values)
	c.mode = outer
	c.storeWords(at, begin, begin+uint32(size), begin+uint32(size))
	c.depth--
}
