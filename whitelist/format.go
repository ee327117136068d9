package whitelist

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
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

// foreignEntries returns the list in Binaryen's terms. A repeated name becomes a pattern, since each
// version of wasm-opt, and each link, numbers the repeats in its own way.
func (a *Analysis) foreignEntries() (entries []string) {
	names := binaryenNames(a.s.m)
	for _, l := range a.listed() {
		entry := names[l.fn]
		if name := a.s.m.Funcs[l.fn].Name; len(a.s.symbols().exact[name]) > 1 {
			entry = name + "*"
		}
		entries = append(entries, wildcardFor(entry, unicode.IsControl))
	}
	return entries
}

// onlyList sorts the entries. Binaryen takes an empty list for no list and instruments everything,
// so an empty one gets a name that matches nothing.
func onlyList(entries []string) []string {
	if entries == nil {
		return []string{"__no_function_can_suspend"}
	}
	slices.Sort(entries)
	return slices.Compact(entries)
}

func (a *Analysis) writeBinaryen(out *bytes.Buffer) {
	entries := onlyList(a.foreignEntries())
	if len(entries) == 1 { // wasm-opt splits a single line at commas
		entries[0] = commaSafe(entries[0])
	}
	out.WriteString(strings.Join(entries, "\n") + "\n")
}

// writeEmscripten writes for a later link, whose JavaScript enters through functions that this module may lack.
func (a *Analysis) writeEmscripten(out *bytes.Buffer) {
	entries := a.foreignEntries()
	for i, entry := range entries {
		// emcc would read these as a space, & and a comma.
		entry = commaSafe(wildcardFor(entry, func(c rune) bool { return strings.ContainsRune(".#?", c) }))
		// wasm-opt crashes on a pattern such as f*1 if it also meets a function f.
		if stem, _, isPattern := strings.Cut(entry, "*"); isPattern && a.s.symbols().family[stem] != nil {
			entry = stem + "*"
		}
		entries[i] = entry
	}
	if entries != nil {
		entries = append(entries, a.emccEntryPoints()...)
	}
	writeArray(out, onlyList(entries))
}

// emccEntryPoints returns the functions through which Emscripten's JavaScript reaches the listed ones.
func (a *Analysis) emccEntryPoints() (names []string) {
	m := a.s.m
	// A standalone module has _start instead, with main inlined into it or bypassed.
	_, isCommand := m.Export("_start", wasm.ExternFunc)
	if own, _ := a.s.symbols().mains(); isCommand || own != nil {
		names = append(names, "main")
	}
	// With -sASYNCIFY, callbacks come through a wrapper for each signature.
	if slices.ContainsFunc(slices.Concat(callgraph.TableMembers(m)...), func(fn uint32) bool { return a.modes[fn] != Native }) {
		names = append(names, "dynCall_*")
	}
	return names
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
