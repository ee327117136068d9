package engine

import (
	"errors"

	"github.com/emterp/emterp/vm"
)

// aborted is the trap with which libc's abort ends a program.
type aborted string

func (a aborted) Error() string { return string(a) }

func (aborted) Unwrap() error { return vm.ErrUnreachable }

// nameAbort tells from a trap's frames so far whether the program meant to stop.
func (g *guest) nameAbort(err error) {
	t, isTrap := err.(*Trap) //nolint:errorlint // a wrapped trap belongs to a nested call
	if !isTrap || !errors.Is(t.Err, vm.ErrUnreachable) {
		return
	}
	isIn := func(frame int, name string) bool {
		return frame < len(t.Frames) && g.Program.Module.Funcs[t.Frames[frame].Func].Name == name
	}
	switch {
	case isIn(0, "abort") && isIn(1, "__assert_fail"):
		t.Err = aborted("an assertion failed")
	case isIn(0, "abort"):
		t.Err = aborted("the program called abort")
	}
}
