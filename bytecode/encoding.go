package bytecode

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/emterp/emterp/internal/sys/parallel"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/wasmtype"
)

// Version changes whenever the op table, the stored form or the compiler's output does.
//
// The stored form is LEB128 throughout: the version and the number of functions; then for each its
// index, the length of the rest, its frame size and its instructions. An instruction is its opcode and
// its operands. Immediates and jumps are signed. A 64-bit immediate is one byte that counts its
// trailing zero bytes, and the rest shifted down. A br_table entry that repeats one of the last few is
// an odd number that says how far back that is; any other is twice the change in distance, then its fuel.
const Version = 2

// ErrVersion reports stored bytecode of another version. The source module is beside it: compile that again.
var ErrVersion = errors.New("the bytecode is of another version")

// tableWindow is how far back a br_table entry can refer in one byte.
const tableWindow = 32

// Encode returns the stored form of the functions.
func Encode(funcs []*Func) []byte {
	bodies := make([]wasm.Writer, len(funcs))
	_ = parallel.Each(len(funcs), func(_ *struct{}, i int) error {
		bodies[i] = encodeFunc(funcs[i])
		return nil
	})
	var w wasm.Writer
	w.U32(Version)
	w.Len(len(funcs))
	for i, f := range funcs {
		w.U32(f.Index)
		w.Sized(bodies[i])
	}
	return w
}

func encodeFunc(f *Func) wasm.Writer {
	w := make(wasm.Writer, 0, len(f.Code)*3/2)
	w.U32(f.Slots)
	for _, in := range f.Instructions() {
		w.U32(in[0])
		fixed := in.Op().Info().Words
		for word, kind := range in[:fixed].Operands() {
			switch kind {
			case KindImm:
				w.Signed(int64(int32(in[word])))
			case KindJump:
				w.Signed(int64(int32(in[word])))
				w.Signed(int64(int32(in[word+1])))
			case KindImm64:
				value := uint64(in[word]) | uint64(in[word+1])<<32
				zeros := bits.TrailingZeros64(value) / 8
				w.Byte(byte(zeros))
				w.Signed(int64(value) >> (8 * zeros))
			default:
				w.U32(in[word])
			}
		}
		encodeTable(&w, in[fixed:])
	}
	return w
}

func encodeTable(w *wasm.Writer, entries []uint32) {
	previous := int64(0)
	for i := 0; i < len(entries); i += 2 {
		back := 1
		for ; back <= min(i/2, tableWindow) && !slices.Equal(entries[i-2*back:][:2], entries[i:i+2]); back++ {
		}
		if back <= min(i/2, tableWindow) {
			w.Signed(int64(2*back - 1))
			continue
		}
		distance := int64(int32(entries[i]))
		w.Signed(2 * (distance - previous))
		w.Signed(int64(int32(entries[i+1])))
		previous = distance
	}
}

// Decode reads and verifies the stored functions of a validated module, on all cores.
func Decode(module wasmtype.Module, data []byte) ([]*Func, error) {
	m := wasm.Of(module)
	r := wasm.Reader{Data: data}
	if version := r.U32(); r.Err == nil && version != Version {
		return nil, ErrVersion
	}
	var bodies [][]byte
	funcs := wasm.Vector(&r, func() *Func {
		f := &Func{Index: r.U32()}
		bodies = append(bodies, r.Bytes(r.U32()))
		return f
	})
	if r.More() {
		r.Failf("bytes are left over")
	}
	if r.Err != nil {
		return nil, fmt.Errorf("bytecode: %w", r.Err)
	}
	type scratch struct {
		verifier
		code []uint32
	}
	return funcs, parallel.Each(len(funcs), func(s *scratch, i int) error {
		r := wasm.Reader{Data: bodies[i]}
		funcs[i].Slots = r.U32()
		for s.code = s.code[:0]; r.More(); {
			s.code = decodeInstr(&r, s.code)
		}
		if r.Err != nil {
			return fmt.Errorf("bytecode of function %d: %w", funcs[i].Index, r.Err)
		}
		funcs[i].Code = slices.Clone(s.code)
		return s.function(m, funcs[i])
	})
}

func decodeInstr(r *wasm.Reader, code []uint32) []uint32 {
	op := Op(r.U32())
	if op >= NumOps {
		r.Failf("unknown opcode %d", op)
		return code
	}
	code = append(code, uint32(op))
	for _, kind := range op.Info().Operands {
		switch kind {
		case KindImm:
			code = append(code, uint32(r.Signed(32)))
		case KindJump:
			code = append(code, uint32(r.Signed(32)), uint32(r.Signed(32)))
		case KindImm64:
			zeros := r.Byte()
			value := r.Signed(64) << (8 * uint(zeros))
			code = append(code, uint32(value), uint32(value>>32))
		default:
			code = append(code, r.U32())
		}
	}
	if op != OpBrTable {
		return code
	}
	first, previous := len(code), int64(0)
	for n := int(code[first-1]); n >= 0 && r.Err == nil; n-- {
		switch entry := r.Signed(34); {
		case entry%2 == 0:
			previous += entry / 2
			code = append(code, uint32(previous), uint32(r.Signed(32)))
		case entry < 0 || int(entry)+1 > len(code)-first:
			r.Failf("a br_table entry repeats none")
		default:
			code = append(code, code[len(code)-int(entry)-1:][:2]...)
		}
	}
	return code
}
