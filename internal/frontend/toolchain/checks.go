package toolchain

import (
	"slices"
	"strconv"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
)

// withLines gives an unoptimised build line tables, so that its null pointers trap and name their line.
func withLines(flags []string) []string {
	if !isUnoptimised(flags) || hasDebugFlag(flags) {
		return flags
	}
	return append(slices.Clip(flags), "-gline-tables-only")
}

func hasDebugFlag(flags []string) (debug bool) {
	for _, flag := range flags {
		if (patterns{"-g", "-g[0-3]", "-ggdb*", "-gdwarf*", "-gline-*"}).match(flag) {
			debug = flag != "-g0"
		}
	}
	return debug
}

func isUnoptimised(flags []string) bool {
	for _, flag := range slices.Backward(flags) {
		if strings.HasPrefix(flag, "-O") {
			return flag == "-O0"
		}
	}
	return true
}

// withRoomForNullGuard enlarges the stack that the linker's arguments ask for, whose far end the guard takes.
func withRoomForNullGuard(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		flag, value, _ := strings.Cut(arg, "stack-size=")
		size, err := strconv.ParseUint(value, 0, 32)
		if err == nil && (flag == "" || flag == "-z") {
			args[i] = flag + "stack-size=" + strconv.FormatUint(size+wasm.PageSize, 10)
		}
	}
	return args
}

// addChecks makes a linked module trap where native code would crash. No instruction moves, so its
// debug information stays true.
func addChecks(module []byte, nullGuard, stackFirst bool) ([]byte, error) {
	m, err := wasm.Decode(module)
	if err != nil {
		return nil, err
	}
	checkFiberStacks(m)
	if err := placeLocals(m); err != nil {
		return nil, err
	}
	if module, err = withoutLayoutExports(m); err != nil {
		return nil, err
	}
	w := wasm.Writer(module)
	if stackFirst && len(m.Datas) == 0 {
		w.Custom(wasm.StackFirstSection, []byte{1}) // wazero refuses a last section that is empty
	}
	if nullGuard && leavesFirstPageFree(m) {
		w.Custom(wasm.NullGuardSection, []byte{1})
	}
	return w, nil
}

// leavesFirstPageFree is false only where the user's flags have moved the stack or the data.
func leavesFirstPageFree(m *wasm.Module) bool {
	isLow := func(c wasm.Const) bool { return c.Lo <= wasm.PageSize }
	return !slices.ContainsFunc(m.Datas, func(d wasm.Data) bool { return d.Mode == wasm.Active && isLow(d.Offset) }) &&
		!slices.ContainsFunc(m.Globals, func(g wasm.Global) bool { return g.Name == "__stack_pointer" && isLow(g.Init) })
}

// stackSetter is the runtime's function that moves the stack pointer, unless that would overflow a thread's or a fiber's stack.
const stackSetter = "__emterp_set_stack_pointer"

// checkFiberStacks turns each write of the stack pointer into a call of the setter, in the module's own
// bytes. The linker pads the index of either instruction to five bytes, so the two are of one length.
func checkFiberStacks(m *wasm.Module) {
	setter, found := exportedFunc(m, stackSetter)
	if !found {
		return
	}
	var in wasm.Instr
	var stackPointer uint32
	for r := (wasm.Reader{Data: m.Funcs[setter].Code}); r.More(); {
		r.Instr(&in)
		if in.Op == wasm.OpGlobalSet {
			stackPointer = in.Index
		}
	}
	for fn, f := range m.Funcs {
		for r := (wasm.Reader{Data: f.Code}); r.More() && r.Err == nil && uint32(fn) != setter; {
			start := r.Pos
			r.Instr(&in)
			if in.Op == wasm.OpGlobalSet && in.Index == stackPointer && r.Pos-start == 1+paddedSize {
				f.Code[start] = byte(wasm.OpCall)
				overwriteNumber(f.Code[start+1:r.Pos], setter)
			}
		}
	}
}
