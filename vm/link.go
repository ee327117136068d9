package vm

import (
	"slices"
	"sync"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/tools/fusion"
)

var fusions = sync.OnceValue(func() *fusion.Set { return fusion.NewSet(superinstructions) })

// linker turns bytecode into what the loop runs, and keeps its storage for the next function.
//
// Fusing changes only the opcode of a run's first instruction. The others stay where they are, so
// positions keep their meaning and jumps may land inside a run.
type linker struct{ fusion.Code }

func (l *linker) link(source *bytecode.Func, nullGuard uint32) *function {
	f := &function{code: source.Code, slots: int(source.Slots)}
	for pc, in := range source.Instructions() {
		info := in.Op().Info()
		if in.Op() == bytecode.OpLoop {
			f.loopHeads = append(f.loopHeads, uint32(pc+len(in)))
			f.freeLoops += int64(1 - min(in[1], 1))
		}
		if in.Op() == bytecode.OpZero {
			f.cleared = int64(in[2])
		}
		for word, kind := range in.Operands() {
			if kind <= bytecode.KindWideReg {
				in[word] *= 8 // amd64 scales an index only by the size of the access, so others would need a further instruction
			}
		}
		if info.Size > 0 {
			// Operands before an offset take one word each. The loop reads the new one as a signed number.
			offset := &in[1+slices.Index(info.Operands, bytecode.KindOffset)]
			*offset = min(*offset, bytecode.MaxOffset) + uint32(info.Size) - nullGuard
		}
	}
	if counting {
		startCounting(source)
		return f
	}
	l.Reset(source)
	for i, tile := range fusions().Cover(&l.Code) {
		if tile.Super != fusion.Plain {
			l.Instrs[i][0] = uint32(bytecode.NumOps + tile.Super)
		}
	}
	return f
}
