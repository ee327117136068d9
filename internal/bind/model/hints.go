package model

import (
	"errors"
	"fmt"
	"path"
)

// Hints say what a declaration cannot. Each is a list of patterns, in which * stands for any text.
type Hints struct {
	// Skip names functions and members that are left out.
	Skip []string
	// Owned names functions whose char * result the caller has to free.
	Owned []string
	// Array and Single name pointers, as FUNCTION.PARAMETER, that point to several values or to one.
	Array, Single []string
	// Address names structs that live in the program, and pointers that cross as addresses.
	Address []string
}

// Matches reports whether a hint's pattern names something. A name matches itself, whatever characters it has.
func Matches(pattern, name string) bool {
	matches, _ := path.Match(pattern, name)
	return matches || pattern == name
}

// hinter notes which hints have matched.
type hinter struct {
	Hints
	used map[*string]bool
}

func newHinter(hints Hints) *hinter { return &hinter{hints, map[*string]bool{}} }

func (h *hinter) match(patterns []string, name string) (found bool) {
	for i, pattern := range patterns {
		if Matches(pattern, name) {
			h.used[&patterns[i]], found = true, true
		}
	}
	return found
}

func (h *hinter) skips(name string) bool { return h.match(h.Skip, name) }

// ErrUnusedHint reports a hint that names nothing.
var ErrUnusedHint = errors.New("matches nothing")

func (h *hinter) unused() error {
	var problems []error
	for _, list := range []struct {
		flag, form string
		patterns   []string
	}{
		{"skip", "a function, or CLASS::MEMBER", h.Skip}, {"owned", "a function that returns char *", h.Owned},
		{"array", "a pointer as FUNCTION.PARAMETER", h.Array}, {"single", "a pointer as FUNCTION.PARAMETER", h.Single},
		{"address", "a struct, or a pointer as FUNCTION.PARAMETER or FUNCTION.result", h.Address},
	} {
		for i := range list.patterns {
			if !h.used[&list.patterns[i]] {
				problems = append(problems, fmt.Errorf("--%s %s %w: name %s", list.flag, list.patterns[i], ErrUnusedHint, list.form))
			}
		}
	}
	return errors.Join(problems...)
}
