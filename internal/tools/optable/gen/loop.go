package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/emterp/emterp/internal/tools/codegen"
	"github.com/emterp/emterp/internal/tools/optable"
)

// The loop spells out every access: Go inlines almost nothing into a function this large.
//
// Mind the length of the lines before the loop. If the dispatch that follows them crosses a 32-byte
// boundary, the assembler pads it, and the VM loses a tenth of its speed: see go tool objdump. That
// is why two of its variables are parameters.
const loopStart = `//
//go:norace
//go:nocheckptr
func (m *Machine) %s(%s) {
	top := unsafe.Add(unsafe.Pointer(unsafe.SliceData(m.records)), uintptr(m.depth)*unsafe.Sizeof(record{}))
	pc, fp := *(*unsafe.Pointer)(top), unsafe.Add(m.slotBase, (*record)(top).base)
	mem, size := unsafe.Pointer(unsafe.SliceData(m.store.usable)), uint64(len(m.store.usable))
	budget := m.Budget
	%s
	for {
		if counting { count(pc) }
		switch *(*uint32)(pc) {`

const loopEnd = `default:
			m.event = slowOp
			goto save
		}
	}
%s
outOfBounds:
	m.event, m.trap = Trapped, ErrOutOfBounds
	goto save
expired:
	m.event = Expired
save:
	(*record)(top).pc, m.Budget = uintptr(pc), budget
	m.depth = int((uintptr(top) - uintptr(unsafe.Pointer(&m.records[0]))) / unsafe.Sizeof(record{}))
}`

const imports = `import ("math"; "math/bits"; "unsafe")`

// fastLoop writes the interpreter's loop.
func fastLoop(ops []*optable.Op, fused [][]optable.Step) *codegen.File {
	const about = `fast runs instructions until an event or a slow op. The verifier has bounded every register, index
// and jump, so only what depends on values is checked here.`
	f := codegen.NewFile("../../../vm/fast_gen.go", "vm", "!emterp_lint")
	f.Line("%s\n// %s\n"+loopStart, imports, about, "fast", "lastSingle float32, lastDouble float64", "var lastInteger uint64\n_ = lastInteger")
	for i, run := range fused {
		handler(f, run, false, len(ops)+i)
	}
	for i, op := range ops {
		if !op.Slow {
			handler(f, []optable.Step{{Op: op}}, false, i)
		}
	}
	f.Line(loopEnd, "")
	return f
}

func slowOps(ops []*optable.Op) *codegen.File {
	f := codegen.NewFile("../../../vm/slow_gen.go", "vm")
	f.Line(`import ("math/bits"; "unsafe")

// slow runs one instruction that calls Go functions.
//
//go:nocheckptr
func (m *Machine) slow() error {
	top := &m.records[m.depth]
	pc, fp := top.pointer(), unsafe.Add(m.slotBase, top.base)
	switch *(*uint32)(pc) {`)
	for i, op := range ops {
		if op.Slow {
			handler(f, []optable.Step{{Op: op}}, false, i)
		}
	}
	f.Line("}\ntop.pc = uintptr(pc)\nreturn nil\n}")
	return f
}

// handler writes the case that executes a run, for each of the opcodes.
func handler(f *codegen.File, run []optable.Step, watched bool, opcodes ...int) {
	var numbers, names []string
	for _, opcode := range opcodes {
		numbers = append(numbers, strconv.Itoa(opcode))
	}
	for _, s := range run {
		names = append(names, s.Name)
	}
	f.Line("case %s: // %s", strings.Join(numbers, ", "), strings.Join(names, ", "))
	at := 0
	for i, s := range run {
		e := emitter{f, s, at, watched}
		result := fmt.Sprint("result", i)
		forwards := i+1 < len(run) && run[i+1].Forwarded != ""
		if forwards {
			f.Line("var %s %s", result, s.Operands[0].Type)
		}
		f.Line("{")
		for _, o := range s.Operands {
			switch {
			case o.Name != s.Forwarded:
				e.declare(o)
			case i == 0:
				f.Line("%s := %s", o.Name, reinterpret("last"+register(o.Type), registerTypes[register(o.Type)], o.Type))
			default:
				f.Line("%s := %s", o.Name, reinterpret(fmt.Sprint("result", i-1), run[i-1].Operands[0].Type, o.Type))
			}
		}
		if !watched && !s.Slow && needsFixedRegister.MatchString(s.Body) {
			f.Line("lastInteger = 0")
		}
		e.body()
		if forwards {
			f.Line("%s = d", result)
		}
		if i == len(run)-1 && !watched && !s.Slow && len(s.Operands) > 0 && s.Operands[0].Kind == "Result" {
			as := s.Operands[0].Type
			f.Line("last%s = %s", register(as), reinterpret("d", as, registerTypes[register(as)]))
		}
		f.Line("}")
		at += s.Words()
	}
	if last := run[len(run)-1]; !last.Ends && !last.Leaves {
		f.Line("pc = %s", address(at))
	}
}

// Shifts and divisions need particular amd64 registers. Unless lastInteger is dead in them, Go saves
// it to the stack at every dispatch.
var needsFixedRegister = regexp.MustCompile(`<<|>>|Rotate| [/%] b`)

