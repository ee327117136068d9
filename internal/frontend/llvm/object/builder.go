package object

import (
	"encoding/binary"
	"math/bits"

	"github.com/emterp/emterp/internal/wasm"
)

// builder is what writing a module and writing an object share: the function index space and the code.
type builder struct {
	module  wasm.Module
	types   map[string]uint32
	index   map[*Symbol]uint32
	bodies  []body
	relocs  []Reloc // of the code section
	codeEnd uint32
}

// body is a function as it lies in the code section.
type body struct {
	symbol      *Symbol
	start, size uint32 // from its declarations of locals on
	rows        []Row  // counted from start
}

func newBuilder() builder {
	return builder{types: map[string]uint32{}, index: map[*Symbol]uint32{}}
}

func (b *builder) typeIndex(t *wasm.FuncType) uint32 {
	var room [32]byte
	key := room[:0]
	for _, list := range [][]wasm.ValType{t.Params, t.Results} {
		for _, v := range list {
			key = append(key, byte(v))
		}
		key = append(key, 0)
	}
	index, ok := b.types[string(key)]
	if !ok {
		index = uint32(len(b.module.Types))
		b.types[string(key)] = index
		b.module.Types = append(b.module.Types, *t)
	}
	return index
}

func (b *builder) addFunc(s *Symbol, from *wasm.Import) {
	b.index[s] = uint32(len(b.module.Funcs))
	b.module.Funcs = append(b.module.Funcs, wasm.Func{Type: b.typeIndex(s.Type), Import: from})
	if from == nil {
		b.bodies = append(b.bodies, body{symbol: s})
	}
}

// placeCode completes every function that was added, with immediate writing each relocation's number.
func (b *builder) placeCode(immediate func(*wasm.Writer, *Reloc)) {
	b.codeEnd = lebSize(uint32(len(b.bodies)))
	for i := range b.bodies {
		placed := &b.bodies[i]
		code := placed.symbol.Code
		var rows []Row
		if code.Source != nil {
			rows = code.Source.Rows
		}
		w := make(wasm.Writer, 0, 16+len(code.Bytes)+5*len(code.Relocs))
		w.Locals(code.Locals)
		header, firstReloc, copied := len(w), len(b.relocs), uint32(0)
		copyTo := func(end uint32) {
			// A row at a relocation's offset belongs to the instruction after it.
			for ; len(rows) > 0 && rows[0].At < end; rows = rows[1:] {
				placed.rows = append(placed.rows, Row{uint32(len(w)) + rows[0].At - copied, rows[0].Position})
			}
			w.Raw(code.Bytes[copied:end])
			copied = end
		}
		for _, r := range code.Relocs {
			copyTo(r.At)
			r.At = uint32(len(w))
			b.relocs = append(b.relocs, r)
			immediate(&w, &b.relocs[len(b.relocs)-1])
		}
		copyTo(uint32(len(code.Bytes)))
		placed.size = uint32(len(w))
		placed.start = b.codeEnd + lebSize(placed.size)
		b.codeEnd = placed.start + placed.size
		for j := firstReloc; j < len(b.relocs); j++ {
			b.relocs[j].At += placed.start
		}
		f := &b.module.Funcs[b.index[placed.symbol]]
		f.Locals, f.Code = code.Locals, w[header:]
	}
}

func (b *builder) exportFunc(s *Symbol) {
	if s.Export != "" {
		target, _ := s.target()
		b.module.Exports = append(b.module.Exports, wasm.Export{Name: s.Export, Index: b.index[target]})
	}
}

func lebSize(n uint32) uint32 { return uint32(bits.Len32(n|1)+6) / 7 }

func putWord(data []byte, at, value uint32) { binary.LittleEndian.PutUint32(data[at:], value) }

func i32(v uint32) wasm.Const { return wasm.Const{Op: wasm.OpI32Const, Lo: uint64(v)} }

// AlignUp rounds n up to a multiple of align, a power of two.
func AlignUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }
