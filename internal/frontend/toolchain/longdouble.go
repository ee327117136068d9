package toolchain

import (
	"path/filepath"
	"regexp"
	"slices"
)

// wasi-libc keeps the printf, scanf and strtold that take long double in an archive of their own, since
// they are larger and work out every number in software. Only programs that use the type get them.
const longDoubleArchive = "libc-printscan-long-double.a"

var (
	// longDoubleSymbol matches the compiler's arithmetic on the type, libc's parsers, and libc++'s conversions.
	longDoubleSymbol = regexp.MustCompile(`^__[a-z]+tf[a-z]*[23]?$|^(str|wcs)told|^_Z.*(lsEe|rsERe|stringEe|5stold)`)
	// longDoubleFormat matches a conversion such as %.3Lf, in a narrow string or a wide one.
	longDoubleFormat = regexp.MustCompile(`%[-+ #'*.$0-9]*L[aefgAEFG]|%\x00{3}([-+ #'*.$0-9]\x00{3})*L\x00{3}[aefgAEFG]`)
)

func usesLongDouble(found *symbols, inputs []linkInput) bool {
	for name := range found.undefined {
		if longDoubleSymbol.MatchString(name) {
			return true
		}
	}
	return slices.ContainsFunc(inputs, func(input linkInput) bool { return longDoubleFormat.Match(input.data) })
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
