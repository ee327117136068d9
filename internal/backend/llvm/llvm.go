// Package llvm is the back end that compiles with the llc or clang on the machine.
//
//	rewritten wasm ─translate─► IR, in chunks ─compiler─► objects ─image─► code ─machine─► calls
package llvm

import (
	"fmt"
	"runtime"

	"golang.org/x/sys/cpu"

	"github.com/emterp/emterp/internal/backend/llvm/translate"
	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/rewrite"
	"github.com/emterp/emterp/internal/sys/cache"
)

// Backend compiles with LLVM.
type Backend struct {
	Cache cache.Folder
	// Compiler is the path of llc or clang. If it is empty, $EMTERP_LLVM or PATH gives one.
	Compiler string
}

// Name implements [backend.Backend].
func (Backend) Name() string { return "llvm" }

// NeedsGuardPages implements [backend.Backend].
func (Backend) NeedsGuardPages() bool { return true }

func rewritten(p *plan.Plan) *rewrite.Module {
	return rewrite.New(p, rewrite.Target{Signalled: true, Rejoins: true, Jumps: true, NotesMismatch: true})
}

func unable(why error) error { return fmt.Errorf("the LLVM back end cannot run: %w", why) }

// The kinds of processor that code is compiled for.
const (
	baseAMD64   = "x86-64-v2"
	recentAMD64 = "x86-64-v3"
	anyARM64    = "generic"
)

// hostTarget is the most that this processor can run. CPU is empty if that is too little.
func hostTarget() translate.Target {
	x := &cpu.X86
	switch {
	case runtime.GOARCH == "arm64":
		return translate.Target{ARM64: true, CPU: anyARM64}
	case x.HasAVX2 && x.HasBMI1 && x.HasBMI2 && x.HasFMA: // every such processor has the rest of the level
		return translate.Target{CPU: recentAMD64}
	case x.HasSSE42 && x.HasSSSE3 && x.HasPOPCNT:
		return translate.Target{CPU: baseAMD64}
	}
	return translate.Target{}
}
