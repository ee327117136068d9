package record

import (
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// Parts is a record in pieces, some of which may be the service's own data. Nil is no record at all.
type Parts [][]byte

// Len returns the size of all the pieces.
func (p Parts) Len() (size int) {
	for _, part := range p {
		size += len(part)
	}
	return size
}

// Join returns the record as bytes that stay as they are when the service is used again.
func (p Parts) Join() []byte {
	if len(p) == 1 { // nothing was borrowed
		return p[0]
	}
	return slices.Concat(p...)
}

// Writer builds a record. The same calls always give the same bytes.
type Writer struct {
	wasm.Writer // the newest piece
	done        Parts
	// Lasting makes Borrow copy, so that the Parts stay as they are.
	Lasting bool
}

// Flag appends a truth value.
func (w *Writer) Flag(set bool) {
	if set {
		w.Byte(1)
	} else {
		w.Byte(0)
	}
}

// U64 appends a number as the signed one with the same bits.
func (w *Writer) U64(n uint64) { w.Signed(int64(n)) }

// minBorrowed is the size below which a piece of its own costs more than a copy.
const minBorrowed = 512

// Borrow appends data without copying it, so it must not change while the Parts are in use.
func (w *Writer) Borrow(data []byte) {
	if w.Lasting {
		w.Raw(data)
	} else {
		w.Share(data)
	}
}

// Share is Borrow for data that never changes if the Writer is Lasting.
func (w *Writer) Share(data []byte) {
	if len(data) < minBorrowed {
		w.Raw(data)
		return
	}
	w.done = append(w.done, w.Writer, data)
	w.Writer = w.Writer[len(w.Writer):]
}

// Blob appends the length of data, and borrows it.
func (w *Writer) Blob(data []byte) {
	w.Len(len(data))
	w.Borrow(data)
}

// WriteList appends the number of items, and has write append each.
func WriteList[T any](w *Writer, items []T, write func(T)) {
	w.Len(len(items))
	for _, item := range items {
		write(item)
	}
}

// Parts returns what has been written.
func (w *Writer) Parts() Parts { return append(w.done, w.Writer) }
