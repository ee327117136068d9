package whitelist

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/wasmtype"
)

// match is what one entry selects.
type match struct {
	entry
	fns     []uint32
	startup []uint32 // the frames above main, for an entry that means main
}

// Select reports for each function whether the list names it, with warnings about entries that name nothing.
// If startup is set, "main" also selects the start-up frames above it.
func (l *List) Select(module wasmtype.Module, startup bool) (selected []bool, warnings []string) {
	m := wasm.Of(module)
	s := newSymbols(m)
	matches := s.match(l)
	selected = make([]bool, len(m.Funcs))
	for _, found := range matches {
		for _, fn := range found.fns {
			selected[fn] = true
		}
		for _, fn := range found.startup {
			selected[fn] = selected[fn] || startup
		}
	}
	return selected, s.unmatched(matches)
}

func (s *symbols) match(l *List) []match {
	// Only the Emterpreter's dialect says _main. There _exit means exit, even if the module has an _exit.
	underscored := s.exact["_main"] == nil && slices.ContainsFunc(l.entries, func(e entry) bool { return e.text == "_main" })
	matches := make([]match, len(l.entries))
	for i, e := range l.entries {
		spellings := []string{e.text}
		if stripped, ok := strings.CutPrefix(e.text, "_"); ok && stripped != "" {
			if spellings = append(spellings, stripped); underscored {
				slices.Reverse(spellings)
			}
		}
		matches[i] = s.resolve(e, spellings)
	}
	return matches
}

// resolve tries ever looser readings of an entry, and stops at the first that selects something.
func (s *symbols) resolve(e entry, spellings []string) match {
	for _, text := range spellings {
		if text == "main" {
			if own, startup := s.mains(); own != nil {
				return match{e, own, startup}
			}
		}
		if fns := s.literal(text); fns != nil {
			return match{entry: e, fns: fns}
		}
	}
	readings := []func(string) []uint32{s.alias, s.pattern}
	if e.quoted {
		readings = readings[:1]
	}
	for _, read := range readings {
		for _, text := range spellings {
			if fns := read(text); fns != nil {
				return match{entry: e, fns: fns}
			}
		}
	}
	return match{entry: e}
}

func (s *symbols) alias(text string) []uint32 {
	a, key := s.spellings(), looseKey(readable(text))
	for _, fns := range [][]uint32{a.other[text], a.loose[key], a.bare[key]} {
		if fns != nil {
			return fns
		}
	}
	return nil
}

func (s *symbols) pattern(text string) (fns []uint32) {
	if !isPattern(text) || strings.HasPrefix(text, "func[") {
		return nil
	}
	pattern, err := compilePattern(text)
	if err != nil {
		return nil
	}
	readable, prefix := s.spellings().readable, text[:strings.IndexAny(text, "*?[.#")]
	matches := func(name string) bool { return strings.HasPrefix(name, prefix) && pattern.MatchString(name) }
	for fn := uint32(s.m.ImportedFuncs()); int(fn) < len(s.m.Funcs); fn++ {
		if name := s.m.Funcs[fn].Name; matches(name) || readable[fn] != name && matches(readable[fn]) {
			fns = append(fns, fn)
		}
	}
	if demangled, ok := demanglePrefix(text); ok && fns == nil && !strings.HasPrefix(demangled, "_Z") {
		return s.pattern(demangled)
	}
	return fns
}

// maxWarnings bounds each kind of warning, and with it the search for near names.
const maxWarnings = 20

func (s *symbols) unmatched(matches []match) (warnings []string) {
	count := 0
	for _, found := range matches {
		if found.fns == nil {
			if count++; count <= maxWarnings {
				warnings = append(warnings, s.whyUnmatched(found.entry))
			}
		}
	}
	if count > maxWarnings {
		warnings = append(warnings, fmt.Sprintf("%d more entries match no function", count-maxWarnings))
	}
	return warnings
}

func (s *symbols) whyUnmatched(e entry) string {
	problem := quote(e.text) + " matches no function"
	name := withoutParameters(readable(e.text))
	imported := slices.ContainsFunc(s.m.Funcs[:s.m.ImportedFuncs()], func(f wasm.Func) bool {
		return slices.Contains([]string{f.Import.String(), f.Import.Name, "_" + f.Import.Name}, e.text)
	})
	switch {
	case imported:
		return problem + ": it is an import, and those are chosen with --imports"
	case strings.HasPrefix(e.text, "func["):
		return problem + ": the module defines none with that index"
	case len(s.exact) == 0:
		return problem + ": the module has no names; link it with them, or list functions as func[INDEX]"
	case isPattern(name) && !e.quoted:
		return problem
	case bytes.Contains(s.m.Custom(".debug_str"), []byte("\x00"+name+"\x00")):
		return problem + ": the debug information knows it, so it was probably inlined"
	}
	if fn, ok := s.nearest(e.text); ok {
		return fmt.Sprintf("%s: did you mean %s?", problem, quote(s.m.Funcs[fn].Name))
	}
	return problem + ": it was probably inlined, or removed as unused"
}

// nearest finds the function whose name is a few slips away from text, if there is one.
func (s *symbols) nearest(text string) (best uint32, ok bool) {
	const longest = 200
	simplify := func(name string) string { return strings.ToLower(strings.TrimLeft(withoutParameters(name), "_")) }
	want := simplify(readable(text))
	limit := min(1+len(want)/6, 4, len(want)-1)
	for fn, name := range s.spellings().readable {
		if name = simplify(name); name == "" || len(name) > longest || max(len(name)-len(want), len(want)-len(name)) > limit {
			continue
		}
		distance := levenshtein.ComputeDistance(want, name)
		if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(want))), slices.Sorted(slices.Values([]byte(name)))) {
			distance = 1 // two letters swapped are one slip
		}
		if distance <= limit {
			best, ok, limit = uint32(fn), true, distance-1
		}
	}
	return best, ok
}
