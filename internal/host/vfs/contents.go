package vfs

import (
	"io"
	"slices"
)

// chunkSize bounds what is copied when a file grows, or when a restored file is first written to.
const chunkSize = 256 << 10

// Contents are the bytes of a file in memory.
type Contents struct {
	chunks []chunk // all but the last are full
	size   int64
}

type chunk struct {
	data   []byte
	shared bool // data lies in a snapshot or a log, and must be copied before a change
}

// ContentsOf uses data in place, and never changes it.
func ContentsOf(data []byte) Contents {
	c := Contents{size: int64(len(data))}
	for piece := range slices.Chunk(data, chunkSize) {
		c.chunks = append(c.chunks, chunk{piece, true})
	}
	return c
}

// Size returns how many bytes there are.
func (c *Contents) Size() int64 { return c.size }

// WriteTo writes all the bytes.
func (c *Contents) WriteTo(w io.Writer) (done int64, err error) {
	for i := 0; i < len(c.chunks) && err == nil; i++ {
		var n int
		n, err = w.Write(c.chunks[i].data)
		done += int64(n)
	}
	return done, err
}

// String returns a copy of the bytes.
func (c *Contents) String() string {
	text := make([]byte, c.size)
	c.readAt(text, 0)
	return string(text)
}

func (c *Contents) readAt(p []byte, offset int64) (done int) {
	for done < len(p) && offset < c.size {
		n := copy(p[done:], c.chunks[offset/chunkSize].data[offset%chunkSize:])
		done, offset = done+n, offset+int64(n)
	}
	return done
}

// writeAt replaces bytes that the file already has.
func (c *Contents) writeAt(p []byte, offset int64) {
	for len(p) > 0 {
		target := &c.chunks[offset/chunkSize]
		if target.shared {
			*target = chunk{data: slices.Clone(target.data)}
		}
		n := copy(target.data[offset%chunkSize:], p)
		p, offset = p[n:], offset+int64(n)
	}
}

// fill has read supply all the bytes of contents that have just been made by resize.
func (c *Contents) fill(read func(p []byte, offset int64) (int, Errno)) Errno {
	for i, target := range c.chunks {
		if _, errno := read(target.data, int64(i)*chunkSize); errno != OK {
			return errno
		}
	}
	return OK
}

func (c *Contents) resize(size int64) {
	count := int((size + chunkSize - 1) / chunkSize)
	first := max(min(count, len(c.chunks))-1, 0)
	if count < len(c.chunks) {
		c.chunks = slices.Delete(c.chunks, count, len(c.chunks))
	}
	for i := first; i < count; i++ {
		if i == len(c.chunks) {
			c.chunks = append(c.chunks, chunk{})
		}
		length, room := int(min(size-int64(i)*chunkSize, chunkSize)), 0
		if i > 0 { // a file that has filled one chunk is likely to fill the next
			room = chunkSize
		}
		c.chunks[i].resize(length, room)
	}
	c.size = size
}

// resize sets a chunk's length. If it must move, it gets at least the given room.
func (c *chunk) resize(length, room int) {
	old := len(c.data)
	switch {
	case length == old:
	case c.shared || length > cap(c.data) || length < old && max(length, room) < cap(c.data)/2:
		if length > old {
			room = max(room, min(2*old, chunkSize))
		}
		data := make([]byte, length, max(length, room))
		copy(data, c.data)
		*c = chunk{data: data}
	default:
		c.data = c.data[:length]
		clear(c.data[min(old, length):])
	}
}
