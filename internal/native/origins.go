package native

import (
	"cmp"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// origin says that a function's generated code from at on is its source from offset on.
type origin struct{ at, offset uint32 }

func (r *rewriter) noteOrigin() {
	now := origin{uint32(len(r.out)), r.w.Offset}
	if n := len(r.origins); r.notesOrigins && r.lines && (n == 0 || now.offset-now.at != r.origins[n-1].offset-r.origins[n-1].at) {
		r.origins = append(r.origins, now)
	}
}

// Origin returns the source offset of an offset in the generated code section, or zero.
func (c *Code) Origin(fn int, offset uint32) uint32 {
	generated, err := c.decoded()
	if err != nil || generated.Funcs[fn].Import != nil {
		return 0
	}
	at, origins := offset-generated.Funcs[fn].Offset, c.origins(c.Funcs[fn])
	if len(origins) == 0 {
		return 0
	}
	i, _ := slices.BinarySearchFunc(origins, at+1, func(o origin, at uint32) int { return cmp.Compare(o.at, at) })
	if i == 0 {
		return origins[0].offset
	}
	source := origins[i-1].offset + at - origins[i-1].at
	if i < len(origins) {
		source = min(source, origins[i].offset-1)
	}
	return source
}

// offsetsInTraps is the least DWARF that makes wazero put code offsets in a trap's stack trace: one
// unit and one line that cover every address. The source's own DWARF describes other offsets, and
// would take wazero tens of milliseconds a trap.
func offsetsInTraps() []wasm.Custom {
	const low, high = "\x01\x00\x00\x00", "\xff\xff\xff\x7f"
	sized := func(contents string) string { return string([]byte{byte(len(contents)), 0, 0, 0}) + contents }
	const (
		// compile_unit without children: low_pc and high_pc as addresses, stmt_list as an offset.
		abbreviations = "\x01\x11\x00" + "\x11\x01\x12\x01\x10\x17\x00\x00" + "\x00"
		version4      = "\x04\x00"
		unit          = version4 + "\x00\x00\x00\x00\x04" + "\x01" + low + high + "\x00\x00\x00\x00"
		// No standard opcodes but copy, no folders, and one file.
		lineHeader  = "\x01\x01\x01\x00\x01\x02\x00" + "\x00" + "-\x00\x00\x00\x00" + "\x00"
		setAddress  = "\x00\x05\x02"
		lineProgram = setAddress + low + "\x01" + setAddress + high + "\x00\x01\x01"
	)
	return []wasm.Custom{
		{Name: ".debug_abbrev", Data: []byte(abbreviations)},
		{Name: ".debug_info", Data: []byte(sized(unit))},
		{Name: ".debug_line", Data: []byte(sized(version4 + sized(lineHeader) + lineProgram))},
	}
}
