package toolchain

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
)

// wasi-libc keeps the printf, scanf and strtold that take long double in an archive of their own, since
// they are larger and work out every number in software. Only programs that use the type get them.
const longDoubleArchive = "libc-printscan-long-double.a"

// longDoubleSection marks an object whose source has a value of the type. Machine code need not show that,
// and such a value can reach a format that is only known at run time.
const longDoubleSection = "emterp.long_double"

var (
	// longDoubleHint matches every way to come by a value of the type, and some harmless text: its names,
	// its literals, and the functions that return it.
	longDoubleHint = regexp.MustCompile(`long\b[\w\s]*\bdouble|double\b[\w\s]*\blong|LDBL_|HUGE_VALL|[fF]loat128|` +
		`(\.[0-9]*|[0-9.][eEpP][-+]?[0-9]+)[lL]\b|##\s*[lL]\b|\b(__builtin_\w+|a?(sin|cos|tan)[h2]?|exp\w*|log\w*|pow|sqrt|cbrt|hypot|` +
		`fabs|floor|ceil|trunc|round|rint|nearbyint|fm(od|a|ax|in)|fdim|(ld|fr)exp|modf|scalbl?n|rem\w+|next\w+|copysign|nan|erfc?|[lt]gamma)l\b`)
	// longDoubleSymbol matches the compiler's arithmetic on the type, libc's parsers, and libc++'s conversions.
	longDoubleSymbol = regexp.MustCompile(`^__[a-z]+tf[a-z]*[23]?$|^(str|wcs)told|^_Z.*(lsEe|rsERe|stringEe|5stold)`)
	// longDoubleFormat matches a conversion such as %.3Lf, in a narrow string or a wide one.
	longDoubleFormat = regexp.MustCompile(`%[-+ #'*.$0-9]*L[aefgAEFG]|%\x00{3}([-+ #'*.$0-9]\x00{3})*L\x00{3}[aefgAEFG]`)
)

// userFiles leaves out the files that lie in the system's folders.
func userFiles(files, systemDirs []string) []string {
	return slices.DeleteFunc(files, func(file string) bool {
		return slices.ContainsFunc(systemDirs, func(dir string) bool { return strings.HasPrefix(file, dir+separator) })
	})
}

// markLongDouble adds longDoubleSection to an object that needs it. The compiler is asked only if the
// source, its flags or one of its files has a hint.
func (b *builder) markLongDouble(object []byte, cxx bool, input []string, source []byte, files []string) []byte {
	hasHint := func(file string) bool {
		text, _ := os.ReadFile(file) // the compiler has just read it
		return longDoubleHint.Match(text)
	}
	hinted := longDoubleHint.MatchString(strings.Join(input, " ")) || slices.ContainsFunc(files, hasHint) ||
		input[len(input)-1] == "-" && longDoubleHint.Match(source)
	if !hinted || !bytes.HasPrefix(object, []byte(wasm.Header)) || !b.hasLongDouble(cxx, input, source) {
		return object
	}
	w := wasm.Writer(object)
	w.Custom(longDoubleSection, nil)
	return w
}

// hasLongDouble looks for the type in a source's unoptimised LLVM IR. In doubt it is true.
func (b *builder) hasLongDouble(cxx bool, input []string, source []byte) bool {
	cmd, _, err := b.compiler(cxx, input, []string{"-w", "-g0", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-"})
	if err != nil {
		return true
	}
	cmd.Stdin = bytes.NewReader(source)
	ir, err := cmd.Output()
	return err != nil || bytes.Contains(ir, []byte("fp128"))
}

func usesLongDouble(found *symbols, inputs []linkInput) bool {
	for name := range found.undefined {
		if longDoubleSymbol.MatchString(name) {
			return true
		}
	}
	return slices.ContainsFunc(inputs, func(input linkInput) bool {
		return bytes.Contains(input.data, []byte(longDoubleSection)) || longDoubleFormat.Match(input.data)
	})
}

// longDoubleSupport returns the archive to link ahead of libc. A libc without one has it all built in.
func longDoubleSupport(p *profile) []string {
	for _, library := range p.Libraries {
		path := filepath.Join(filepath.Dir(library), longDoubleArchive)
		if filepath.Base(library) == "libc.a" && exists(path) {
			return []string{path}
		}
	}
	return nil
}
