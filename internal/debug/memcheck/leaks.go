package memcheck

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Leak is the blocks from one place in the program that it has lost all pointers to.
type Leak struct {
	Blocks, Bytes int
	// Allocated is as in Block.
	Allocated string
}

func (l Leak) String() string {
	return fmt.Sprintf("leak: %s in %s allocated by %s", plural(l.Bytes, "byte"), plural(l.Blocks, "block"), l.Allocated)
}

// Leaks lists, largest first, the live blocks that neither static data nor the stack leads to.
func (c *Checker) Leaks() []Leak {
	var live []*record
	first := c.touched
	for i := c.layout.heap / granule; i < c.touched/granule; i++ {
		if b := &c.table()[i]; b.address != 0 {
			if first = min(first, b.address); b.freed == 0 {
				live = append(live, b)
			}
		}
	}
	if len(live) == 0 || c.options.Resumed { // blocks from before could lead to any of these
		return nil
	}
	reached := c.reach(live, first)
	bySite := map[site]Leak{}
	for i, b := range live {
		if !reached[i] {
			bySite[b.allocated] = Leak{Blocks: bySite[b.allocated].Blocks + 1, Bytes: bySite[b.allocated].Bytes + int(b.size)}
		}
	}
	byText := map[string]Leak{}
	for at, l := range bySite {
		if text := c.siteText(at); !c.holdsArguments(at) {
			byText[text] = Leak{byText[text].Blocks + l.Blocks, byText[text].Bytes + l.Bytes, text}
		}
	}
	return slices.SortedFunc(maps.Values(byText), func(a, b Leak) int { return cmp.Or(b.Bytes-a.Bytes, cmp.Compare(a.Allocated, b.Allocated)) })
}

// reach marks the blocks that the roots lead to. Any aligned word that points into a block counts.
func (c *Checker) reach(live []*record, heapStart uint32) []bool {
	memory, reached := c.in.Memory(), make([]bool, len(live))
	pending := [][]byte{memory[c.layout.data:max(heapStart, c.layout.data)], memory[min(c.stackPointer(), c.layout.stackTop):c.layout.stackTop]}
	for len(pending) > 0 {
		words := pending[len(pending)-1]
		for pending = pending[:len(pending)-1]; len(words) >= 4; words = words[4:] {
			pointer := binary.LittleEndian.Uint32(words)
			if pointer < heapStart {
				continue
			}
			i, found := slices.BinarySearchFunc(live, pointer, func(b *record, pointer uint32) int { return cmp.Compare(b.address, pointer) })
			if !found {
				i--
			}
			if i >= 0 && !reached[i] && pointer-live[i].address < max(live[i].size, 1) {
				reached[i], pending = true, append(pending, memory[live[i].address:][:live[i].size])
			}
		}
	}
	return reached
}

// holdsArguments reports whether a site is libc's start-up, which keeps main's arguments only in its own frame.
func (c *Checker) holdsArguments(at site) bool {
	m := c.in.Module()
	for caller := range c.sites.frames(at) {
		return slices.ContainsFunc(m.Funcs[caller].Facts.Calls, func(fn uint32) bool { return strings.HasSuffix(m.FuncName(fn), "args_get") })
	}
	return false
}
