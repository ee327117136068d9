package whitelist

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/emterp/emterp/wasmtype"
)

// MatchImports returns a test for the imports that patterns name. A pattern is module.name, where *
// stands for any text, or a name alone, which matches in every module. Each string may hold several
// patterns between commas, or be a JSON array or @file. With no pattern nothing matches.
func MatchImports(patterns []string) (func(wasmtype.Import) bool, error) {
	var tests []*regexp.Regexp
	for _, spec := range patterns {
		list, err := ParseArgument(spec)
		if err != nil {
			return nil, fmt.Errorf("imports: %w", err)
		}
		for _, e := range list.entries {
			expr := strings.ReplaceAll(regexp.QuoteMeta(e.text), `\*`, ".*")
			if !strings.Contains(e.text, ".") {
				expr = `(.*\.)?` + expr
			}
			test, err := regexp.Compile("(?s)^" + expr + "$")
			if err != nil || e.hot || strings.HasSuffix(e.text, ".") {
				return nil, fmt.Errorf("import pattern %q is not of the form module.name", e.text)
			}
			tests = append(tests, test)
		}
	}
	return func(from wasmtype.Import) bool {
		name := from.String()
		return slices.ContainsFunc(tests, func(test *regexp.Regexp) bool { return test.MatchString(name) })
	}, nil
}

// ParseArgument reads a list as Binaryen takes it in an option: the names themselves, or @file.
func ParseArgument(value string) (*List, error) {
	if strings.HasPrefix(value, "@") {
		return Open(value)
	}
	return Parse([]byte(value))
}
