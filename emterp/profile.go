package emterp

import (
	"errors"
	"io"

	"github.com/emterp/emterp/internal/profile"
)

// WriteProfile writes, in pprof's format, where an instance made with Config.Profile has spent its CPU time so far.
// Any goroutine may call it, while the guest runs and after Close.
func (in *Instance) WriteProfile(w io.Writer) error {
	if in.profile == nil {
		return errors.New("the instance was made without Config.Profile")
	}
	return in.profile.Write(w, func(f profile.Frame) (calls []profile.Call) {
		for _, scope := range in.program.debugInfo().Scopes(f.Func, f.Offset) {
			calls = append(calls, profile.Call{Name: scope.Name, File: scope.File, Line: scope.Line})
		}
		return calls
	})
}
