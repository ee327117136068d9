package whitelist

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/emterp/emterp/internal/wasm"
)

// aliases holds the other spellings of a module's function names.
type aliases struct {
	readable []string            // by function
	loose    map[string][]uint32 // by looseKey
	bare     map[string][]uint32 // by looseKey without a parameter list, or without generic arguments
	other    map[string][]uint32 // Binaryen's names, and export names
}

func (s *symbols) spellings() *aliases {
	if s.aliases != nil {
		return s.aliases
	}
	a := &aliases{make([]string, len(s.m.Funcs)), map[string][]uint32{}, map[string][]uint32{}, map[string][]uint32{}}
	for i, binaryenName := range binaryenNames(s.m) {
		fn, f := uint32(i), &s.m.Funcs[i]
		if f.Import != nil {
			continue
		}
		if binaryenName != f.Name {
			a.other[binaryenName] = []uint32{fn}
		}
		if f.Name != "" {
			a.readable[fn] = readable(f.Name)
			key := looseKey(a.readable[fn])
			a.loose[key] = append(a.loose[key], fn)
			for _, shorter := range []string{withoutParameters(a.readable[fn]), withoutGenerics(a.readable[fn])} {
				if shorter != a.readable[fn] {
					bare := looseKey(shorter)
					a.bare[bare] = append(a.bare[bare], fn)
				}
			}
		}
	}
	for _, e := range s.m.Exports {
		if e.Kind == wasm.ExternFunc && s.m.Funcs[e.Index].Import == nil {
			a.other[e.Name] = []uint32{e.Index}
		}
	}
	s.aliases = a
	return a
}

// binaryenNames returns what wasm-opt calls each defined function. It numbers a repeated name by the
// count of names before it, and an unnamed function by its place among the defined ones.
func binaryenNames(m *wasm.Module) []string {
	names, used, imported := make([]string, len(m.Funcs)), map[string]bool{}, m.ImportedFuncs()
	for fn := range m.Funcs {
		name := m.Funcs[fn].Name
		if name == "" {
			names[fn] = strconv.Itoa(fn - imported)
			continue
		}
		for n := len(used); used[name]; n++ {
			name = m.Funcs[fn].Name + "_" + strconv.Itoa(n)
		}
		names[fn], used[name] = name, true
	}
	return names
}

var (
	binaryenEscape = regexp.MustCompile(`\\[0-9a-fA-F]{2}`)
	rustHash       = regexp.MustCompile(`::h[0-9a-f]{16}$`)
	rustCrateHash  = regexp.MustCompile(`\[[0-9a-f]{8,16}\]`)
	// rustEscapes are what remains of Rust's older mangling after a C++ demangler.
	rustEscapes = strings.NewReplacer("::_$", "::$", "..", "::")
	rustCodes   = strings.NewReplacer("$LT$", "<", "$GT$", ">", "$RF$", "&", "$BP$", "*", "$LP$", "(", "$RP$", ")", "$C$", ",")
	rustRune    = regexp.MustCompile(`\$u[0-9a-f]{2,6}\$`)
	rustClosure = regexp.MustCompile(`\{closure#\d+\}`)
	// standIns reads Asyncify's . # ? as space, & and comma. It ignores what demanglers differ on:
	// spaces, and the :: before Rust's generic arguments.
	standIns = strings.NewReplacer(" ", "", "\u00a0", "", ".", "", "#", "&", "?", ",", "::<", "<")
)

// maxMangled bounds, as a power of two, a name that is demangled and what it expands to.
const maxMangled = 14

