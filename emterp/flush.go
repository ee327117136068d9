package emterp

import (
	"context"

	"github.com/emterp/emterp/internal/wasm"
)

// flushExport is in a C library that uses streams.
const flushExport = "__emterp_flush"

// flushStreams writes out what a library has buffered. It comes before Close, so that nothing is lost,
// and before a copy is made, so that nothing is written twice.
func (in *Instance) flushStreams() {
	if !in.unflushed || in.Torn() || in.InProgress() {
		return
	}
	in.unflushed = false
	m := in.program.engine.Module
	fn, found := m.Export(flushExport, wasm.ExternFunc)
	if found && m.FuncType(fn).Equal(wasm.FuncType{}) {
		in.log.interrupt()
		_ = in.engine.Call(context.Background(), fn, nil) // as at exit, a stream that fails is not reported
	}
}
