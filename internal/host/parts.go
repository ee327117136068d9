package host

import "github.com/emterp/emterp/internal/wasm"

// PartSaver is a Service whose state can be too large to copy.
type PartSaver interface {
	// SaveParts returns what Save does, in pieces that are valid until the service is next used.
	SaveParts() ([][]byte, error)
}

// Parts is a writer that can take in large data without copying it.
type Parts struct {
	wasm.Writer
	done [][]byte
}

// minBorrowed is the size below which a piece of its own costs more than a copy.
const minBorrowed = 512

// Borrow appends data, which must not change while the parts are in use.
func (p *Parts) Borrow(data []byte) {
	if len(data) < minBorrowed {
		p.Raw(data)
		return
	}
	p.done = append(p.done, p.Writer, data)
	p.Writer = p.Writer[len(p.Writer):]
}

// All returns what has been written.
func (p *Parts) All() [][]byte { return append(p.done, p.Writer) }
