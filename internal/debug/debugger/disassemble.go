package debugger

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
)

// Instruction is a WebAssembly instruction. Line is zero where the program has none for it.
type Instruction struct {
	Offset uint32
	Line   int
	// Text is indented by the blocks around the instruction.
	Text string
}

// maxIndent keeps the many blocks of a large switch from pushing the text out of sight.
const maxIndent = 12

// Disassemble lists the function at a location, as Break takes it, or if that is empty a frame's.
func (d *Debugger) Disassemble(frame int, location string) (listing []Instruction, err error) {
	var sites []site
	if location != "" {
		sites, _, err = d.resolve(location)
	} else if f, missing := d.frame(frame); f != nil {
		sites = []site{f.site}
	} else if err = missing; err == nil {
		err = errors.New("the program has no stack: name a function")
	}
	if err != nil {
		return nil, err
	}
	for w := d.code.module.Walk(sites[0].fn); w.Next(); {
		depth := len(w.Blocks) - 1
		if w.Op == wasm.OpEnd || w.Op == wasm.OpElse {
			depth--
		}
		text := strings.Repeat(" ", min(max(depth, 0), maxIndent)) + strings.TrimSpace(w.Op.String()+" "+d.immediates(&w.Instr))
		listing = append(listing, Instruction{w.Offset, int(d.info.Row(w.Offset).Line), text})
	}
	return listing, nil
}

func (d *Debugger) immediates(in *wasm.Instr) string {
	switch imm := in.Op.Info().Imm; {
	case in.Op == wasm.OpCall || in.Op == wasm.OpRefFunc:
		return d.info.FuncName(in.Index)
	case (in.Op == wasm.OpGlobalGet || in.Op == wasm.OpGlobalSet) && d.code.module.Globals[in.Index].Name != "":
		return d.code.module.Globals[in.Index].Name
	case imm == wasm.ImmIndex || imm == wasm.ImmIndexMemory:
		return fmt.Sprint(in.Index)
	case imm == wasm.ImmIndex2:
		return fmt.Sprint(in.Index, in.Index2)
	case imm == wasm.ImmLabels:
		return strings.Trim(fmt.Sprint(append(in.Labels, in.Index)), "[]")
	case imm == wasm.ImmMem && in.Lo != 0:
		return fmt.Sprint("offset=", in.Lo)
	case imm == wasm.ImmMemLane:
		return fmt.Sprint("offset=", in.Lo, in.Index2)
	case imm == wasm.ImmLane:
		return fmt.Sprint(in.Index2)
	case imm == wasm.ImmI32:
		return fmt.Sprint(int32(in.Lo))
	case imm == wasm.ImmI64:
		return fmt.Sprint(int64(in.Lo))
	case imm == wasm.ImmF32:
		return fmt.Sprint(math.Float32frombits(uint32(in.Lo)))
	case imm == wasm.ImmF64:
		return fmt.Sprint(math.Float64frombits(in.Lo))
	case imm == wasm.ImmV128:
		return fmt.Sprintf("i64x2 %#x %#x", in.Lo, in.Hi)
	}
	return ""
}
