package browser

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The JavaScript of EM_ASM and EM_JS comes as the names of imports: see emscripten/em_asm.h and em_js.h.
const (
	syncScripts  = "emterp.js"
	asyncScripts = "emterp.async_js"
	// scriptRunner has the import behind emscripten_run_script.
	scriptRunner = "emterp.eval"
)

// scriptOf returns an import's kind, which may be one of those above, and its code. EM_JS has the kind at the start of the name.
func scriptOf(module, name string) (kind, code string) {
	if kind, code, found := strings.Cut(name, " "); found && module == "env" {
		return kind, code
	}
	return module, name
}

func isScriptOf(kind, module, name string) bool {
	found, _ := scriptOf(module, name)
	return found == kind
}

func isScript(in moduleImport) bool {
	kind, _ := scriptOf(in.Module, in.Name)
	return kind == syncScripts || kind == asyncScripts || kind == scriptRunner
}

// scripts collects a program's own JavaScript. It is compiled with the rest, so it needs no eval.
type scripts struct {
	m         *module
	functions []string
	names     []string
}

func newScripts(m *module) *scripts { return &scripts{m: m} }

// add returns an expression for the import's provider, or nothing if it is not a script.
func (s *scripts) add(in moduleImport) string {
	kind, code := scriptOf(in.Module, in.Name)
	if kind != syncScripts && kind != asyncScripts {
		return ""
	}
	adapter, prefix := "inline", ""
	if kind == asyncScripts {
		adapter, prefix = "inlineAsync", "async "
	}
	// EM_ASM's is "TYPE:CODE", and EM_JS's "NAME(PARAMETERS):BODY".
	head, body, _ := strings.Cut(code, ":")
	name, _, isNamed := strings.Cut(head, "(")
	var parameters string
	if isNamed {
		parameters, body, _ = strings.Cut(code[len(name)+1:], "):")
		parameters = parameterNames(parameters)
	} else {
		adapter, name, parameters, body = "inlineCode", "$code"+strconv.Itoa(len(s.names)), numberedParameters(body), unwrap(body)
	}
	s.functions = append(s.functions, fmt.Sprintf("%sfunction %s(%s) { %s\n}", prefix, name, parameters, body))
	s.names = append(s.names, name)
	return fmt.Sprintf("%s(scripts, %d)", adapter, len(s.names)-1)
}

// parameterNames takes the names from a C parameter list.
func parameterNames(list string) string {
	// A pointer to a function has its name in brackets, and its own parameters after them.
	list = regexp.MustCompile(`\(\s*\*\s*(\w+)\s*\)\s*\([^()]*\)`).ReplaceAllString(list, " $1")
	var names []string
	for _, match := range regexp.MustCompile(`(\w+)\s*(\[[^\]]*\]\s*)*(,|$)`).FindAllStringSubmatch(list, -1) {
		if match[1] != "void" {
			names = append(names, match[1])
		}
	}
	return strings.Join(names, ", ")
}

// numberedParameters lists $0 and so on, as far as the code uses them.
func numberedParameters(code string) string {
	var names []string
	for _, match := range regexp.MustCompile(`\$(\d\d?)\b`).FindAllStringSubmatch(code, -1) {
		for number, _ := strconv.Atoi(match[1]); len(names) <= number; {
			names = append(names, "$"+strconv.Itoa(len(names)))
		}
	}
	return strings.Join(names, ", ")
}

var stringLiteral = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'`)

// unwrap takes off the quotes and brackets in which EM_ASM's code may hide its commas from the preprocessor.
func unwrap(code string) string {
	code = strings.TrimSpace(code)
	switch {
	case strings.HasPrefix(code, `"`) && stringLiteral.FindString(code) == code:
		return unwrap(strings.ReplaceAll(code[1:len(code)-1], `\"`, `"`))
	case isBracketed(code, '(', ')'), isBracketed(code, '{', '}'):
		return unwrap(code[1 : len(code)-1])
	}
	return code
}

// isBracketed reports whether code begins with a bracket that closes only at its end.
func isBracketed(code string, opening, closing rune) bool {
	bare, depth := stringLiteral.ReplaceAllString(code, `""`), 0
	for i, c := range bare {
		switch c {
		case opening:
			depth++
		case closing:
			depth--
		}
		if depth <= 0 {
			return i > 0 && i == len(bare)-1
		}
	}
	return false
}

// source gives the functions the names that Emscripten's scripts expect: see runtime/inline.js.
func (s *scripts) source() string {
	if len(s.names) == 0 {
		return ""
	}
	all := strings.Join(s.functions, "\n")
	var exports []string
	for _, e := range s.m.exports {
		if regexp.MustCompile(`^\w+$`).MatchString(e.name) && !slices.Contains(s.names, "_"+e.name) {
			exports = append(exports, "_"+e.name)
		}
	}
	return fmt.Sprintf(`import { inline, inlineAsync, inlineCode } from "./inline.js";
function scripts(Module) {
  const { %s } = Module;
  {
%s
    return [%s];
  }
}`, strings.Join(slices.Concat(helpers, exports), ", "), all, strings.Join(s.names, ", "))
}

// The names that runtime/inline.js puts in Module.
var (
	helpers = strings.Fields("UTF8ToString stringToUTF8 lengthBytesUTF8 stringToNewUTF8 allocateUTF8 getValue setValue out err ccall cwrap")
	views   = strings.Fields("HEAP8 HEAPU8 HEAP16 HEAPU16 HEAP32 HEAPU32 HEAP64 HEAPU64 HEAPF32 HEAPF64")
)

// defineViews makes the bundler look up a view of the memory at each use, since the memory may have grown.
func defineViews(values map[string]string) {
	for _, view := range views {
		values[view] = "Module." + view
	}
}
