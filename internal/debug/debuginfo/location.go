package debuginfo

import (
	"debug/dwarf"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

var (
	errOptimizedOut = errors.New("the value has been optimized out")
	errBadLocation  = errors.New("the debug information of this variable is damaged")
)

// valueOf finds a variable where its entry says that it is now.
func (e *Env) valueOf(n *node) Value { return e.locate(n, e.sized(e.Info.typeOf(n, 0))) }

func (e *Env) locate(n *node, t *Type) Value {
	switch constant, _ := e.Info.attr(n, dwarf.AttrConstValue); constant := constant.(type) {
	case int64:
		return integer(t, uint64(constant))
	case []byte:
		return Value{Type: t}.withData(constant)
	}
	program, err := e.locationProgram(n, dwarf.AttrLocation)
	if err != nil {
		return Value{Type: t, err: err}
	}
	m := locator{Env: e, unit: n.unit, r: wasm.Reader{Data: program}}
	v, err := m.run(t)
	if err != nil {
		return Value{Type: t, err: err}
	}
	return v
}

// locationProgram returns the expression that holds at the scope's offset.
func (e *Env) locationProgram(n *node, a dwarf.Attr) ([]byte, error) {
	field := n.AttrField(a)
	if field == nil {
		return nil, errOptimizedOut
	}
	var start uint64
	switch value := field.Val.(type) {
	case []byte:
		return value, nil
	case int64:
		start = uint64(value)
	case uint64:
		start = value
	}
	if e.Scope == nil {
		return nil, errOptimizedOut
	}
	section := ".debug_loc"
	if n.unit.version >= 5 {
		section = ".debug_loclists"
	}
	data := e.Info.module.Custom(section)
	if field.Class == dwarf.ClassLocList {
		base := uint64(n.unit.root.number(dwarf.AttrLoclistsBase))
		start = base + readerAt(data, base+4*start).Fixed(4)
	}
	return e.searchList(readerAt(data, start), n.unit)
}

func readerAt(data []byte, start uint64) *wasm.Reader {
	return &wasm.Reader{Data: data[min(start, uint64(len(data))):]}
}

// The kinds of entries in a DWARF 5 location list.
const (
	listEnd = iota
	listBaseIndex
	listStartEndIndex
	listStartIndexLength
	listOffsetPair
	listDefault
	listBase
	listStartEnd
	listStartLength
)

func (e *Env) searchList(r *wasm.Reader, u *unit) ([]byte, error) {
	base, _ := u.root.Val(dwarf.AttrLowpc).(uint64)
	indexed := func() uint64 { return e.Info.address(u, r.U32()) }
	for r.Err == nil {
		var low, high, length uint64
		if u.version < 5 {
			if low, high = r.Fixed(4), r.Fixed(4); low == 0 && high == 0 && r.Err == nil {
				return nil, errOptimizedOut
			} else if low == 0xffffffff {
				base = high
				continue
			}
			low, high, length = base+low, base+high, r.Fixed(2)
		} else {
			switch r.Byte() {
			case listEnd:
				return nil, errOptimizedOut
			case listBaseIndex:
				base = indexed()
				continue
			case listBase:
				base = r.Fixed(4)
				continue
			case listStartEndIndex:
				low, high = indexed(), indexed()
			case listStartIndexLength:
				low = indexed()
				high = low + uint64(r.U32())
			case listOffsetPair:
				low, high = base+uint64(r.U32()), base+uint64(r.U32())
			case listDefault:
				high = 1 << 32
			case listStartEnd:
				low, high = r.Fixed(4), r.Fixed(4)
			case listStartLength:
				low = r.Fixed(4)
				high = low + uint64(r.U32())
			default:
				return nil, errBadLocation
			}
			length = uint64(r.U32())
		}
		low, high = e.Info.module.LoweredOffset(low), e.Info.module.LoweredOffset(high)
		if program, at := r.Bytes(uint32(length)), uint64(e.Scope.offset); low <= at && at < high {
			return program, nil
		}
	}
	return nil, errBadLocation
}

func (info *Info) address(u *unit, index uint32) uint64 {
	return readerAt(info.module.Custom(".debug_addr"), uint64(u.root.number(dwarf.AttrAddrBase))+4*uint64(index)).Fixed(4)
}

// The operations of DWARF expressions that clang writes for WebAssembly.
const (
	opAddr, opDeref, opConst1u, opConst8s, opConstu, opConsts = 0x03, 0x06, 0x08, 0x0f, 0x10, 0x11
	opDup, opDrop, opOver, opSwap, opNeg, opNot, opPlusUconst = 0x12, 0x13, 0x14, 0x16, 0x1f, 0x20, 0x23
	opLit0, opLit31, opFbreg, opPiece, opDerefSize            = 0x30, 0x4f, 0x91, 0x93, 0x94
	opImplicitValue, opStackValue, opAddrx, opWasmLocation    = 0x9e, 0x9f, 0xa1, 0xed
	opTLSAddress, opGNUTLSAddress                             = 0x9b, 0xe0
)

// locationOperators works on 32-bit values, as the generic type of wasm32 is.
var locationOperators = map[byte]string{
	0x1a: "&", 0x1b: "/", 0x1c: "-", 0x1e: "*", 0x21: "|", 0x22: "+", 0x24: "<<", 0x26: ">>", 0x27: "^",
}

// locator runs a DWARF expression.
type locator struct {
	*Env
	unit  *unit
	r     wasm.Reader
	stack []uint64
	// isValue says that the top of the stack is the value, and not its address.
	isValue, inFrame, isFrameBase bool
	implicit                      []byte
}

func (m *locator) push(x uint64) { m.stack = append(m.stack, x) }

func (m *locator) pop() (x uint64) {
	if len(m.stack) == 0 {
		m.r.Fail(errBadLocation)
		return 0
	}
	x, m.stack = m.stack[len(m.stack)-1], m.stack[:len(m.stack)-1]
	return x
}

func (m *locator) unsigned() uint64 {
	x, n := binary.Uvarint(m.r.Data[m.r.Pos:])
	if m.r.Pos += max(n, 0); n <= 0 {
		m.r.Fail(errBadLocation)
	}
	return x
}

// maxPieced bounds a variable that lies in several places.
const maxPieced = 1 << 16

func (m *locator) run(t *Type) (Value, error) {
	var pieced Value
	for m.r.More() && m.r.Err == nil {
		op := m.r.Byte()
		if op != opPiece {
			if err := m.operate(op, t); err != nil {
				return Value{}, err
			}
			continue
		}
		size := m.r.U32()
		if uint64(len(pieced.data))+uint64(size) > maxPieced {
			return Value{}, errBadLocation
		}
		data, err := m.Bytes(m.result(arrayOf(charType, size)))
		pieced.data = append(pieced.data, make([]byte, size)...)
		copy(pieced.data[len(pieced.absent):], data)
		for range size {
			pieced.absent = append(pieced.absent, err != nil)
		}
	}
	switch {
	case m.r.Err != nil || pieced.data != nil && t.size > maxPieced:
		return Value{}, errBadLocation
	case pieced.data == nil:
		return m.result(t), nil
	}
	for len(pieced.data) < int(t.size) {
		pieced.data, pieced.absent = append(pieced.data, 0), append(pieced.absent, true)
	}
	return Value{Type: t, data: pieced.data[:t.size], absent: pieced.absent[:t.size]}, nil
}

// result takes the location that the operations so far have described.
func (m *locator) result(t *Type) Value {
	defer func() { m.stack, m.isValue, m.implicit = nil, false, nil }()
	switch {
	case m.implicit != nil:
		return Value{Type: t}.withData(m.implicit)
	case len(m.stack) == 0 || m.isValue && t.size > 8:
		return Value{Type: t, err: errOptimizedOut}
	case m.isValue:
		return integer(t, m.pop())
	}
	return Value{Type: t, address: uint32(m.pop()), inMemory: true, inFrame: m.inFrame}
}

func (m *locator) operate(op byte, t *Type) error {
	switch r := &m.r; {
	case op == opAddr || op == opAddrx:
		var address uint64
		if op == opAddr {
			address = r.Fixed(4)
		} else {
			address = m.Info.address(m.unit, r.U32())
		}
		if m.push(address); address == 0xffffffff { // the linker dropped it
			return errOptimizedOut
		}
	case op >= opLit0 && op <= opLit31:
		m.push(uint64(op - opLit0))
	case op >= opConst1u && op <= opConst8s:
		size := uint32(1) << ((op - opConst1u) / 2)
		m.push(extend(r.Fixed(size), 8*size, op%2 == 1))
	case op == opConstu:
		m.push(m.unsigned())
	case op == opConsts:
		m.push(uint64(r.Signed(64)))
	case op == opPlusUconst:
		m.push(m.pop() + m.unsigned())
	case op == opFbreg:
		base, err := m.frameBase()
		m.push(base + uint64(r.Signed(64)))
		m.inFrame = true
		return err
	case op == opDeref || op == opDerefSize:
		size := uint32(4)
		if op == opDerefSize {
			size = min(uint32(r.Byte()), 8)
		}
		data, err := m.read(uint32(m.pop()), size)
		m.push(littleEndian(data))
		return err
	case op == opStackValue:
		m.isValue = true
	case op == opImplicitValue:
		m.implicit = r.Bytes(r.U32())
	case op == opWasmLocation:
		return m.wasmLocation()
	case op == opTLSAddress || op == opGNUTLSAddress:
		return m.threadLocal()
	default:
		return m.compute(op, t)
	}
	return nil
}

func (m *locator) compute(op byte, t *Type) error {
	switch operator := locationOperators[op]; {
	case op == opDup:
		x := m.pop()
		m.stack = append(m.stack, x, x)
	case op == opDrop:
		m.pop()
	case op == opOver:
		b, a := m.pop(), m.pop()
		m.stack = append(m.stack, a, b, a)
	case op == opSwap:
		b, a := m.pop(), m.pop()
		m.stack = append(m.stack, b, a)
	case op == opNeg:
		m.push(-m.pop())
	case op == opNot:
		m.push(^m.pop())
	case operator != "":
		// The upper half of a slot that holds an i32 is undefined.
		width := map[bool]*Type{true: longLongType, false: intType}[t.size == 8]
		b, a := m.pop(), m.pop()
		x, err := integerOperation(operator, extend(a, 8*width.size, true), extend(b, 8*width.size, true), true)
		m.push(x)
		return err
	default:
		// A guess would be worse than no value.
		return fmt.Errorf("%w (DWARF operation %#x)", errOptimizedOut, op)
	}
	return nil
}

// threadLocal turns the offset of a thread-local variable into its address in the thread that is shown.
func (m *locator) threadLocal() error {
	base := slices.IndexFunc(m.Info.module.Globals, func(g wasm.Global) bool { return g.Name == "__tls_base" })
	offset := m.pop()
	if base < 0 || offset == 0xffffffff { // the linker dropped it
		return errOptimizedOut
	}
	m.push(m.Global(uint32(base)) + offset)
	return nil
}

// dataBase returns what to add to the address of a thread-local or relocatable variable. Clang only guesses the index of
// the global that holds it, and a program without threads may have none.
func (m *locator) dataBase() uint64 {
	for _, name := range []string{"__tls_base", "__memory_base"} {
		if index := slices.IndexFunc(m.Info.module.Globals, func(g wasm.Global) bool { return g.Name == name }); index >= 0 {
			return m.Global(uint32(index))
		}
	}
	return 0
}

// The places that DW_OP_WASM_location can name.
const (
	wasmLocal = iota
	wasmGlobal
	wasmOperand
	wasmGlobalFixed
	wasmLocalIndirect
)

func (m *locator) wasmLocation() error {
	kind, module := m.r.Byte(), m.Info.module
	var index int
	if kind == wasmGlobalFixed {
		index = int(m.r.Fixed(4))
	} else {
		index = int(m.r.U32())
	}
	switch {
	case kind == wasmGlobalFixed && m.r.More() && m.r.Data[m.r.Pos] == opAddr:
		m.push(m.dataBase())
	case (kind == wasmGlobal || kind == wasmGlobalFixed) && index < len(module.Globals):
		m.push(m.Global(uint32(index)))
	case m.Scope == nil || kind == wasmOperand:
		// Which operand is meant depends on a height that clang does not keep exact.
		return errOptimizedOut
	case kind == wasmLocal || kind == wasmLocalIndirect:
		types := module.LocalTypes(m.Scope.fn)
		if index >= len(types) {
			return errBadLocation
		}
		value := littleEndian(wasmValue(types[index], m.Slots[wasm.Slots(types[:index]):]).data)
		if m.push(value); m.forgotten(uint32(index), value) {
			return errOptimizedOut
		}
	default:
		return errBadLocation
	}
	return nil
}

func (m *locator) frameBase() (uint64, error) {
	if m.Scope == nil || m.isFrameBase || m.Info.funcs[m.Scope.fn] == nil {
		return 0, errBadLocation
	}
	f := m.Info.funcs[m.Scope.fn]
	if m.Scope.offset < f.Body {
		return 0, errors.New("the function is still setting up its frame")
	}
	program, err := m.locationProgram(f.node, dwarf.AttrFrameBase)
	if err != nil {
		return 0, err
	}
	base := locator{Env: m.Env, unit: m.unit, r: wasm.Reader{Data: program}, isFrameBase: true}
	v, err := base.run(unsignedType)
	if err != nil || v.inMemory {
		return uint64(v.address), err
	}
	return littleEndian(v.data), v.err
}