// readable returns a name demangled, and without escapes, hashes and suffixes.
func readable(name string) string {
	if strings.Contains(name, `\`) {
		name = binaryenEscape.ReplaceAllStringFunc(name, func(escape string) string {
			b, _ := strconv.ParseUint(escape[1:], 16, 8)
			return string([]byte{byte(b)})
		})
	}
	if name = withoutSuffix(name); len(name) < 1<<maxMangled {
		name = demangle.Filter(name, demangle.LLVMStyle, demangle.MaxLength(maxMangled))
	}
	if tail := len(name) - len("::h0123456789abcdef"); tail > 0 && rustHash.MatchString(name[tail:]) {
		name = rustCodes.Replace(rustEscapes.Replace("::" + name[:tail]))[len("::"):]
	}
	if strings.Contains(name, "$u") { // the demangler decodes only ASCII
		name = rustRune.ReplaceAllStringFunc(name, func(escape string) string {
			r, _ := strconv.ParseInt(escape[2:len(escape)-1], 16, 32)
			return string(rune(r))
		})
	}
	name = strings.ReplaceAll(name, ") .> ", ") -> ") // the older mangling has a dot for a dash
	if strings.Contains(name, "]::") {
		name = rustCrateHash.ReplaceAllString(name, "")
	}
	return name
}

func looseKey(readableName string) string { return standIns.Replace(readableName) }

// withoutParameters cuts a C++ name before its parameter list.
func withoutParameters(name string) string {
	depth := 0
	for i := strings.LastIndexByte(name, ')'); i > 0; i-- {
		switch name[i] {
		case ')':
			depth++
		case '(':
			if depth--; depth == 0 {
				return name[:i]
			}
		}
	}
	return name
}

// withoutGenerics cuts a Rust name down to what its source says, which both manglings share:
// <app::Bag<u8>>::map::<f64>::{closure#0} becomes app::Bag::map::{{closure}}.
func withoutGenerics(name string) string {
	if !strings.ContainsAny(name, "<{") {
		return name
	}
	// A leading bracket holds a type, and perhaps its trait, and is no argument list.
	path, qualified := strings.CutPrefix(name, "<")
	var kept []byte
	depth := 0
	for i := range len(path) {
		switch c := path[i]; {
		case c == '<':
			if depth++; depth == 1 {
				kept = bytes.TrimSuffix(kept, []byte("::"))
			}
		case c == '>' && !strings.HasSuffix(path[:i], "-") && depth > 0:
			depth--
		case depth == 0:
			kept = append(kept, c)
		}
	}
	if depth > 0 {
		return name
	}
	path = rustClosure.ReplaceAllString(string(kept), "{{closure}}")
	if !qualified {
		return path
	} else if strings.Contains(path, " as ") {
		return "<" + path
	}
	return strings.Replace(path, ">::", "::", 1)
}

func isPattern(text string) bool { return strings.ContainsAny(text, "*?[") }

var characterClass = regexp.MustCompile(`^\[!?[^\]\[]+\]`)

// compilePattern takes *, ? and [...] as a shell does, along with Asyncify's stand-ins.
func compilePattern(pattern string) (*regexp.Regexp, error) {
	var expr strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; c {
		case '*':
			expr.WriteString(".*")
		case '?':
			expr.WriteString(".")
		case '.':
			expr.WriteString("[. ]")
		case '#':
			expr.WriteString("[#&]")
		case '[':
			class := characterClass.FindString(pattern[i:])
			if class == "" {
				expr.WriteString(`\[`)
				break
			}
			members, negated := strings.CutPrefix(class[1:len(class)-1], "!")
			if members = regexp.QuoteMeta(members); negated {
				members = "^" + members
			}
			// Brackets also stand for themselves, as in f[abi:v15].
			expr.WriteString("(?:" + regexp.QuoteMeta(class) + "|[" + members + "])")
			i += len(class) - 1
		default:
			expr.WriteString(regexp.QuoteMeta(pattern[i : i+1]))
		}
	}
	return regexp.Compile("(?s)^" + expr.String() + "$")
}

var mangledScopes = regexp.MustCompile(`^_Z(?:NK?|L)?(\d.*)\*$`)

// demanglePrefix turns a pattern such as _ZN4Game3run* into Game::run*, for modules with demangled names.
func demanglePrefix(pattern string) (string, bool) {
	parts := mangledScopes.FindStringSubmatch(pattern)
	if parts == nil {
		return "", false
	}
	name, err := demangle.ToString("_ZN" + strings.TrimSuffix(parts[1], "E") + "E")
	return name + "*", err == nil
}
