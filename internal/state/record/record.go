// Package record is the encoding in which every service saves its state: a version, and then numbers,
// flags, strings and lists, as WebAssembly's binary format has them. Large contents are written and read
// in place. docs/formats.md describes each service's record.
package record

import (
	"errors"
	"fmt"

	"github.com/emterp/emterp/internal/wasm"
)

// Format is the record of one service.
type Format struct {
	// Name says in errors what the record holds.
	Name string
	// Version is the one that is written. All from 1 up to it are read.
	Version uint32
}

// ErrDamaged reports a record that no service can have written.
var ErrDamaged = errors.New("it is damaged")

// ErrNewer ends the error about state that a later emterp has stored.
var ErrNewer = errors.New("upgrade emterp")

// NewWriter begins a record.
func (f Format) NewWriter() *Writer {
	w := &Writer{}
	w.U32(f.Version)
	return w
}

// Read checks the version, lets decode read the rest, and returns the first error that the Reader was given.
// The data is untrusted, and must not change while anything that was read from it is in use.
func (f Format) Read(data []byte, decode func(*Reader)) error {
	r := &Reader{Reader: wasm.Reader{Data: data}}
	r.Version = r.U32()
	switch {
	case r.Version == 0:
		r.Fail(ErrDamaged)
	case r.Version > f.Version:
		r.Fail(fmt.Errorf("it has format %d, and this emterp reads up to %d: %w", r.Version, f.Version, ErrNewer))
	default:
		decode(r)
	}
	if r.More() {
		r.Fail(ErrDamaged)
	}
	if r.Err != nil {
		return fmt.Errorf("restoring the state of %s: %w", f.Name, r.Err)
	}
	return nil
}
