package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// problem is a declaration that cannot cross.
type problem struct {
	file string
	line int
	text string
}

func (r *reader) complain(e entry, name string, cause error) {
	p := problem{text: fmt.Sprintf("%s cannot be bound: %v", name, cause)}
	if p.file, p.line = e.Source(); p.file != "" {
		p.text = e.Position() + ": " + p.text
	}
	r.problems = append(r.problems, p)
}

// complaints lists the problems in the order of the sources.
func (r *reader) complaints() error {
	slices.SortFunc(r.problems, func(a, b problem) int {
		return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.line, b.line), cmp.Compare(a.text, b.text))
	})
	var list []error
	for _, p := range slices.Compact(r.problems) {
		list = append(list, errors.New(p.text))
	}
	return errors.Join(append(list, errors.New("change each declaration, or leave it out with --skip NAME"))...)
}
