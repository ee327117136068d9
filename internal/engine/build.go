package engine

import (
	"slices"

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

// build is a program made ready to run under one plan. Only its loops change after it is made.
type build struct {
	*plan.Plan
	// rank orders the builds of a variant by speed. It is zero for the one that only interprets.
	rank    int
	backend string
	image   *vm.Image // a sibling of the program's tunedImage
	// code and module are nil if every function is bytecode.
	code   backend.Code
	module *rewrite.Module

	hasGuards bool
	// selfContained marks the compiled functions that never need a task or the VM.
	selfContained []bool
	loops         loops
}

func newBuild(p *Program, planned *plan.Plan, code backend.Code) *build {
	b := &build{
		Plan: planned, image: p.tunedImage(planned.Metering), code: code, hasGuards: slices.Contains(planned.Guarded[:len(p.list)], true),
		selfContained: make([]bool, len(p.list)),
	}
	var demoted []uint32
	for fn := len(p.intrinsics); fn < len(p.list); fn++ {
		if b.Modes[fn] == whitelist.Bytecode && p.list[fn] != whitelist.Bytecode {
			demoted = append(demoted, uint32(fn))
		}
		b.selfContained[fn] = !b.MayReenter[fn] && !b.MayPark[fn] && b.Metering != plan.Exact
	}
	if len(demoted) > 0 {
		b.image = b.image.Keeping(demoted)
	}
	if code != nil {
		b.module = code.Module()
		b.loops.start(p.ctx, code)
	}
	return b
}

// tunedImage returns the image that the builds of one way of running are siblings of.
func (p *Program) tunedImage(metering plan.Metering) *vm.Image {
	if metering == plan.Profiled {
		return p.sampledImage()
	}
	return p.image
}

// needsCode reports whether a plan has anything to compile.
func needsCode(p *plan.Plan) bool {
	return p.Has(plan.Unlisted, plan.ListedAsHot, plan.MustStopAnywhere, plan.ScannedByCollector, plan.CallsSetjmp)
}

// close may come only after the program's context has ended.
func (b *build) close() error {
	if b.code == nil {
		return nil
	}
	b.loops.background.Wait()
	return b.code.Close()
}
