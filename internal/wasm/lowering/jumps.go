package lowering

import (
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// The imports that stand for setjmp and longjmp in C.
var (
	SetJump  = wasm.Import{Module: "emterp", Name: "set_jump"}
	LongJump = wasm.Import{Module: "emterp", Name: "long_jump"}
)

// CopyLocals is the import that writes the live values of all frames into a buffer, and returns the room that they need.
var CopyLocals = wasm.Import{Module: "emterp", Name: "copy_locals"}

// The imports that the engine runs on jump records, in a module that has nothing to lower. In any other they mean the two above.
var (
	recordedSetjmp  = wasm.Import{Module: "emterp", Name: "setjmp"}
	recordedLongjmp = wasm.Import{Module: "emterp", Name: "longjmp"}
)

// The fields of a jmp_buf: an i64 that tells the frame from all others, and the number of the call of setjmp in its function.
const serialField, siteField = 0, 8

// jumps is what the functions of a module share of setjmp.
type jumps struct {
	isSetjmp, isLongjmp []bool // by function
	callsSetjmp         []bool
	// showsLocals marks the functions that begin by putting the locals of all frames on the C stack. See findFlushes.
	showsLocals []bool

	buffer, value uint32 // the registers of a longjmp
	serial        uint32 // the global that counts frames
	longjmp       uint32 // the function that stands for a pointer to longjmp, or zero

	stackPointer uint32
	hasStack     bool
	show         uint32 // the function that does it
	showing      uint32 // the register that counts the frames that have
}

func (j *jumps) concerns(fn uint32) bool { return j.callsSetjmp[fn] || j.showsLocals[fn] }

func (m *module) findJumps() {
	j, source, count := &m.jumps, m.source, len(m.source.Funcs)
	j.isSetjmp, j.isLongjmp, j.callsSetjmp, j.showsLocals = make([]bool, count), make([]bool, count), make([]bool, count), make([]bool, count)
	j.stackPointer, j.hasStack = source.StackPointer()
	for fn := range uint32(source.ImportedFuncs()) {
		from, t := *source.Funcs[fn].Import, source.FuncType(fn)
		j.isSetjmp[fn] = (from == SetJump || from == recordedSetjmp) && t.Equal(wasm.FuncType{Params: words(1), Results: words(1)}) && len(source.Memories) > 0
		j.isLongjmp[fn] = (from == LongJump || from == recordedLongjmp) && t.Equal(wasm.FuncType{Params: words(2)})
		if j.isSetjmp[fn] {
			m.out.Funcs[fn].Import = &SetJump
			m.markCallers(j.callsSetjmp, fn)
		}
		if j.isLongjmp[fn] {
			m.out.Funcs[fn].Import = &LongJump
		}
		if j.isSetjmp[fn] || j.isLongjmp[fn] {
			m.info.Unused = append(m.info.Unused, fn)
		}
	}
}

func (m *module) markCallers(marks []bool, fn uint32) {
	for _, caller := range m.graph.Callers[fn] {
		if !m.graph.IsDispatch(caller) {
			marks[caller] = true
		}
	}
}

func (m *module) planJumps() {
	j := &m.jumps
	if len(m.info.Unused) == 0 {
		return
	}
	registers := m.registers(words(2))
	j.buffer, j.value, j.serial = registers[0], registers[1], m.addGlobal("frames", wasm.I64)
	for i, segment := range m.out.Elems {
		m.out.Elems[i].Items = slices.Clone(segment.Items)
		for k, item := range segment.Items {
			if item.Op == wasm.OpRefFunc && j.isLongjmp[item.Lo] {
				m.out.Elems[i].Items[k].Lo = uint64(m.longjmpFunc())
			}
		}
	}
	if m.findFlushes() {
		m.defineShow()
	}
}

// beginLongjmp takes the arguments of longjmp.
func (m *module) beginLongjmp(e *emitter) {
	e.setGlobal(m.jumps.value)
	e.setGlobal(m.jumps.buffer)
	e.assign(m.info.Thrown, wasm.LongJump)
}

func (m *module) longjmpFunc() uint32 {
	if m.jumps.longjmp == 0 {
		m.jumps.longjmp = m.addFunc("throw_longjmp", wasm.FuncType{Params: words(2)}, func(e *emitter) {
			e.get(0)
			e.get(1)
			m.beginLongjmp(e)
			e.assign(m.info.Site, 0)
		})
	}
	return m.jumps.longjmp
}

// findFlushes looks for the idiom of conservative collectors: a setjmp whose result is ignored, which puts the
// registers in its buffer, and then a scan of the stack from there upwards. The locals must lie above that buffer,
// which belongs to the function that calls setjmp or to its caller.
func (m *module) findFlushes() (found bool) {
	j := &m.jumps
	for fn := range uint32(len(j.callsSetjmp)) {
		if !j.callsSetjmp[fn] || !j.hasStack {
			continue
		}
		afterSetjmp := false
		for w := m.source.Walk(fn); w.Next(); afterSetjmp = w.Op == wasm.OpCall && j.isSetjmp[w.Index] {
			if afterSetjmp && w.Op == wasm.OpDrop {
				j.showsLocals[fn], found = true, true
				m.markCallers(j.showsLocals, fn)
				break
			}
		}
	}
	return found
}

// defineShow adds the function that lowers the stack pointer and fills the gap with locals.
func (m *module) defineShow() {
	j := &m.jumps
	copyLocals := j.spareImport()
	j.showing = m.addRegister("showing", wasm.I32)
	j.show = m.addFunc("show_locals", wasm.FuncType{}, func(e *emitter) {
		const alignment = 16
		size := e.newLocal(wasm.I32)
		e.getGlobal(j.stackPointer)
		e.zeros(words(2))
		e.call(copyLocals)
		e.I32(3 * alignment) // for this function's own values
		e.Op(wasm.OpI32Add)
		e.I32(-alignment)
		e.Op(wasm.OpI32And)
		e.Index(wasm.OpLocalTee, size)
		e.Op(wasm.OpI32Sub)
		if setter, checksFibers := m.hook("__emterp_set_stack_pointer", 1); checksFibers {
			e.call(setter)
		} else {
			e.setGlobal(j.stackPointer)
		}
		e.getGlobal(j.stackPointer)
		e.get(size)
		e.call(copyLocals)
		e.Op(wasm.OpDrop)
	})
}

// spareImport is the import of setjmp. It is free to become CopyLocals, so that no function's index changes.
func (j *jumps) spareImport() uint32 { return uint32(slices.Index(j.isSetjmp, true)) }

// importCopyLocals must wait until no call of setjmp is left.
func (m *module) importCopyLocals() {
	if m.jumps.show == 0 {
		return
	}
	spare := m.jumps.spareImport()
	m.out.Funcs[spare] = wasm.Func{Import: &CopyLocals, Type: m.addType(wasm.FuncType{Params: words(2), Results: words(1)})}
	m.info.Unused = slices.DeleteFunc(m.info.Unused, func(fn uint32) bool { return fn == spare })
}
