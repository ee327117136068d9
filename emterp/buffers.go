package emterp

import (
	"bytes"
	"reflect"
	"slices"
)

// Buffer is a []byte parameter that an import fills. An Async or Deferred import gets a copy of the guest's bytes, which
// is copied back if the operation is completed without an error. In a Deferred import it is among [Operation.Args].
type Buffer []byte

var bufferType = reflect.TypeFor[Buffer]()

// keepBuffers puts what the import has written among the saved arguments. It needs op.mu.
func (op *Operation) keepBuffers() {
	for i, t := range op.f.params {
		if t.Type != bufferType || i >= len(op.Args) {
			continue
		}
		if filled, isBuffer := op.Args[i].(Buffer); isBuffer && len(filled) == len(op.args[i].Data) {
			op.args = slices.Clone(op.args) // a snapshot may be reading the old ones
			op.args[i].Data = bytes.Clone(filled)
		}
	}
}

func (op *Operation) savedArgs() []datum {
	op.mu.Lock()
	defer op.mu.Unlock()
	return op.args
}

// fillBuffers writes a completed operation's buffers to the guest, whose call has these arguments.
func (b *bindings) fillBuffers(op *Operation, from slots) error {
	if !slices.ContainsFunc(op.f.params, func(t goType) bool { return t.Type == bufferType }) {
		return nil
	}
	places, err := b.lift(op.f.params, &from, from.next)
	for i, place := range places {
		if op.f.params[i].Type == bufferType {
			copy(place.Data, op.args[i].Data)
		}
	}
	return err
}
