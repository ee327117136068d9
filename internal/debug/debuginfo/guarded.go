package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
)

// RedZone is how many bytes on each side of a guarded variable the toolchain's redzones.go has left unused.
const RedZone = 32

// Guarded is a variable with red zones. A local one's Start counts from its frame's base.
type Guarded struct {
	Name        string
	Start, Size uint32
}

// GuardedFrame describes a function that has guarded variables.
type GuardedFrame struct {
	Variables []Guarded
	// Base is the slot of the frame that holds its base.
	Base           int
	ReturnsPointer bool
}

func isGuarded(n *node) bool {
	return (n.Tag == dwarf.TagVariable || n.Tag == dwarf.TagFormalParameter) && n.AttrField(dwarf.AttrAlignment) != nil && n.number(dwarf.AttrAlignment) == 1
}

// GuardedStatics returns the static variables that have red zones, by address.
func (info *Info) GuardedStatics() (statics []Guarded) {
	env := &Env{Info: info, Global: func(uint32) uint64 { return 0 }}
	for name, entries := range info.globals {
		for _, n := range entries {
			if !isGuarded(n) || name != info.nameOf(n) {
				continue
			}
			if address, size, _, ok := env.valueOf(n).Place(); ok && size > 0 {
				statics = append(statics, Guarded{name, address, size})
			}
		}
	}
	slices.SortFunc(statics, func(a, b Guarded) int { return cmp.Compare(a.Start, b.Start) })
	return statics
}

// GuardedFrame returns nil unless a function has local variables with red zones.
func (info *Info) GuardedFrame(fn uint32) *GuardedFrame {
	const wasmLocation, wasmLocal, fromFrameBase = 0xed, 0, 0x91
	f := info.funcs[fn]
	if f == nil || !f.Own {
		return nil
	}
	expression, _ := f.node.Val(dwarf.AttrFrameBase).([]byte)
	r, types := wasm.Reader{Data: expression}, info.module.LocalTypes(fn)
	if r.Byte() != wasmLocation || r.Byte() != wasmLocal {
		return nil
	}
	local := r.U32()
	if r.Err != nil || int(local) >= len(types) {
		return nil
	}
	frame := &GuardedFrame{Base: wasm.Slots(types[:local]), ReturnsPointer: info.typeOf(f.node, 0).kind == kindPointer}
	for open := slices.Clone(f.node.children); len(open) > 0; open = open[1:] {
		n := open[0]
		if n.Tag == dwarf.TagLexDwarfBlock {
			open = append(open, n.children...)
		}
		expression, _ = n.Val(dwarf.AttrLocation).([]byte)
		if r = (wasm.Reader{Data: expression}); !isGuarded(n) || r.Byte() != fromFrameBase {
			continue
		}
		if start, size := r.Signed(32), info.typeOf(n, 0).size; r.Err == nil && !r.More() && start >= 0 && size > 0 {
			frame.Variables = append(frame.Variables, Guarded{info.nameOf(n), uint32(start), size})
		}
	}
	if frame.Variables == nil {
		return nil
	}
	return frame
}
