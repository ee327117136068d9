// Package translate turns functions of a rewritten module into LLVM IR.
//
// The IR is in SSA form and has no undefined behaviour. Every access to memory or to a global is
// volatile, so LLVM neither drops one that could trap nor moves one across it. Accesses are not checked:
// guard pages follow the memory for as far as an address and an offset can reach.
package translate

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/emterp/emterp/internal/backend/llvm/abi"
	"github.com/emterp/emterp/internal/rewrite"
	"github.com/emterp/emterp/internal/wasm"
)

// Target is a kind of processor.
type Target struct {
	ARM64 bool
	// CPU is LLVM's name for it.
	CPU string
}

// Triple is LLVM's name for the system.
func (t Target) Triple() string {
	if t.ARM64 {
		return "aarch64-unknown-linux-gnu"
	}
	return "x86_64-unknown-linux-gnu"
}

// Options returns the options that LLVM needs for a module's IR.
func (t Target) Options(m *rewrite.Module) []string {
	// Loop strength reduction only adds variables: addresses are 32-bit sums that no addressing mode can form.
	options := []string{"-disable-lsr"}
	if t.ARM64 { // every function sets its frame pointer before anything can fault
		options = append(options, "-enable-shrink-wrap=false", "-enable-post-misched=false")
	}
	if m.HasLines() { // instructions of two lines stay two
		options = append(options, "-enable-tail-merge=false")
	}
	return options
}

// ErrTooComplex reports a function whose SSA form would take time out of proportion to its size.
var ErrTooComplex = errors.New("too many variables live across too many branches")

// unit is one module of IR.
type unit struct {
	Target
	m        *rewrite.Module
	out      *ir.Module
	declared map[string]*ir.Func
	attrs    *ir.AttrGroupDef
	lines    *lineInfo // nil if the source has none
	rewriter rewrite.Rewriter
}

func newUnit(m *rewrite.Module, target Target) *unit {
	u := &unit{Target: target, m: m, out: &ir.Module{TargetTriple: target.Triple()}, declared: map[string]*ir.Func{}}
	attrs := []ir.FuncAttribute{
		enum.FuncAttrNoUnwind, enum.FuncAttrNoRedZone, ir.AttrPair{Key: "target-cpu", Value: target.CPU},
		ir.AttrPair{Key: "disable-tail-calls", Value: "true"}, ir.AttrString("no-realign-stack"),
	}
	if target.ARM64 { // Go's signal handling finds its goroutine in x28
		attrs = append(attrs, ir.AttrPair{Key: "frame-pointer", Value: "all"}, ir.AttrPair{Key: "target-features", Value: "+neon,+reserve-x28"})
	} else {
		attrs = append(attrs, enum.FuncAttrUwtable, ir.AttrPair{Key: "tune-cpu", Value: "generic"})
	}
	u.attrs = &ir.AttrGroupDef{FuncAttrs: attrs}
	u.out.AttrGroupDefs = []*ir.AttrGroupDef{u.attrs}
	return u
}

func (u *unit) text() []byte {
	var text bytes.Buffer
	_, _ = u.out.WriteTo(&text) // a buffer takes everything
	return text.Bytes()
}

// Functions translates defined functions of the rewritten module.
func Functions(m *rewrite.Module, target Target, indices []uint32) ([]byte, error) {
	u := newUnit(m, target)
	u.keepLines()
	for _, index := range indices {
		body := m.Define(&u.rewriter, index)
		if err := u.define(index, &body); err != nil {
			fn, _ := m.SourceOf(index)
			return nil, fmt.Errorf("%s: %w", m.Source.FuncName(fn), err)
		}
	}
	return u.text(), nil
}

// Resumables translates source functions a second time, each with an entry at every one of its loops.
// Such entries would slow the first translation down.
func Resumables(m *rewrite.Module, target Target, fns []uint32) ([]byte, error) {
	u := newUnit(m, target)
	u.keepLines()
	for _, fn := range fns {
		if err := u.defineResumable(fn); err != nil {
			return nil, fmt.Errorf("%s: %w", m.Source.FuncName(fn), err)
		}
	}
	return u.text(), nil
}

var (
	vector   = types.NewVector(2, types.I64)
	wordsPtr = types.NewPointer(types.I64)
)

// typeOf gives references as the indices that they are.
func typeOf(t wasm.ValType) types.Type {
	switch t {
	case wasm.I64:
		return types.I64
	case wasm.F32:
		return types.Float
	case wasm.F64:
		return types.Double
	case wasm.V128:
		return vector
	}
	return types.I32
}

// signature is that of a function of the module. On arm64 it takes the memory's address first.
func (u *unit) signature(t *wasm.FuncType) *types.FuncType {
	var params, results []types.Type
	if u.ARM64 {
		params = append(params, types.I8Ptr)
	}
	for _, p := range t.Params {
		params = append(params, typeOf(p))
	}
	for _, r := range t.Results {
		results = append(results, typeOf(r))
	}
	if len(results) > 2 && !u.ARM64 { // padded to go through memory: a third float would pass through x87, which quiets a NaN
		results = append(results, types.NewArray(4, types.I64))
	}
	switch len(results) {
	case 0:
		return types.NewFunc(types.Void, params...)
	case 1:
		return types.NewFunc(results[0], params...)
	}
	return types.NewFunc(types.NewStruct(results...), params...)
}

