package engine

import (
	"context"

	"github.com/tetratelabs/wazero/api"

	"github.com/emterp/emterp/internal/native"
)

// Call runs fn to its end, on top of any call that is stopped or is in an import. values holds the
// arguments and takes the results. A pause stays pending meanwhile; cancellation and spent fuel end the call.
func (in *Instance) Call(ctx context.Context, fn uint32, values []uint64) error {
	if pool := in.compiled.calls; pool != nil && int(fn) < len(pool.direct) && in.stack == nil && len(in.tasks) == 0 {
		if f := pool.direct[fn]; f != nil {
			in.ctx, in.stack = ctx, in.compiled.directStack
			if !in.compiled.ownsGlobals {
				pool.idleSP = in.stackPointer()
				in.globalsToNative()
			}
			err := f.CallWithStack((*callContext)(in), values)
			if in.ctx, in.stack = nil, nil; err != nil {
				return in.directTrap(fn, pool.idleSP, err)
			}
			return nil
		}
	}
	return in.callAsTask(ctx, fn, values)
}

// allowDirect lets later calls of fn from Go skip the task and the VM, if fn can never need them.
func (in *Instance) allowDirect(fn uint32) {
	b, pool := in.build, in.compiled.calls
	if pool == nil || in.Program.isImport(fn) || b.MayReenter[fn] || b.MayPark[fn] || b.generated.Interpreted[fn] ||
		b.generated.DoorTo(fn).Shared || len(in.compiled.modules) == 0 || in.config.Metered {
		return
	}
	if pool.direct == nil {
		pool.direct = make([]api.Function, len(pool.funcs))
	}
	if c := &in.compiled; c.directStack == nil {
		c.directStack = in.newStack(fn, make([]uint64, in.Program.shape(fn).params))
		c.directStack.pending.active, c.directStack.levels = false, []level{{outermost: native.NoFunc}}
	}
	if len(in.tasks) == 0 && in.stack == nil {
		in.globalsToGo() // so that the next direct call notes idleSP
	}
	if pool.direct[fn] == nil {
		pool.direct[fn] = in.newCallable(fn).Function
	}
}

func (in *Instance) directTrap(fn uint32, sp uint32, failure error) error {
	in.compiled.calls.direct[fn] = nil // its stack may have grown large
	in.transfer = proceeds
	in.setGuards(0)
	in.compiledTrap(failure, level{fn: fn, code: in.build.main.Code})
	in.setStackPointer(sp)
	err := in.err
	in.err = nil
	return err
}
