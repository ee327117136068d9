package translate

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/emterp/emterp/internal/backend/llvm/abi"
	"github.com/emterp/emterp/internal/rewrite"
	"github.com/emterp/emterp/internal/wasm"
)

// Support writes what every function may need: the services, the entries from Go, and the helpers.
func Support(m *rewrite.Module, target Target) []byte {
	u := newUnit(m, target)
	for index, s := range m.Services {
		if s.Kind != rewrite.Fill {
			u.defineService(uint32(index), &s.Type)
		}
	}
	for _, f := range m.Source.Funcs[len(m.Plan.Imports):] {
		u.defineEntry(m.Source.TypeIDs[f.Type])
	}
	u.defineHelper(copyHelper)
	u.defineHelper(fillHelper)
	return u.text()
}

// slot returns the place of a value among 64-bit words.
func (b *builder) slot(values value.Value, index int, t types.Type) value.Value {
	return b.NewBitCast(b.NewGetElementPtr(types.I64, values, i64(int64(index))), types.NewPointer(t))
}

func (b *builder) readSlots(values value.Value, list []wasm.ValType) (read []value.Value) {
	index := 0
	for _, t := range list {
		read = append(read, b.load(typeOf(t), b.slot(values, index, typeOf(t))))
		index += t.Slots()
	}
	return read
}

// writeSlots fills each word whole, since Go reads it so.
func (b *builder) writeSlots(values value.Value, list []value.Value) {
	index := 0
	for _, v := range list {
		if bitsOf(v.Type()) == 32 {
			v = b.NewZExt(b.cast(v, types.I32), types.I64)
		}
		b.store(v, b.slot(values, index, v.Type()))
		index += int(bitsOf(v.Type()) / 64)
	}
}

var exitType = types.NewPointer(types.NewFunc(types.Void, types.I64, wordsPtr))

func (b *builder) exit(code, values value.Value) {
	b.NewCall(b.context(exitType, abi.Exit), code, values)
}

// params returns a function's own, without the memory.
func (b *builder) params() (params []value.Value) {
	for _, p := range b.fn.Params {
		if value.Value(p) != b.memory {
			params = append(params, p)
		}
	}
	return params
}

func (u *unit) defineService(index uint32, t *wasm.FuncType) {
	b := u.begin(u.callee(index), 0)
	room := types.NewArray(uint64(max(wasm.Slots(t.Params), wasm.Slots(t.Results), 1)), types.I64)
	values := b.NewBitCast(b.NewAlloca(room), wordsPtr)
	b.writeSlots(values, b.params())
	b.exit(i64(int64(index)), values)
	b.ret(b.readSlots(values, t.Results))
}

// fromGo is the type of an abi.Entry and of an abi.Resume.
var fromGo = types.NewFunc(types.Void, types.I64, wordsPtr, types.I8Ptr)

const memoryFromGo = 2

func (u *unit) defineEntry(typeID uint32) {
	fn := u.declare(abi.Symbol(abi.Entry, typeID), fromGo)
	if len(fn.Blocks) > 0 {
		return
	}
	b, t, values := u.begin(fn, memoryFromGo), &u.m.Source.Types[typeID], fn.Params[1]
	callee := b.NewIntToPtr(fn.Params[0], types.NewPointer(u.signature(t)))
	b.writeSlots(values, b.results(b.call(callee, b.readSlots(values, t.Params)), len(t.Results)))
	b.NewRet(nil)
}

// trapFunc returns the unit's own function that exits for good with a code.
func (u *unit) trapFunc() *ir.Func {
	fn := u.declare("trap", u.signature(&wasm.FuncType{Params: []wasm.ValType{wasm.I32}}))
	if len(fn.Blocks) == 0 {
		fn.Linkage, fn.Visibility = enum.LinkageInternal, enum.VisibilityNone
		fn.FuncAttrs = append(fn.FuncAttrs, enum.FuncAttrCold, enum.FuncAttrNoReturn)
		b := u.begin(fn, 0)
		b.exit(b.NewSExt(b.params()[0], types.I64), constant.NewNull(wordsPtr))
		b.NewUnreachable()
	}
	return fn
}