// declare returns a function by name, which may be given a body later.
func (u *unit) declare(name string, signature *types.FuncType) *ir.Func {
	if f := u.declared[name]; f != nil {
		return f
	}
	params := make([]*ir.Param, len(signature.Params))
	for i, t := range signature.Params {
		params[i] = ir.NewParam("", t)
	}
	f := u.out.NewFunc(name, signature.RetType, params...)
	if !strings.HasPrefix(name, "llvm.") {
		f.Visibility, f.FuncAttrs = enum.VisibilityHidden, []ir.FuncAttribute{u.attrs}
	}
	u.declared[name] = f
	return f
}

// callee returns a function of the rewritten module.
func (u *unit) callee(index uint32) *ir.Func {
	name := abi.Symbol(abi.Func, index)
	if f := u.declared[name]; f != nil {
		return f
	}
	f := u.declare(name, u.signature(u.m.Outline.FuncType(index)))
	if u.isRare(index) {
		// It saves the registers itself, so that the loop around its call can use them all.
		f.CallingConv = enum.CallingConvPreserveAll
		if u.ARM64 { // LLVM 14 has no other there
			f.CallingConv = enum.CallingConvPreserveMost
		}
	}
	return f
}

// isRare reports whether a function is one of the services for polling and unwinding.
func (u *unit) isRare(index uint32) bool {
	if int(index) >= len(u.m.Services) {
		return false
	}
	kind := u.m.Services[index].Kind
	return kind == rewrite.Poll || kind == rewrite.PollHot || kind == rewrite.Spill || kind == rewrite.SpillLast
}

func i32(n int64) *constant.Int { return constant.NewInt(types.I32, n) }

func i64(n int64) *constant.Int { return constant.NewInt(types.I64, n) }

// builder adds instructions to a block of a function.
type builder struct {
	*unit
	*ir.Block
	fn     *ir.Func
	memory value.Value // on arm64
}

// begin gives a function its first block. On arm64, memory is the index of that parameter.
func (u *unit) begin(fn *ir.Func, memory int) builder {
	b := builder{unit: u, Block: fn.NewBlock(""), fn: fn}
	if u.ARM64 {
		b.memory = fn.Params[memory]
	}
	return b
}

// gsSegment is LLVM's address space for it.
const gsSegment = 256

// pointer returns the place of a value of type t at an index, which may be nil, and an offset from the memory.
func (b *builder) pointer(t types.Type, index value.Value, offset int64) value.Value {
	to := types.NewPointer(t)
	if b.ARM64 {
		address := b.memory
		if index != nil {
			address = b.NewGetElementPtr(types.I8, address, index)
		}
		return b.NewBitCast(b.NewGetElementPtr(types.I8, address, i64(offset)), to)
	}
	to.AddrSpace = gsSegment
	switch {
	case index == nil:
		return constant.NewIntToPtr(i64(offset), to)
	case offset != 0:
		index = b.NewAdd(index, i64(offset))
	}
	return b.NewIntToPtr(index, to)
}

func (b *builder) load(t types.Type, from value.Value) value.Value {
	load := b.NewLoad(t, from)
	load.Volatile, load.Align = true, 1
	return load
}

func (b *builder) store(v, to value.Value) {
	store := b.NewStore(v, to)
	store.Volatile, store.Align = true, 1
}

func (b *builder) context(t types.Type, offset int64) value.Value {
	return b.load(t, b.pointer(t, nil, offset))
}

// call calls a function of the module's convention.
func (b *builder) call(callee value.Value, args []value.Value) *ir.InstCall {
	if b.ARM64 {
		args = append([]value.Value{b.memory}, args...)
	}
	call := b.NewCall(callee, args...)
	if f, isDirect := callee.(*ir.Func); isDirect {
		call.CallingConv = f.CallingConv
	}
	return call
}

// results takes apart what a call has returned.
func (b *builder) results(call value.Value, count int) []value.Value {
	results := make([]value.Value, count)
	for i := range results {
		if results[i] = call; count > 1 {
			results[i] = b.NewExtractValue(call, uint64(i))
		}
	}
	return results
}

func (b *builder) ret(results []value.Value) {
	switch len(results) {
	case 0:
		b.NewRet(nil)
	case 1:
		b.NewRet(results[0])
	default:
		var all value.Value = constant.NewZeroInitializer(b.fn.Sig.RetType)
		for i, r := range results {
			all = b.NewInsertValue(all, r, uint64(i))
		}
		b.NewRet(all)
	}
}

// intrinsic calls one of LLVM's own functions, whose name goes on with the given types.
func (b *builder) intrinsic(name string, result types.Type, overloads []types.Type, args ...value.Value) value.Value {
	name = "llvm." + name
	for _, t := range overloads {
		name += "." + mangled(t)
	}
	params := make([]types.Type, len(args))
	for i, arg := range args {
		params[i] = arg.Type()
	}
	return b.NewCall(b.declare(name, types.NewFunc(result, params...)), args...)
}

// math calls an intrinsic that is named after, and returns, the type of its first argument.
func (b *builder) math(name string, args ...value.Value) value.Value {
	t := args[0].Type()
	return b.intrinsic(name, t, []types.Type{t}, args...)
}

func mangled(t types.Type) string {
	switch t := t.(type) {
	case *types.VectorType:
		return fmt.Sprint("v", t.Len, mangled(t.ElemType))
	case *types.FloatType:
		return fmt.Sprint("f", bitsOf(t))
	}
	return t.String()
}

func bitsOf(t types.Type) uint64 {
	switch t := t.(type) {
	case *types.VectorType:
		return t.Len * bitsOf(t.ElemType)
	case *types.IntType:
		return t.BitSize
	}
	if t == types.Float {
		return 32
	}
	return 64
}

func (b *builder) cast(v value.Value, to types.Type) value.Value {
	if v.Type().Equal(to) {
		return v
	}
	return b.NewBitCast(v, to)
}
