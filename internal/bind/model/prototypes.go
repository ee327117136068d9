package model

import (
	"os"
	"regexp"
	"slices"
	"strings"
)

// DWARF names the parameters of definitions only. Those of imports and of function pointers are read from the source.

const (
	maxSourceSize     = 64 << 20
	maxPrototypeLines = 50
)

var (
	commentPattern = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*`)
	// A parameter's name is in the brackets of a function pointer, or else it ends a declarator that has a type before it.
	pointerName = regexp.MustCompile(`^[^(<]*\(\s*[*&]\s*(\w+)\s*\)`)
	lastName    = regexp.MustCompile(`(\w+|>)[\s*&]+([A-Za-z_]\w*)\s*(?:\[[^\]]*\]\s*)*$`)
	typeWords   = strings.Fields("bool char const double float int long restrict short signed unsigned void volatile")
	typeOpeners = strings.Fields("class enum struct union")
)

// namesInSource returns the names in the prototype that follows an entry's name. It returns nil unless there are count of them.
func (r *reader) namesInSource(declared entry, count int) []string {
	path, line := declared.Source()
	lines, isRead := r.sources[path]
	if !isRead {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= maxSourceSize {
			text, _ := os.ReadFile(path) // without it, parameters go by their numbers
			lines = strings.Split(string(text), "\n")
		}
		r.sources[path] = lines
	}
	if line < 1 || line > len(lines) || count == 0 {
		return nil
	}
	names := prototypeNames(strings.Join(lines[line-1:min(line-1+maxPrototypeLines, len(lines))], "\n"), declared.Name())
	if len(names) != count {
		return nil
	}
	return names
}

func prototypeNames(text, function string) (names []string) {
	text = commentPattern.ReplaceAllString(text, " ")
	opening, err := regexp.Compile(`\b` + regexp.QuoteMeta(function) + `\s*\)?\s*\(`)
	if err != nil {
		return nil
	}
	found := opening.FindStringIndex(text)
	if found == nil || strings.Contains(text[:found[0]], "\n") {
		return nil
	}
	depth, start := 0, found[1]
	for i := start; i < len(text); i++ {
		switch c := text[i]; {
		case strings.IndexByte("([<", c) >= 0:
			depth++
		case depth > 0 && strings.IndexByte(")]>", c) >= 0:
			depth--
		case depth == 0 && (c == ',' || c == ')'):
			if names, start = append(names, parameterName(text[start:i])), i+1; c == ')' {
				return names
			}
		}
	}
	return nil
}

func parameterName(declaration string) string {
	declaration, _, _ = strings.Cut(strings.TrimSpace(declaration), "=")
	if found := pointerName.FindStringSubmatch(declaration); found != nil {
		return found[1]
	}
	found := lastName.FindStringSubmatch(declaration)
	if found == nil || slices.Contains(typeWords, found[2]) || slices.Contains(typeOpeners, found[1]) || found[1] == "const" && found[0] == declaration {
		return ""
	}
	return found[2]
}
