package snapshot

import (
	"encoding/binary"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/internal/state/record"
)

var (
	errRange          = errors.New("a number is out of range")
	errNoRoom         = errors.New("the snapshot's stacks do not fit in the memory limit")
	errNoRoomForFiles = errors.New("the snapshot's files and downloads do not fit in the memory limit: raise --max-memory")
	errNotText        = errors.New("a name is not UTF-8")
)

// roomFor returns the most that the lists and names of an instance with this memory limit take when decoded.
func roomFor(maxMemory int64) int {
	const (
		growth = 4        // a frame or a value takes up to this many times its size on a stack
		rest   = 64 << 20 // globals, tables, arguments and names, at their limits
	)
	return growth*state.StackRoom(uint64(maxMemory)) + rest
}

// serviceRoomFor returns the most that the services of an instance with these limits may have saved.
func serviceRoomFor(maxMemory, maxFileBytes int64) int {
	const rest = 128 << 20 // arguments, descriptors, timers, the screen, and downloads on their way in
	if maxMemory <= 0 {
		return MaxStateBytes
	}
	return int(min(max(maxMemory, maxFileBytes), MaxStateBytes)) + rest
}

// decoder reads the state as it is decompressed. A small file can expand to gigabytes, so the state is
// never held whole, and the first fault ends the work.
type decoder struct {
	source io.Reader
	buffer [4096]byte
	ahead  []byte // the part of buffer that is not yet decoded
	unread int    // bytes of the state that source still holds
	room   int    // bytes that lists and names may still take
	// serviceRoom is the same for the data of services.
	serviceRoom int
	err         error
}

func (d *decoder) left() int { return len(d.ahead) + d.unread }

// fail keeps the first error, after which everything reads as zero.
func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err, d.ahead, d.unread = err, nil, 0
	}
}

// take reports whether size bytes may be allocated.
func (d *decoder) take(size int) bool {
	if d.room -= size; d.room < 0 {
		d.fail(record.Because(record.ErrNoRoom, errNoRoom))
	}
	return d.err == nil
}

func (d *decoder) read(into []byte) {
	d.unread -= len(into)
	if _, err := io.ReadFull(d.source, into); err != nil {
		d.fail(damaged(err))
	}
}

func (d *decoder) number() uint64 {
	if len(d.ahead) < binary.MaxVarintLen64 && d.unread > 0 {
		kept := copy(d.buffer[:], d.ahead)
		d.ahead = d.buffer[:min(kept+d.unread, len(d.buffer))]
		d.read(d.ahead[kept:])
	}
	value, size := binary.Uvarint(d.ahead)
	if size <= 0 {
		d.fail(damaged(errRange))
		return 0
	}
	d.ahead = d.ahead[size:]
	return value
}

// count reads a length, which cannot exceed the bytes that remain.
func (d *decoder) count() int {
	n := d.number()
	if n > uint64(d.left()) {
		d.fail(damaged(io.ErrUnexpectedEOF))
		return 0
	}
	return int(n)
}

// extended returns items with more room on the way to n of them. It grows in steps, so that a length
// which the file only claims is never allocated.
func extended[T any](items []T, n int) []T {
	for n/8 > max(len(items), 64) {
		n /= 8
	}
	longer := make([]T, n)
	copy(longer, items)
	return longer
}

// bytes reads n bytes, which must be left.
func (d *decoder) bytes(n int) []byte {
	data := []byte{}
	for filled := 0; filled < n && d.err == nil; filled = len(data) {
		data = extended(data, n)
		held := copy(data[filled:], d.ahead)
		d.ahead = d.ahead[held:]
		d.read(data[filled+held:])
	}
	return data
}

func (d *decoder) serviceData() []byte {
	n := d.count()
	d.serviceRoom -= n
	if d.serviceRoom < 0 {
		d.fail(record.Because(record.ErrNoRoom, errNoRoomForFiles))
	}
	return d.bytes(n)
}

func (d *decoder) text() string {
	n := d.count()
	if !d.take(2 * n) { // the bytes, and their copy
		return ""
	}
	text := d.bytes(n)
	if !utf8.Valid(text) {
		d.fail(damaged(errNotText))
	}
	return string(text)
}
