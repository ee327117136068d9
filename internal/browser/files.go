package browser

import (
	"slices"
	"strconv"
	"strings"
)

// addFileConditions gives values to the constants that leave out the parts of runtime/system that a program cannot reach.
func addFileConditions(values map[string]string, used []provider) {
	has := func(prefixes ...string) string {
		return strconv.FormatBool(slices.ContainsFunc(used, func(p provider) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(p.name, prefix) })
		}))
	}
	values["HAS_FILES"] = has("path_")
	values["HAS_CHANNELS"] = has("fd_pipe", "sock_pair", "sock_open")
}
