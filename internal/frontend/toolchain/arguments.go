package toolchain

import (
	"fmt"
	"os"
	"strings"

	"github.com/emterp/emterp/internal/sys/textfile"
)

// longForms are gcc's and clang's other names for the flags that emterp looks at.
var longForms = map[string]string{
	"--output": "-o", "--language": "-x", "--compile": "-c", "--preprocess": "-E", "--assemble": "-S", "--shared": "-shared",
	"--dependencies": "-M", "--user-dependencies": "-MM", "--write-dependencies": "-MD", "--write-user-dependencies": "-MMD",
	"--print-missing-file-dependencies": "-MG", "--include-directory": "-I", "--include-directory-after": "-idirafter",
	"--include": "-include", "--imacros": "-imacros", "--define-macro": "-D", "--undefine-macro": "-U",
	"--library-directory": "-L", "--for-linker": "-Xlinker", "--force-link": "-u", "--entry": "-e", "--static": "-static",
	"--verbose": "-v", "--trace-includes": "-H", "--save-temps": "-save-temps", "--pie": "-pie", "--prefix": "-B",
}

// shortForm returns an argument under its usual name, followed by its value if "=" gave it one.
func shortForm(arg string) []string {
	name, value, hasValue := strings.Cut(arg, "=")
	switch short, isLong := longForms[name]; {
	case name == "--std" && hasValue:
		return []string{arg[1:]}
	case isLong && !hasValue:
		return []string{short}
	case isLong && takesValue.match(short):
		return []string{short, value}
	}
	return []string{arg}
}

// maxResponseDepth ends a response file that names itself.
const maxResponseDepth = 16

func expandResponseFiles(args []string, depth int) (expanded []string, err error) {
	for _, arg := range args {
		file, ok := strings.CutPrefix(arg, "@")
		if !ok {
			expanded = append(expanded, arg)
			continue
		}
		if depth == maxResponseDepth {
			return nil, fmt.Errorf("%s: response files nest at most %d deep; does it name itself?", file, maxResponseDepth)
		}
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		inner, err := expandResponseFiles(responseWords(textfile.Decode(data)), depth+1)
		if err != nil {
			return nil, err
		}
		expanded = append(expanded, inner...)
	}
	return expanded, nil
}

// responseWords splits a response file as gcc does, with both kinds of quotes. But a backslash
// escapes only what needs it, so that Windows paths survive.
func responseWords(text string) (words []string) {
	var word strings.Builder
	var quote byte
	begun := false
	for i := 0; i <= len(text); i++ {
		if i == len(text) || quote == 0 && strings.IndexByte(" \t\n\v\f", text[i]) >= 0 {
			if begun {
				words = append(words, word.String())
			}
			word.Reset()
			begun = false
			continue
		}
		begun = true
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text) && strings.IndexByte(`\"' #$()`, text[i+1]) >= 0:
			i++
			word.WriteByte(text[i])
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		default:
			word.WriteByte(c)
		}
	}
	return words
}
