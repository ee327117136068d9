package asyncify

import (
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/flow"
)

// A rewind lands before the instructions that compute a call's operands, and runs them again, so that
// the operands need not pass through locals. This file finds how far back that is safe.

// replayKind says what running an instruction again does.
type replayKind uint8

const (
	replayNever    replayKind = iota
	replayPure                // gives the same result, and accepts any operands
	replayChecked             // gives the same result, but may trap on other operands
	replayVolatile            // may give another result, and may trap on other operands
)

var replayKinds = func() (kinds [wasm.NumOpcodes]replayKind) {
	for op := range wasm.Opcode(wasm.NumOpcodes) {
		switch info := op.Info(); {
		case !info.Fixed || len(info.Results) != 1 || info.Imm == wasm.ImmMemory || info.Imm == wasm.ImmIndex:
		case info.Imm == wasm.ImmMem || info.Imm == wasm.ImmMemLane:
			kinds[op] = replayVolatile
		case strings.Contains(info.Name, ".div_") || strings.Contains(info.Name, ".rem_") || strings.Contains(info.Name, ".trunc_f"):
			kinds[op] = replayChecked
		default:
			kinds[op] = replayPure
		}
	}
	for _, op := range []wasm.Opcode{wasm.OpLocalGet, wasm.OpLocalSet, wasm.OpLocalTee, wasm.OpSelect, wasm.OpSelectT} {
		kinds[op] = replayPure
	}
	kinds[wasm.OpGlobalGet] = replayVolatile
	return kinds
}()

// maxReplay bounds the instructions that a rewind runs again.
const maxReplay = 48

// replayStep is an instruction of the straight-line code before a call.
type replayStep struct {
	op             wasm.Opcode
	index, offset  uint32
	height, popped int // operands before it runs, and how many of them it takes
}

// replay is the state at a point before a call, found by walking backward from the call.
type replay struct {
	// exact says of the topmost operands whether they must have their true values. All beneath must.
	exact []bool
	// reads are the locals whose true values the replayed code needs, and idle those that it reads to no effect.
	reads, idle, writes []uint32
}

// findReplay returns how many of the last steps to run again: the fewest that leave the fewest operands.
// operands marks those of the call that must be exact; live is what is read after the call.
func findReplay(steps []replayStep, height int, operands []bool, live flow.Locals) (count int, state replay) {
	state.exact = slices.Clone(operands)
	for i, step := range slices.Backward(steps) {
		if !state.undo(step, live) {
			break
		}
		if step.height < height {
			count, height = len(steps)-i, step.height
		}
	}
	state = replay{append(state.exact[:0], operands...), state.reads[:0], state.idle[:0], state.writes[:0]}
	for _, step := range slices.Backward(steps[len(steps)-count:]) {
		state.undo(step, live)
	}
	return count, state
}

// undo moves the point before step, and reports whether running again from there is safe.
func (r *replay) undo(step replayStep, live flow.Locals) bool {
	exact, local := true, step.index
	if step.op == wasm.OpLocalSet {
		exact = false
	} else if top := len(r.exact) - 1; top >= 0 {
		exact, r.exact = r.exact[top], r.exact[:top]
	}
	switch kind := replayKinds[step.op]; {
	case step.op == wasm.OpLocalGet && !exact:
		r.idle = append(r.idle, local)
	case step.op == wasm.OpLocalGet:
		if slices.Contains(r.writes, local) {
			return false // the value that it read is gone
		}
		r.reads = append(r.reads, local)
	case step.op == wasm.OpLocalSet || step.op == wasm.OpLocalTee:
		exact = exact || slices.Contains(r.reads, local) || live.Has(local) && !slices.Contains(r.writes, local)
		same := func(other uint32) bool { return other == local }
		r.reads, r.idle, r.writes = slices.DeleteFunc(r.reads, same), slices.DeleteFunc(r.idle, same), append(r.writes, local)
	case kind == replayVolatile && exact:
		return false
	case kind != replayPure:
		exact = true
	}
	for range step.popped {
		r.exact = append(r.exact, exact)
	}
	return true
}

// operandsTaken returns how many operands the current, reachable instruction reads.
func operandsTaken(w *wasm.Walker) int {
	if info := w.Op.Info(); info.Fixed {
		return len(info.Params)
	}
	switch w.Op {
	case wasm.OpBlock, wasm.OpLoop, wasm.OpIf, wasm.OpCall, wasm.OpCallIndirect:
		return len(w.Stack) - len(w.Beneath())
	case wasm.OpElse, wasm.OpEnd:
		return len(w.Label(0).Type.Results)
	case wasm.OpReturn:
		return len(w.Blocks[0].Type.Results)
	case wasm.OpBr:
		return len(w.Label(w.Index).LabelTypes())
	case wasm.OpBrIf, wasm.OpBrTable:
		return len(w.Label(w.Index).LabelTypes()) + 1
	case wasm.OpDrop, wasm.OpLocalSet, wasm.OpLocalTee, wasm.OpGlobalSet, wasm.OpTableGet, wasm.OpRefIsNull:
		return 1
	case wasm.OpTableSet, wasm.OpTableGrow:
		return 2
	case wasm.OpSelect, wasm.OpSelectT, wasm.OpTableFill:
		return 3
	}
	return 0
}
