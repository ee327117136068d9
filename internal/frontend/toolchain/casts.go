package toolchain

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
)

// castsSection says how an object's source lets a function be called through a pointer of another type. Machine code does
// not show that. It is text, so that the linker can join those of all objects. A line is one of:
//
//	cast PARAMS RESULTS PARAMS RESULTS   a pointer of the first shape becomes one of the second
//	loose NAME                           this function has no prototype, so a pointer with any parameters can hold it
//	any NAME                             this function is cast to a type that is not known
const castsSection = "emterp.casts"

// anyCastsFlag is for the casts that the compiler does not report, such as those through void *.
const anyCastsFlag = "-sEMULATE_FUNCTION_POINTER_CASTS"

// callShape is how many parameters and results a signature has. That much can be read from the text of a C type.
type callShape struct{ params, results int }

const anyCount = -1

var anyShape = callShape{anyCount, anyCount}

func shapeOf(t wasm.FuncType) callShape { return callShape{len(t.Params), len(t.Results)} }

func (s callShape) overlaps(other callShape) bool {
	agree := func(a, b int) bool { return a == b || a == anyCount || b == anyCount }
	return agree(s.params, other.params) && agree(s.results, other.results)
}

type cast struct{ from, to callShape }

const castFormat = "cast %d %d %d %d\n"

func (c cast) String() string {
	return fmt.Sprintf(castFormat, c.from.params, c.from.results, c.to.params, c.to.results)
}

// castNotes is what castsSection says.
type castNotes struct {
	casts          []cast
	loose, unknown map[string]bool
}

func parseCastNotes(text []byte) castNotes {
	n := castNotes{loose: map[string]bool{}, unknown: map[string]bool{}}
	for line := range strings.Lines(string(text)) {
		var c cast
		switch kind, name, _ := strings.Cut(strings.TrimSpace(line), " "); kind {
		case "loose":
			n.loose[name] = true
		case "any":
			n.unknown[name] = true
		default:
			_, err := fmt.Sscanf(line, castFormat, &c.from.params, &c.from.results, &c.to.params, &c.to.results)
			if err == nil && !slices.Contains(n.casts, c) {
				n.casts = append(n.casts, c)
			}
		}
	}
	return n
}

var (
	// castWarnings make clang list just the casts and the missing prototypes, one on a line.
	castWarnings = []string{
		"-fsyntax-only", "-Wno-everything", "-Wcast-function-type", "-Wno-cast-function-type-strict", "-Wstrict-prototypes",
		"-Wincompatible-function-pointer-types", "-Wno-error=incompatible-function-pointer-types",
		"-fno-caret-diagnostics", "-fno-color-diagnostics", "-fmessage-length=0", "-Xclang", "-fno-diagnostics-use-presumed-location",
	}
	// affectsWarnings are the user's flags that would change that list.
	affectsWarnings = patterns{"-w", "--no-warnings", "-W[^p]*", "-Wp[^,]*", "-pedantic*", "-f*diagnostics-*", "-fno-show-*", "-save-temps*"}

	warningLine = regexp.MustCompile(`(?m)^(.*):(\d+):(\d+): warning: (.*) \[-W([\w-]+)\]\r?$`)
	quotedType  = regexp.MustCompile(`'([^']*)'(?: \(aka '([^']*)'\))?`)
	// clang never warns of a cast to or from void (*)(void), so those are found in the text.
	castOperand = regexp.MustCompile(`\)[\s(&]*([A-Za-z_$][\w$]*)\s*[,;:}\])]`)
	castToPlain = regexp.MustCompile(`\(\s*void\s*\(\s*\*\s*\)\s*\(\s*void\s*\)\s*\)\s*&?[A-Za-z_]`)
	lastWord    = regexp.MustCompile(`([\w$]+)\s*$`)
)

// findCasts returns castsSection for an object. It asks the compiler only if the object uses function pointers.
func (b *builder) findCasts(o *objectFile, source item, flags []string, text []byte) string {
	if len(o.Tables) == 0 || text == nil {
		return ""
	}
	ask := func(question ...string) string {
		cmd, _, err := b.compiler(false, slices.DeleteFunc(slices.Clone(flags), affectsWarnings.match), question, []string{"-x", source.language, b.spelling(source.path)})
		if err != nil {
			return ""
		}
		cmd.Stdin = bytes.NewReader(text)
		answer, _ := cmd.CombinedOutput() // the source has just compiled
		return string(answer)
	}
	var lines []string
	if castToPlain.Match(text) {
		lines = append(lines, cast{anyShape, callShape{}}.String())
	}
	taken, plain := map[string]bool{}, map[string]bool{}
	for _, f := range o.functions() {
		if taken[f.name] = f.taken; f.taken && f.signature.Equal(wasm.FuncType{}) {
			plain[f.name] = true
		}
	}
	if len(plain) > 0 {
		for _, operand := range castOperand.FindAllStringSubmatch(ask("-E", "-P", "-w"), -1) {
			if plain[operand[1]] {
				lines = append(lines, "any "+operand[1]+"\n")
			}
		}
	}
	files := sourceLines{"<stdin>": strings.Split(string(text), "\n")}
	for _, warning := range warningLine.FindAllStringSubmatch(ask(castWarnings...), -1) {
		if warning[5] != "strict-prototypes" {
			if c, found := castIn(warning[4]); found {
				lines = append(lines, c.String())
			}
			continue
		}
		// The place is that of the parenthesis after what is declared.
		before := files.before(warning[1], warning[2], warning[3])
		if strings.HasSuffix(strings.TrimSpace(before), ")") || strings.Contains(before, "typedef") {
			shape := shapeOfDeclaration(before)
			lines = append(lines, cast{shape, shape}.String())
		} else if name := lastWord.FindStringSubmatch(before); name != nil && taken[name[1]] {
			lines = append(lines, "loose "+name[1]+"\n")
		} else if name != nil {
			for _, word := range wordsPassedTo(name[1], text) {
				if taken[word] { // with no prototype to convert to, the compiler sees no cast
					lines = append(lines, "any "+word+"\n")
				}
			}
		}
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "")
}

