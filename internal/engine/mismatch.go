package engine

import (
	"errors"
	"fmt"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/rewrite"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

// mismatch is the error of calling function fn through a pointer of another type.
func mismatch(m *wasm.Module, fn uint32, calledAs wasm.FuncType) error {
	return fmt.Errorf("%w: %s is %s, and is called as %s", vm.ErrSignatureMismatch, m.FuncName(fn), m.FuncType(fn), calledAs)
}

// interpretedCause returns the cause of the VM's trap, with the details of a mismatch.
func (c *crossings) interpretedCause(machine *vm.Machine) error {
	if !errors.Is(machine.Trap(), vm.ErrSignatureMismatch) {
		return machine.Trap()
	}
	m := c.Program.Module
	callee, typeIndex := machine.Mismatch()
	return mismatch(m, callee, m.Types[typeIndex])
}

// compiledCause is interpretedCause for a back end's trap.
func (c *crossings) compiledCause(trap *backend.Trap) error {
	if !errors.Is(trap.Cause, vm.ErrSignatureMismatch) {
		return trap.Cause
	}
	m := c.Program.Module
	table, slot, typeIndex := rewrite.SplitIndirect(c.compiled.Global(c.build.code.Module().Indirect).Get())
	return mismatch(m, c.store.Tables[table][slot]-1, m.Types[typeIndex])
}
