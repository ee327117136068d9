package record

import "github.com/emterp/emterp/internal/wasm"

// Reader reads a record in place. After the first error it yields zeros.
type Reader struct {
	wasm.Reader
	// Version is that of the record.
	Version uint32
}

// Flag reads a truth value.
func (r *Reader) Flag() bool { return r.Byte() != 0 }

// U64 reads what Writer.U64 wrote.
func (r *Reader) U64() uint64 { return uint64(r.Signed(64)) }

// Blob reads a length and that many bytes. They lie in the record, and must not be changed.
func (r *Reader) Blob() []byte { return r.Bytes(r.U32()) }

// Text reads what Writer.Name wrote. Like a guest's file name, it need not be UTF-8.
func (r *Reader) Text() string { return string(r.Blob()) }

// ReadList reads what WriteList wrote, and refuses more than limit items. It allocates only for the
// items that are there, whatever number the record claims.
func ReadList[T any](r *Reader, limit int, read func() T) (items []T) {
	count := r.Count()
	if count > limit {
		r.Fail(ErrDamaged)
	}
	for len(items) < count && r.Err == nil {
		items = append(items, read())
	}
	return items
}
