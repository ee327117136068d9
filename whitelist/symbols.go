package whitelist

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/wasmtype"
)

// symbols indexes a module's defined functions by name.
type symbols struct {
	m *wasm.Module
	// exact holds the functions of each name, and family those of each name without the compiler's suffixes.
	exact, family map[string][]uint32
	aliases       *aliases // built at the first entry that needs them
}

func newSymbols(m *wasm.Module) *symbols {
	s := &symbols{m: m, exact: map[string][]uint32{}, family: map[string][]uint32{}}
	for fn := uint32(m.ImportedFuncs()); int(fn) < len(m.Funcs); fn++ {
		if name := m.Funcs[fn].Name; name != "" {
			s.exact[name] = append(s.exact[name], fn)
			stem := withoutSuffix(name)
			s.family[stem] = append(s.family[stem], fn)
		}
	}
	return s
}

// Names returns the defined functions among fns in list syntax, sorted. Each name selects just its
// function, except that "main" brings the start-up frames above it.
func Names(module wasmtype.Module, fns []uint32) []string {
	m := wasm.Of(module)
	s := newSymbols(m)
	var names []string
	for _, fn := range fns {
		if m.Funcs[fn].Import == nil {
			names = append(names, s.name(fn))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// name returns the entry that selects just fn, or an import's module.name.
func (s *symbols) name(fn uint32) string {
	name := s.m.Funcs[fn].Name
	if from := s.m.Funcs[fn].Import; from != nil {
		return quote(from.String())
	}
	if name != "" {
		ordinal, _ := slices.BinarySearch(s.exact[name], fn)
		for _, candidate := range []string{name, name + "@" + strconv.Itoa(ordinal+1)} {
			if fns := s.literal(candidate); len(fns) == 1 && fns[0] == fn {
				return quote(candidate)
			}
		}
	}
	return fmt.Sprintf("func[%d]", fn)
}

// literal resolves emterp's own syntax: func[INDEX], a name, or NAME@N for the Nth function of that name.
func (s *symbols) literal(text string) []uint32 {
	if digits, ok := strings.CutPrefix(text, "func["); ok && strings.HasSuffix(digits, "]") {
		if fn, err := strconv.ParseUint(digits[:len(digits)-1], 10, 32); err == nil {
			if fn < uint64(len(s.m.Funcs)) && s.m.Funcs[fn].Import == nil {
				return []uint32{uint32(fn)}
			}
			return nil
		}
	}
	if fns := s.family[text]; fns != nil {
		return fns
	}
	if fns := s.exact[text]; fns != nil {
		return fns
	}
	if at := strings.LastIndexByte(text, '@'); at > 0 {
		fns := s.exact[text[:at]]
		if n, err := strconv.Atoi(text[at+1:]); err == nil && n >= 1 && n <= len(fns) {
			return fns[n-1 : n]
		}
	}
	return nil
}

// suffix matches what link-time optimisation and cloning add to a name, bare or as demanglers print it.
var suffix = func() *regexp.Regexp {
	const bare = `(\.(llvm\.|__uniq\.|lto_priv\.|specialized\.|cold\.)?\d+)+`
	return regexp.MustCompile(`(` + bare + `| \(` + bare + `\)| \[clone ` + bare + `\])+$`)
}()

func withoutSuffix(name string) string {
	if end := strings.TrimRight(name, ")]"); end == "" || end[len(end)-1] < '0' || end[len(end)-1] > '9' || !strings.Contains(end, ".") {
		return name
	}
	if at := suffix.FindStringIndex(name); at != nil && at[0] > 0 {
		return name[:at[0]]
	}
	return name
}

// mainNames are what linkers and C libraries call main and its wrappers.
var mainNames = []string{"main", "__main_argc_argv", "__original_main", "__main_void"}

// commandSuffix marks the linker's wrapper that runs constructors around an export.
const commandSuffix = ".command_export"

// mains returns the functions that the entry "main" stands for, and the start-up frames above them.
func (s *symbols) mains() (own, startup []uint32) {
	var candidates []uint32
	for _, name := range mainNames {
		candidates = append(candidates, s.exact[name]...)
		if fn, ok := s.m.Export(name, wasm.ExternFunc); ok && s.m.Funcs[fn].Import == nil && s.m.Funcs[fn].Name == "" {
			candidates = append(candidates, fn)
		}
		startup = append(startup, s.exact[name+commandSuffix]...)
	}
	if len(candidates) == 0 {
		return nil, nil
	}
	for _, fn := range candidates {
		wraps := slices.ContainsFunc(s.m.Funcs[fn].Facts.Calls, func(callee uint32) bool {
			return callee != fn && slices.Contains(candidates, callee)
		})
		if wraps && s.m.Funcs[fn].Name != "main" {
			startup = append(startup, fn)
		} else {
			own = append(own, fn)
		}
	}
	if len(own) == 0 { // main calls its own wrapper
		own = candidates
	}
	if fn, ok := s.m.Export("_start", wasm.ExternFunc); ok && s.m.Funcs[fn].Import == nil {
		startup = append(startup, fn)
	}
	return own, slices.Concat(startup, s.exact["_start"], s.exact["__libc_start_main"])
}
