package emterp

import (
	"errors"
	"slices"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/debug/memcheck"
	"github.com/emterp/emterp/internal/debug/proc"
	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/vm"
)

// CheckMemory makes the guest's memory errors traps, whose cause is a [MemoryError]. From now on the
// VM runs every function. The heap is checked only if the module has its functions' names, which
// seesHeap reports.
func (in *Instance) CheckMemory() (seesHeap bool, err error) {
	if in.checker != nil {
		return in.checker.SeesHeap(), nil
	}
	interpreted := in.program.engine.Interpreted()
	process := proc.Attach(in.engine, in.program.engine, interpreted)
	if err := process.UseBytecode(nil); err != nil {
		return false, publicError(err)
	}
	checker, err := memcheck.New(process, memcheck.Options{Errors: true, Resumed: in.started, Info: in.program.debugInfo})
	if err != nil {
		return false, err
	}
	lowerings := map[uint32]bytecode.Options{}
	stops := checker.Stops()
	if depth := process.Depth(); depth > 0 { // a debugger may have saved it between safepoints
		top := process.FrameAt(depth)
		stops[top.Func] = append(stops[top.Func], process.Offset(top))
	}
	for fn, offsets := range stops {
		lowerings[fn] = bytecode.Options{Stops: func(offset uint32) bool { return slices.Contains(offsets, offset) }}
	}
	if err := process.UseBytecode(interpreted.Image().With(lowerings)); err != nil {
		return false, errors.Join(err, checker.Close())
	}
	in.checker = checker
	in.trapMemoryErrors(process)
	return checker.SeesHeap(), nil
}

func (in *Instance) trapMemoryErrors(process proc.Process) {
	raise := func(fault *memcheck.Error) (bool, error) {
		if fault == nil {
			return false, nil
		}
		return false, publicMemoryError(fault)
	}
	process.Intercept(engine.Hooks{
		OnStop:   func() (bool, error) { return raise(in.checker.Stop()) },
		OnAccess: func(a vm.Access) (bool, error) { return raise(in.checker.Access(a)) },
	})
	process.InterceptImports(in.checkImport)
}

// checkImport calls an import, and checks what it has written.
func (in *Instance) checkImport(_ uint32, live proc.Import, c *host.Call) host.Status {
	var written []host.Range
	c.Journal = &written
	status := live(c)
	c.Journal = nil
	for _, r := range written {
		fault := in.checker.Access(vm.Access{Address: r.Start, Size: r.Length, Write: true})
		if fault != nil {
			return c.Trap(publicMemoryError(fault))
		}
	}
	return status
}

// Leaks lists, largest first, the heap blocks that a guest under CheckMemory can no longer reach. It
// means most after the guest has exited. A restored guest has none, as its older blocks are unknown.
func (in *Instance) Leaks() []Leak {
	if in.checker == nil || in.closed {
		return nil
	}
	return publicLeaks(in.checker.Leaks())
}
