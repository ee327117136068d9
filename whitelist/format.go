package whitelist

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

var formats = map[string]func(*Analysis, *bytes.Buffer){
	"lines":      (*Analysis).writeLines,
	"json":       (*Analysis).writeJSON,
	"emscripten": (*Analysis).writeEmscripten,
	"binaryen":   (*Analysis).writeBinaryen,
	"dot":        (*Analysis).writeDot,
}

// Formats returns the names that Format takes.
func Formats() []string { return slices.Sorted(maps.Keys(formats)) }

// Format writes the list for emterp (lines, json), for ASYNCIFY_ONLY (emscripten) or for
// asyncify-onlylist (binaryen), or draws its calls for Graphviz (dot).
func (a *Analysis) Format(format string) ([]byte, error) {
	write, known := formats[format]
	if !known {
		return nil, fmt.Errorf("unknown format %q: use one of %s", format, strings.Join(Formats(), ", "))
	}
	var out bytes.Buffer
	write(a, &out)
	return out.Bytes(), nil
}

func (a *Analysis) entry(l listed) string {
	if a.modes[l.fn] == Hot {
		return hotPrefix + " " + l.name
	}
	return l.name
}

func (a *Analysis) writeLines(out *bytes.Buffer) {
	const widest = 40
	list, width, callees := a.listed(), 0, a.tracedCallees()
	for _, l := range list {
		if n := len(a.entry(l)); n <= widest {
			width = max(width, n)
		}
	}
	for _, l := range list {
		fmt.Fprintf(out, "%-*s  # %s\n", width, a.entry(l), a.reason(l.fn, callees))
	}
}

func (a *Analysis) writeJSON(out *bytes.Buffer) {
	var entries []string
	for _, l := range a.listed() {
		entries = append(entries, a.entry(l))
	}
	writeArray(out, entries)
}

func writeArray(out *bytes.Buffer, items []string) {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(append([]string{}, items...)) // strings always encode, and a buffer never fails
}

// foreignEntries returns the list in Binaryen's terms, sorted. Binaryen takes an empty list for no list
// and instruments everything, so an empty one gets a name that matches nothing.
func (a *Analysis) foreignEntries(spell func(fn uint32, binaryenName string) []string) (entries []string) {
	names := binaryenNames(a.s.m)
	for _, l := range a.listed() {
		for _, entry := range spell(l.fn, names[l.fn]) {
			entries = append(entries, wildcardFor(entry, unicode.IsControl))
		}
	}
	if entries == nil {
		return []string{"__no_function_can_suspend"}
	}
	slices.Sort(entries)
	return slices.Compact(entries)
}

func (a *Analysis) writeBinaryen(out *bytes.Buffer) {
	entries := a.foreignEntries(func(_ uint32, binaryenName string) []string { return []string{binaryenName} })
	if len(entries) == 1 { // wasm-opt splits a single line at commas
		entries[0] = commaSafe(entries[0])
	}
	out.WriteString(strings.Join(entries, "\n") + "\n")
}

// writeEmscripten writes for a later link, in which repeated names may be numbered differently.
func (a *Analysis) writeEmscripten(out *bytes.Buffer) {
	writeArray(out, a.foreignEntries(func(fn uint32, binaryenName string) []string {
		name := a.s.m.Funcs[fn].Name
		if len(a.s.symbols().exact[name]) > 1 {
			return []string{commaSafe(name), commaSafe(name) + "_*"}
		}
		return []string{commaSafe(binaryenName)}
	}))
}

// commaSafe lets a name pass through a list joined with commas, which wasm-opt splits by counting
// brackets. A name such as operator< would spoil the count, so it gets wildcards.
func commaSafe(name string) string {
	depth, splits := 0, false
	for _, c := range name {
		switch {
		case strings.ContainsRune("(<[{", c):
			depth++
		case strings.ContainsRune(")>]}", c):
			depth--
		case c == ',' && depth == 0:
			splits = true
		}
	}
	if depth == 0 && !splits {
		return name
	}
	if strings.Count(name, "(") == strings.Count(name, ")") && strings.ContainsAny(name, "<>") {
		return commaSafe(wildcardFor(name, func(c rune) bool { return c == '<' || c == '>' }))
	}
	return wildcardFor(name, func(c rune) bool { return strings.ContainsRune("(<[{)>]},", c) })
}

func wildcardFor(name string, unsafe func(rune) bool) string {
	return strings.Map(func(c rune) rune {
		if unsafe(c) {
			return '*'
		}
		return c
	}, name)
}
