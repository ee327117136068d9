package unwind

import (
	"cmp"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/flow"
)

// Site is a safepoint at which a hot function can unwind.
type Site struct {
	// Offset is the instruction that runs next or, if Calling, the call that is under way.
	Offset  uint32
	Calling bool
	// Values holds what is live there, ordered by type. The rest of the frame is not saved.
	Values []Saved
}

// Saved is one value of a frame.
type Saved struct {
	Type  wasm.ValType
	Slot  uint32 // in the VM's frame
	Local uint32 // in the rewritten function
}

// Hot adds unwinding to one function while its caller copies the function's instructions.
// It adds no rewinding, which would slow the function down: the VM continues an unwound frame.
type Hot struct {
	// Sites grows as the function is walked. The first is its entry.
	Sites []Site
	Temps Temps

	found []flow.Site
	stash stash
	slots []uint32 // of each local, and then of the first operand
}

// maxSavedPerInstruction keeps the code for unwinding proportional to its function.
const maxSavedPerInstruction = 32

// findHotSites returns a function's loops and the calls that stops picks, and how many values they save together.
func findHotSites(m *wasm.Module, fn uint32, stops func(call *wasm.Instr) bool) (sites []flow.Site, saved int) {
	sites = flow.Sites(m, fn, func(w *wasm.Walker) bool {
		wanted := w.Op == wasm.OpLoop || stops(&w.Instr)
		if wanted {
			saved += len(w.Stack)
		}
		return wanted
	})
	limit := maxSavedPerInstruction * m.Funcs[fn].Facts.Instructions
	for i := 0; i < len(sites) && saved <= limit; i++ {
		saved += sites[i].Live.Count()
	}
	return sites, saved
}

// SavesTooMuch reports whether so many values are live at so many sites that the code to unwind function
// fn would swamp it.
func SavesTooMuch(m *wasm.Module, fn uint32, stops func(call *wasm.Instr) bool) bool {
	f := &m.Funcs[fn]
	limit := maxSavedPerInstruction * f.Facts.Instructions
	mostSites := len(f.Facts.Calls) + len(f.Facts.IndirectCalls) + f.Facts.Loops
	mostValues := len(m.FuncType(fn).Params) + len(f.Locals) + f.Facts.MaxOperands
	if mostSites*mostValues <= limit {
		return false
	}
	_, saved := findHotSites(m, fn, stops)
	return saved > limit
}

// NewHot prepares function fn to unwind at its entry, its loop heads, and the calls that stops picks.
func NewHot(m *wasm.Module, fn uint32, stops func(call *wasm.Instr) bool) *Hot {
	h := &Hot{Temps: Temps{Types: m.LocalTypes(fn)}, slots: []uint32{0}}
	h.found, _ = findHotSites(m, fn, stops)
	h.stash.temps = &h.Temps
	entry := Site{Offset: m.Funcs[fn].Offset}
	for local, t := range h.Temps.Types {
		if local < len(m.FuncType(fn).Params) {
			entry.Values = append(entry.Values, Saved{t, h.slots[local], uint32(local)})
		}
		h.slots = append(h.slots, h.slots[local]+uint32(t.Slots()))
	}
	h.add(entry)
	return h
}

func (h *Hot) add(s Site) int {
	slices.SortStableFunc(s.Values, func(a, b Saved) int { return cmp.Compare(a.Type, b.Type) })
	h.Sites = append(h.Sites, s)
	return len(h.Sites) - 1
}

// Copy writes the walker's instruction, through emit, with what its site and later ones need. It returns
// the index of the site that the written code now stands at, or zero. It must see every instruction.
func (h *Hot) Copy(w *wasm.Walker, out *wasm.Writer, emit func()) int {
	h.stash.observe(w)
	isSite := len(h.found) > 0 && h.found[0].Offset == w.Offset
	opens := w.Op == wasm.OpBlock || w.Op == wasm.OpLoop || w.Op == wasm.OpIf
	if isSite || opens && len(h.found) > 0 && w.Reachable() {
		h.stash.keep(out, w.Stack, len(w.Beneath()))
	}
	emit()
	if !isSite {
		return 0
	}
	s, operands := Site{Offset: w.Offset, Calling: true}, w.Beneath()
	if w.Op == wasm.OpLoop {
		s, operands = Site{Offset: w.Offset + uint32(len(w.Bytes()))}, w.Stack
		h.stash.copied = min(h.stash.copied, len(w.Beneath())) // each turn has new parameters
		h.stash.keep(out, operands, len(operands))
	}
	for local := range h.found[0].Live.All() {
		s.Values = append(s.Values, Saved{h.Temps.Types[local], h.slots[local], local})
	}
	slot := h.slots[len(h.slots)-1]
	for height, t := range operands {
		s.Values = append(s.Values, Saved{t, slot, h.Temps.Operand(height, t)})
		slot += uint32(t.Slots())
	}
	h.found = h.found[1:]
	return h.add(s)
}

// Operand returns the local that holds the operand of this height and type at a site.
func (h *Hot) Operand(height int, t wasm.ValType) uint32 { return h.Temps.Operand(height, t) }
