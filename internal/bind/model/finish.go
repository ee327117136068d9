package model

import (
	"cmp"
	"slices"
)

// finish lists the types that are used, and adds the helpers that they need.
func (r *reader) finish() {
	seen := map[*Type]bool{}
	var visit func(t *Type)
	visitAll := func(s *Signature) {
		for _, v := range s.Values() {
			visit(v.Type)
		}
	}
	visit = func(t *Type) {
		if t == nil || seen[t] {
			return
		}
		if seen[t] = true; t.Name != "" {
			r.Types = append(r.Types, t)
		}
		if t.Signature != nil {
			t.Index, r.Callbacks = len(r.Callbacks), append(r.Callbacks, t)
			visitAll(t.Signature)
		}
		if t.isEmbedded() {
			r.addCopying(t.Class)
		}
		visit(t.Elem)
		for _, f := range t.Fields {
			visit(f.Type)
		}
	}
	for _, f := range slices.Concat(r.Entries, r.Imports) {
		visitAll(&f.Signature)
	}
}

// qualifyNamesakes gives the types that share a name their namespaces and classes too.
func (r *reader) qualifyNamesakes() {
	type named struct{ name, qualified *string }
	var all []named
	for _, c := range r.Classes {
		all = append(all, named{&c.Name, &c.qualified})
	}
	for _, t := range r.Types {
		all = append(all, named{&t.Name, &t.qualified})
	}
	first, shared := map[string]string{}, map[string]bool{}
	for _, n := range all {
		first[*n.name] = cmp.Or(first[*n.name], *n.qualified)
		shared[*n.name] = shared[*n.name] || *n.qualified != "" && *n.qualified != first[*n.name]
	}
	for _, n := range all {
		if shared[*n.name] && *n.qualified != "" {
			*n.name = *n.qualified
		}
	}
}
