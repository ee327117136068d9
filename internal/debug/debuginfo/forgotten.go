package debuginfo

import "github.com/emterp/emterp/internal/wasm/flow"

// forgotten reports whether a local's value may be only the zero that compiled code leaves, when it
// stops, in place of one that it no longer needs.
func (e *Env) forgotten(local uint32, value uint64) bool {
	return e.RanCompiled && value == 0 && !flow.MayRead(e.Info.module, e.Scope.fn, e.Scope.offset, local)
}