var identifier = regexp.MustCompile(`[A-Za-z_$][\w$]*`)

// wordsPassedTo returns the identifiers from each call of a function to the end of its statement.
func wordsPassedTo(function string, text []byte) (words []string) {
	if !bytes.Contains(text, []byte(function)) {
		return nil
	}
	for _, call := range regexp.MustCompile(`\b`+regexp.QuoteMeta(function)+`\s*\(([^;{]*)`).FindAllSubmatch(text, -1) {
		words = append(words, identifier.FindAllString(string(call[1]), -1)...)
	}
	return words
}

// declaredResult matches the start of a pointer's declaration whose result is plain to see.
var declaredResult = regexp.MustCompile(`(\bvoid|\bint|\blong|\bchar|\bdouble|\*)\s*\(\s*\*[^()]*\)\s*$`)

// shapeOfDeclaration reads the text before the empty parameter list of a pointer. The compiler reports any cast of its result.
func shapeOfDeclaration(before string) callShape {
	switch result := declaredResult.FindStringSubmatch(before); {
	case result == nil:
		return anyShape
	case result[1] == "void":
		return callShape{anyCount, 0}
	}
	return callShape{anyCount, 1}
}

// sourceLines holds the lines of files, by path.
type sourceLines map[string][]string

// before returns the text that precedes a column of a line.
func (s sourceLines) before(path, line, column string) string {
	if _, known := s[path]; !known {
		text, _ := os.ReadFile(path) // the compiler has just read it
		s[path] = strings.Split(string(text), "\n")
	}
	y, _ := strconv.Atoi(line)
	x, _ := strconv.Atoi(column)
	if y < 1 || y > len(s[path]) || x < 1 || x > len(s[path][y-1]) {
		return ""
	}
	return s[path][y-1][:x-1]
}

// castIn reads a warning that names two types.
func castIn(message string) (c cast, found bool) {
	types := quotedType.FindAllStringSubmatch(message, -1)
	if len(types) != 2 {
		return c, false
	}
	shape := func(quoted []string) callShape {
		if quoted[2] != "" {
			return shapeOfCType(quoted[2])
		}
		return shapeOfCType(quoted[1])
	}
	c = cast{shape(types[0]), shape(types[1])}
	if strings.Contains(message, " assigning to '") || strings.Contains(message, " initializing '") {
		c.from, c.to = c.to, c.from
	}
	return c, true
}

var (
	// parameterList finds the first parenthesis that is not around a pointer or a type's description.
	parameterList = regexp.MustCompile(`\((?:\*|unnamed |anonymous )?`)
	voidResult    = regexp.MustCompile(`^void (\(\*[a-z ]*\))?$`)
	// hiddenValues matches the types that may travel in more values than they seem to.
	hiddenValues = regexp.MustCompile(`^(const )?(struct|union) [^*]*\(\*[a-z ]*\)\(|^(const )?(struct|union) \w+ \(|long double|_Complex|__int128`)
)

// shapeOfCType reads a function's type, or that of a pointer to one, as clang prints it.
func shapeOfCType(text string) callShape {
	parentheses := parameterList.FindAllStringIndex(text, -1)
	list := slices.IndexFunc(parentheses, func(span []int) bool { return span[1]-span[0] == 1 })
	if list < 0 || hiddenValues.MatchString(text) {
		return anyShape
	}
	result, params := text[:parentheses[list][0]], text[parentheses[list][1]:]
	shape := callShape{params: 1, results: 1}
	if voidResult.MatchString(result) {
		shape.results = 0
	}
	switch {
	case strings.HasPrefix(params, ")"):
		shape.params = anyCount
	case strings.HasPrefix(params, "void)"):
		shape.params = 0
	}
	// "..." is one parameter, a pointer to the rest.
	for i, depth := 0, 0; i < len(params) && depth >= 0; i++ {
		switch {
		case params[i] == '(':
			depth++
		case params[i] == ')':
			depth--
		case params[i] == ',' && depth == 0:
			shape.params++
		}
	}
	return shape
}
