package model

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// DWARF names the parameters of definitions only, and shows those that are declared as arrays as pointers. The source tells the rest.

// written is a parameter as its source has it.
type written struct {
	name    string
	isArray bool
	count   uint32 // of an array, if it is given as a number
}

const (
	maxSourceSize     = 64 << 20
	maxPrototypeLines = 50
)

var (
	commentPattern = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*`)
	// A parameter's name is in the brackets of a function pointer, or else it ends a declarator that has a type before it.
	pointerName    = regexp.MustCompile(`^[^(<]*\(\s*[*&]\s*(\w+)\s*\)`)
	lastName       = regexp.MustCompile(`(\w+|>)[\s*&]+([A-Za-z_]\w*)\s*(?:\[[^\]]*\]\s*)*$`)
	firstDimension = regexp.MustCompile(`^[^(\[]*\[\s*(?:static\s+)?([^\]]*?)\s*\]`)
	typeWords      = strings.Fields("bool char const double float int long restrict short signed unsigned void volatile")
	typeOpeners    = strings.Fields("class enum struct union")
)

// inSource returns the parameters of the prototype that follows an entry's name. Unless there are count of them, they are blank.
func (r *reader) inSource(declared entry, count int) []written {
	path, line := declared.Source()
	lines, isRead := r.sources[path]
	if !isRead {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= maxSourceSize {
			text, _ := os.ReadFile(path) // without it, parameters go by their numbers
			lines = strings.Split(string(text), "\n")
		}
		r.sources[path] = lines
	}
	if line >= 1 && line <= len(lines) && count > 0 {
		if found := readPrototype(strings.Join(lines[line-1:min(line-1+maxPrototypeLines, len(lines))], "\n"), declared.Name()); len(found) == count {
			return found
		}
	}
	return make([]written, count)
}

func readPrototype(text, function string) (params []written) {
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
			if params, start = append(params, readParameter(text[start:i])), i+1; c == ')' {
				return params
			}
		}
	}
	return nil
}

func readParameter(declaration string) written {
	declaration, _, _ = strings.Cut(strings.TrimSpace(declaration), "=")
	p := written{name: parameterName(declaration)}
	if found := firstDimension.FindStringSubmatch(declaration); found != nil {
		count, err := strconv.ParseUint(found[1], 0, 28)
		if p.isArray = true; err == nil {
			p.count = uint32(count)
		}
	}
	return p
}

func parameterName(declaration string) string {
	if found := pointerName.FindStringSubmatch(declaration); found != nil {
		return found[1]
	}
	found := lastName.FindStringSubmatch(declaration)
	if found == nil || slices.Contains(typeWords, found[2]) || slices.Contains(typeOpeners, found[1]) || found[1] == "const" && found[0] == declaration {
		return ""
	}
	return found[2]
}