var registerTypes = map[string]string{"Integer": "uint64", "Single": "float32", "Double": "float64"}

// reinterpret converts a value as a store to a register and a load from it would.
func reinterpret(value, from, to string) string {
	switch {
	case from == to:
		return value
	case strings.HasPrefix(from, "float"):
		return reinterpret(fmt.Sprintf("math.Float%sbits(%s)", from[5:], value), "uint"+from[5:], to)
	case strings.HasPrefix(to, "float"):
		return fmt.Sprintf("math.Float%sfrombits(%s)", to[5:], reinterpret(value, from, "uint"+to[5:]))
	}
	return to + "(" + value + ")"
}

// emitter writes one step, whose instruction begins at word at of the handler's.
type emitter struct {
	*codegen.File
	optable.Step
	at      int
	watched bool
}

func address(word int) string { return fmt.Sprintf("unsafe.Add(pc, %d)", 4*word) }

func load(as string, word int) string { return fmt.Sprintf("*(*%s)(%s)", as, address(word)) }

func (e emitter) word(operand string) int { return e.at + operandWord(e.Op, operand) }

func (e emitter) register(o optable.Operand, as string) string {
	return fmt.Sprintf("(*%s)(unsafe.Add(fp, %s))", as, load("uint32", e.word(o.Name)))
}

func (e emitter) declare(o optable.Operand) {
	switch word := e.word(o.Name); o.Kind {
	case "Jump":
	case "Result":
		e.Line("var d %s", o.Type)
	case "Reg":
		e.Line("%s := *%s", o.Name, e.register(o, o.Type))
	case "WideReg", "WideResult":
		e.Line("%s := %s", o.Name, e.register(o, o.Type))
	case "Imm":
		e.Line("%s := %s(%s)", o.Name, o.Type, load("int32", word))
	case "Offset":
		e.Line("%s := %s", o.Name, load("int32", word))
	case "Imm64":
		e.Line("%s := %s", o.Name, load("uint64", word))
	default:
		e.Line("%s := %s", o.Name, load("uint32", word))
	}
}

var macro = regexp.MustCompile(`(TRAP|JUMP|EXIT)\((\w+)\)|HERE|NEXT`)

func (e emitter) body() {
	var lines []string
	for line := range strings.SplitSeq(e.Body, "\n") {
		if strings.Contains(line, "MEMORY") {
			// Linking adds the access's size to its offset and takes the null guard from it, so one test does for both ends.
			lines = append(lines, "past := uint64(a) + uint64(int64(end))")
			if e.watched { // first, so that a memory checker can describe a null pointer
				lines = append(lines, e.shadowTest())
			}
			lines = append(lines, fmt.Sprintf("if past > size { pc = %s; goto outOfBounds }", address(e.at)))
			line = strings.ReplaceAll(line, "MEMORY", fmt.Sprintf("unsafe.Add(mem, past-%d)", e.Size))
		}
		lines = append(lines, macro.ReplaceAllStringFunc(line, e.expand))
	}
	e.Line("%s", strings.Join(lines, "\n"))
	if len(e.Operands) == 0 || e.Operands[0].Kind != "Result" {
		return
	}
	// Every result fills its slot: a wide load after a narrow store would stall.
	if d := e.Operands[0]; d.Type == "float64" {
		e.Line("*%s = d", e.register(d, d.Type))
	} else {
		e.Line("*%s = %s", e.register(d, "uint64"), reinterpret("d", d.Type, "uint64"))
	}
}

func (e emitter) shadowTest() string {
	write, flags, bytes := !strings.HasSuffix(e.Operands[0].Kind, "Result"), "FlagReads", min(e.Size, 8)
	if write {
		flags = "FlagWrites"
	}
	word := func(back int) string { return fmt.Sprintf("*(*uint%d)(unsafe.Add(m.shadow, at-%d))", 8*bytes, back) }
	words := word(bytes)
	if e.Size > bytes {
		words += " | " + word(e.Size)
	}
	return fmt.Sprintf(`if at := past + guard; at <= size+guard && (%s)&(%s*0x%s) != 0 {
		if m.allowed != uintptr(%s) { pc, m.Access = %[4]s, Access{uint32(at-%d), %[5]d, %t}; goto flagged }
		m.allowed = 0 }`, words, flags, strings.Repeat("01", bytes), address(e.at), e.Size, write)
}

func (e emitter) expand(text string) string {
	here, next := address(e.at), address(e.at+e.Words())
	switch m := macro.FindStringSubmatch(text); {
	case text == "HERE":
		return here
	case text == "NEXT":
		return next
	case m[1] == "TRAP":
		return fmt.Sprintf("pc, m.event, m.trap = %s, Trapped, Err%s; goto save", here, m[2])
	case m[1] == "EXIT":
		return fmt.Sprintf("pc, m.event = %s, %s; goto save", next, m[2])
	default:
		word := e.word(m[2])
		return fmt.Sprintf("budget -= int64(%s); pc = unsafe.Add(pc, int(%s)*4+%d); if budget < 0 { goto expired }; continue",
			load("int32", word+1), load("int32", word), 4*e.at)
	}
}
