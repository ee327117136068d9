package toolchain

import (
	"bytes"
	"os"
	"regexp"
	"slices"

	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/wasm"
)

// SmallPrintfFlag asks for a module that is quick to download. libc's printf is most of a small program,
// so it is left out if runtime/integer_printf.c can print every format.
const SmallPrintfFlag = "--small-printf"

// integerFormat matches what that file can print.
var integerFormat = regexp.MustCompile(`^([^%]|%%|%-?\d{0,4}(\.\d{0,4})?s|%-?\d{0,4}c|%[-0]*\d{0,4}(\.\d{0,4})?(l|ll|z)?[diuxX])*$`)

// withSmallPrintf links again with the small vfprintf, if the module can do with that.
func (b *builder) withSmallPrintf(module []byte, link func(objects ...string) ([]byte, error)) ([]byte, error) {
	if !canUseSmallPrintf(module) {
		return module, nil
	}
	key := cache.KeyOf("printf", cache.Build(), b.c.Stamp, digestOf("runtime", func(name string) bool { return name == smallPrintf }))
	object, cached := b.cache.Get(key)
	if !cached {
		path, err := b.compileEmbedded(smallPrintf)
		if err != nil {
			return nil, err
		}
		if object, err = os.ReadFile(path); err != nil {
			return nil, err
		}
		b.cache.Put(key, object)
	}
	path, err := b.scratchFile(smallPrintf+".o", object)
	if err != nil {
		return nil, err
	}
	return link(path)
}

// canUseSmallPrintf is false of a module that cannot be parsed yet: one with exceptions has still
// to be lowered, and one with threads is valid only after addChecks.
func canUseSmallPrintf(module []byte) bool {
	m, err := wasm.Parse(module)
	return err == nil && !StartsThreads(module) && printsOnlyIntegers(m)
}

const smallPrintf = "integer_printf.c"

// formatParameter is a parameter that a function passes on to vfprintf as the format.
type formatParameter struct{ fn, index uint32 }

// printsOnlyIntegers follows vfprintf's format back through its callers, and requires a constant at every end.
func printsOnlyIntegers(m *wasm.Module) bool {
	named := func(name string) int {
		return slices.IndexFunc(m.Funcs, func(f wasm.Func) bool { return f.Name == name })
	}
	// A write that can wait would put functions on the stack that a list from a trace does not name.
	if named("vfprintf") < 0 || named("printf_core") < 0 || named("__emterp_write_waiting") >= 0 {
		return false
	}
	parameters := []formatParameter{{uint32(named("vfprintf")), 1}}
	for next := 0; next < len(parameters); next++ {
		callee := parameters[next]
		if m.Referable(callee.fn) {
			return false
		}
		for fn := range uint32(len(m.Funcs)) {
			if !slices.Contains(m.Funcs[fn].Facts.Calls, callee.fn) {
				continue
			}
			for _, source := range argumentSources(m, fn, callee) {
				passed := formatParameter{fn, source.Index}
				switch {
				case source.Op == wasm.OpI32Const && isIntegerFormat(m, source.Lo):
				case source.Op != wasm.OpLocalGet || !isUnchangedParameter(m, passed):
					return false
				case !slices.Contains(parameters, passed):
					parameters = append(parameters, passed)
				}
			}
		}
	}
	return true
}

// argumentSources gives the instruction that made an argument, for each call in function fn. Where that is not plain, it is unreachable.
func argumentSources(m *wasm.Module, fn uint32, callee formatParameter) (sources []wasm.Instr) {
	makers := map[int]wasm.Instr{} // by height
	var last wasm.Instr
	for w := m.Walk(fn); w.Next(); last = w.Instr {
		switch {
		case last.Op.Is(wasm.Control):
			clear(makers)
		case last.Op == wasm.OpI32Const || last.Op == wasm.OpLocalGet:
			makers[len(w.Stack)-1] = last
		default:
			delete(makers, len(w.Stack)-1)
		}
		if (w.Op == wasm.OpCall || w.Op == wasm.OpReturnCall) && w.Index == callee.fn && w.Reachable() {
			sources = append(sources, makers[len(w.Beneath())+int(callee.index)])
		}
	}
	return sources
}

func isUnchangedParameter(m *wasm.Module, p formatParameter) bool {
	for w := m.Walk(p.fn); w.Next(); {
		if (w.Op == wasm.OpLocalSet || w.Op == wasm.OpLocalTee) && w.Index == p.index {
			return false
		}
	}
	return int(p.index) < len(m.FuncType(p.fn).Params)
}

// isIntegerFormat looks only in the first segment, where the linker puts what cannot be written.
func isIntegerFormat(m *wasm.Module, address uint64) bool {
	if len(m.Datas) < 2 || address-m.Datas[0].Offset.Lo >= uint64(len(m.Datas[0].Bytes)) {
		return false
	}
	format, _, ended := bytes.Cut(m.Datas[0].Bytes[address-m.Datas[0].Offset.Lo:], []byte{0})
	return ended && integerFormat.Match(format)
}
