// Package inspect describes programs and snapshots, as text and as JSON.
package inspect

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/wasm/lowering"
	"github.com/emterp/emterp/whitelist"
)

// Program describes a program.
type Program struct {
	ModuleBytes    int        `json:"moduleBytes"`
	BytecodeBytes  int64      `json:"bytecodeBytes"`
	PreloadedBytes int64      `json:"preloadedBytes"`
	Imports        []Import   `json:"imports"`
	Exports        []string   `json:"exports"`
	Functions      []Function `json:"functions"`

	split emterp.Split
}

// Import is an imported function.
type Import struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Suspends bool   `json:"suspends"`
}

// Function is a defined function.
type Function struct {
	Index    int    `json:"index"`
	Name     string `json:"name"`
	Mode     string `json:"mode"`
	Reason   string `json:"reason"`
	Bytes    int    `json:"bytes"`
	Bytecode string `json:"bytecode,omitempty"`
}

// DescribeProgram describes p, with the bytecode of its hot and bytecode functions if disassemble is set.
func DescribeProgram(p *emterp.Program, disassemble bool) (*Program, error) {
	m, err := lowering.Parse(p.Source(), lowering.Options{})
	if err != nil {
		return nil, err
	}
	split := p.Split()
	d := &Program{len(p.Source()), split.StoredBytecode, split.Preloaded, []Import{}, []string{}, []Function{}, split}
	for _, e := range m.Exports {
		d.Exports = append(d.Exports, e.Name)
	}
	for i, f := range m.Funcs {
		fn := uint32(i)
		if f.Import != nil {
			d.Imports = append(d.Imports, Import{f.Import.String(), m.FuncType(fn).String(), p.Suspends(f.Import.Module, f.Import.Name)})
			continue
		}
		function := Function{Index: i, Name: m.FuncName(fn), Mode: split.Modes[i].String(), Reason: split.Reasons[i], Bytes: len(f.Code)}
		if disassemble && split.Modes[i] != whitelist.Native {
			function.Bytecode = bytecode.Disassemble(m, bytecode.Compile(m, fn, bytecode.Options{}))
		}
		d.Functions = append(d.Functions, function)
	}
	return d, nil
}

func size[T int | int64](bytes T) string { return humanize.IBytes(uint64(bytes)) }

// plain keeps a guest's name from acting on the terminal.
func plain(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}

// SplitRows says how many functions run where, and why.
func SplitRows(s emterp.Split) [][2]string {
	share := func(s emterp.Share) string {
		return fmt.Sprintf("%d functions, %s of wasm", s.Functions, size(s.Bytes))
	}
	rows := [][2]string{{"native", share(s.Native)}, {"hot", share(s.Hot)}}
	rows = append(rows, reasonRows(s, whitelist.Hot)...)
	rows = append(rows, [2]string{"bytecode", share(s.Bytecode) + ", stored in " + size(s.StoredBytecode)})
	return append(rows, reasonRows(s, whitelist.Bytecode)...)
}

// reasonRows counts the functions of one mode by their reasons.
func reasonRows(s emterp.Split, mode whitelist.Mode) (rows [][2]string) {
	counts := map[string]int{}
	for fn, reason := range s.Reasons {
		if s.Modes[fn] == mode {
			counts[reason]++
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		rows = append(rows, [2]string{"", fmt.Sprintf("  %d: %s", counts[reason], reason)})
	}
	return rows
}

// PrintRows prints labels with their values.
func PrintRows(w io.Writer, rows [][2]string) {
	for _, row := range rows {
		fmt.Fprintf(w, "%-12s %s\n", row[0], row[1])
	}
}

// Print writes the description as text.
func (d *Program) Print(w io.Writer) {
	PrintRows(w, append([][2]string{{"module", size(d.ModuleBytes)}, {"preloaded", size(d.PreloadedBytes)}}, SplitRows(d.split)...))
	fmt.Fprintln(w, "\nimports")
	for _, i := range d.Imports {
		note := ""
		if i.Suspends {
			note = ", may suspend"
		}
		fmt.Fprintf(w, "  %s %s%s\n", plain(i.Name), i.Type, note)
	}
	fmt.Fprintln(w, "\nexports")
	for _, name := range d.Exports {
		fmt.Fprintf(w, "  %s\n", plain(name))
	}
	fmt.Fprintln(w, "\nhot and bytecode functions")
	for _, f := range d.Functions {
		if f.Mode != whitelist.Native.String() {
			fmt.Fprintf(w, "  %-8s %9s  %s (%s)\n%s", f.Mode, size(f.Bytes), plain(f.Name), f.Reason, f.Bytecode)
		}
	}
}
