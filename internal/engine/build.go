package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/rewrite"
	"github.com/emterp/emterp/vm"
	"github.com/emterp/emterp/whitelist"
)

// buildKey is what of a Config changes the plan, and so the compiled code.
type buildKey struct {
	metering      plan.Metering
	stopsAnywhere bool
}

// build is a program compiled for one plan. Only its loops change after it is made.
type build struct {
	*plan.Plan
	image *vm.Image
	// code and module are nil if every function is bytecode.
	code   backend.Code
	module *rewrite.Module

	hasSites, hasGuards bool
	// selfContained marks the compiled functions that never need a task or the VM.
	selfContained []bool
	loops         loops
}

func newBuild(p *Program, planned *plan.Plan) (*build, error) {
	b := &build{
		Plan: planned, image: p.image, hasSites: planned.AnyHasSites(), hasGuards: slices.Contains(planned.Guarded[:len(p.list)], true),
		selfContained: make([]bool, len(p.list)),
	}
	lowerings := map[uint32]bytecode.Options{}
	for fn := len(p.intrinsics); fn < len(p.list); fn++ {
		if b.Modes[fn] == whitelist.Bytecode && p.list[fn] != whitelist.Bytecode {
			lowerings[uint32(fn)] = bytecode.Options{}
		}
		b.selfContained[fn] = !b.MayReenter[fn] && !b.MayPark[fn] && b.Metering != plan.Exact
	}
	if len(lowerings) > 0 {
		b.image = b.image.With(lowerings)
	}
	if !b.hasSites && !b.Has(plan.Unlisted) {
		return b, nil
	}
	code, err := p.backend.Compile(context.Background(), planned)
	if err != nil {
		return nil, fmt.Errorf("compiling the native functions: %w", err)
	}
	b.code, b.module = code, code.Module()
	b.loops.start(code)
	return b, nil
}

func (b *build) close() error {
	if b.code == nil {
		return nil
	}
	b.loops.stop()
	return b.code.Close()
}
