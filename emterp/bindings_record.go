package emterp

import (
	"bytes"

	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/internal/state/record"
)

var bindingsFormat = record.Format{Name: "the imports", Version: 3}

// maxSavedValues is above the arguments, the results and the lent buffers of any one call.
const maxSavedValues = 1 << 11

// savedBindings is the record of the bindings. Version 1 is this struct as JSON, so the fields in it keep their names.
type savedBindings struct {
	LastID     uint64
	Operations []savedOperation
	LastHandle Handle
	Handles    []Handle
	Driven     *drivenCall
	Torn       bool
}

type savedOperation struct {
	ID                      uint64
	Module, Name, Signature string
	Args                    []datum
	Done                    bool
	Results                 []datum
	Failure                 *string
}

func (s *savedBindings) write(w *record.Writer) {
	handle := func(h Handle) { w.U32(uint32(h)) }
	w.U64(s.LastID)
	record.WriteList(w, s.Operations, func(op savedOperation) { op.write(w) })
	handle(s.LastHandle)
	record.WriteList(w, s.Handles, handle)
	w.Flag(s.Torn)
	w.Flag(s.Driven != nil)
	if d := s.Driven; d != nil {
		w.U32(d.Func)
		record.WriteList(w, d.Loan.Addresses, w.U32)
		record.WriteList(w, d.Loan.Handles, handle)
		w.Flag(d.Ended)
		w.Flag(d.Returned)
		record.WriteList(w, d.Results, w.U64)
		for _, size := range d.Loan.Sizes {
			w.U32(size)
		}
	}
}

func (s *savedBindings) read(r *record.Reader) {
	if r.Version == 1 {
		r.JSON(s, MaxHandles+2*(state.MaxTasks+2)*maxSavedValues)
		if d := s.Driven; d != nil {
			d.Loan.Sizes = make([]uint32, len(d.Loan.Addresses))
		}
		return
	}
	handle := func() Handle { return Handle(r.U32()) }
	s.LastID = r.U64()
	s.Operations = record.ReadList(r, state.MaxTasks, func() savedOperation { return readOperation(r) })
	s.LastHandle = handle()
	s.Handles = record.ReadList(r, MaxHandles, handle)
	s.Torn = r.Flag()
	if !r.Flag() {
		return
	}
	d := &drivenCall{Func: r.U32()}
	d.Loan.Addresses = record.ReadList(r, maxSavedValues, r.U32)
	d.Loan.Handles = record.ReadList(r, maxSavedValues, handle)
	d.Ended = r.Flag()
	d.Returned = r.Flag()
	d.Results = record.ReadList(r, maxSavedValues, r.U64)
	d.Loan.Sizes = make([]uint32, len(d.Loan.Addresses))
	if r.Version >= 3 {
		for i := range d.Loan.Sizes {
			d.Loan.Sizes[i] = r.U32()
		}
	}
	s.Driven = d
}

func (op savedOperation) write(w *record.Writer) {
	value := func(d datum) {
		w.U64(d.Lo)
		w.U64(d.Hi)
		w.Flag(d.Data != nil)
		if d.Data != nil {
			w.Blob(d.Data)
		}
	}
	w.U64(op.ID)
	w.Name(op.Module)
	w.Name(op.Name)
	w.Name(op.Signature)
	record.WriteList(w, op.Args, value)
	w.Flag(op.Done)
	record.WriteList(w, op.Results, value)
	w.Flag(op.Failure != nil)
	if op.Failure != nil {
		w.Name(*op.Failure)
	}
}

func readOperation(r *record.Reader) savedOperation {
	value := func() datum {
		d := datum{Lo: r.U64(), Hi: r.U64()}
		if r.Flag() {
			d.Data = bytes.Clone(r.Blob()) // it may reach the embedder, and forks share the record
		}
		return d
	}
	op := savedOperation{ID: r.U64(), Module: r.Text(), Name: r.Text(), Signature: r.Text()}
	op.Args = record.ReadList(r, maxSavedValues, value)
	op.Done = r.Flag()
	op.Results = record.ReadList(r, maxSavedValues, value)
	if r.Flag() {
		op.Failure = new(r.Text())
	}
	return op
}
