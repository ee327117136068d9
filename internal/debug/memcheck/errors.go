package memcheck

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/emterp/emterp/vm"
)

// Kind is a kind of memory error.
type Kind string

// The kinds of memory errors.
const (
	NullDereference Kind = "null pointer dereference"
	HeapOverrun     Kind = "heap overrun"
	UseAfterFree    Kind = "use after free"
	DoubleFree      Kind = "double free"
	InvalidFree     Kind = "invalid free"
)

// Error is a memory error.
type Error struct {
	Kind Kind
	// Address is the first byte at fault. Size is that of the access, and zero for a free.
	Address, Size uint32
	Write         bool
	// Block is the heap block concerned, if there is one.
	Block *Block
}

// Block is a block of the heap.
type Block struct {
	Address, Size uint32
	// Allocated and Freed name the calls, as "f at a.c:3, called by main at a.c:9". Freed is empty while it is live.
	Allocated, Freed string
}

func (e *Error) Error() string {
	text := fmt.Sprintf("%s: free of %#x", e.Kind, e.Address)
	if e.Size > 0 {
		verb := map[bool]string{false: "read", true: "write"}[e.Write]
		text = fmt.Sprintf("%s: %s of %s at %#x", e.Kind, verb, plural(e.Size, "byte"), e.Address)
	}
	b := e.Block
	switch {
	case b == nil && e.Kind == InvalidFree:
		return text + ", which is not from malloc"
	case b == nil:
		return text
	case e.Address < b.Address:
		text += fmt.Sprintf(", %s before", plural(b.Address-e.Address, "byte"))
	case e.Address == b.Address:
		text += ", the start of"
	case e.Address-b.Address < b.Size:
		text += fmt.Sprintf(", %s into", plural(e.Address-b.Address, "byte"))
	case e.Address-b.Address == b.Size:
		text += ", just past the end of"
	default:
		text += fmt.Sprintf(", %s past the end of", plural(e.Address-b.Address-b.Size, "byte"))
	}
	text += fmt.Sprintf(" a block of %s at %#x\n  the block was allocated by %s", plural(b.Size, "byte"), b.Address, b.Allocated)
	if b.Freed != "" {
		text += "\n  and freed by " + b.Freed
	}
	return text
}

func plural[N uint32 | uint64 | int](n N, word string) string {
	return english.Plural(int(n), word, "")
}

func (c *Checker) describe(b *record) *Block {
	if b == nil {
		return nil
	}
	return &Block{b.address, b.size, c.siteText(b.allocated), c.siteText(b.freed)}
}

// siteText names the innermost calls in the program's own code or, if there are none, in any.
func (c *Checker) siteText(at site) string {
	if at == 0 {
		return ""
	}
	info := c.options.Info()
	var own, all []string
	for fn, offset := range c.sites.frames(at) {
		for _, scope := range info.Scopes(fn, offset) {
			if all = append(all, scope.Name); info.Own(fn) {
				own = append(own, fmt.Sprintf("%s at %s:%d", scope.Name, scope.File, scope.Line))
			}
		}
	}
	if own == nil {
		own = all
	}
	if own == nil {
		return "the host"
	}
	return strings.Join(own[:min(len(own), 3)], ", called by ")
}

func (c *Checker) checkFree(address uint32, b *record) *Error {
	switch {
	case b != nil && b.freed != 0:
		return &Error{Kind: DoubleFree, Address: address, Block: c.describe(b)}
	case b != nil || address == 0:
		return nil
	}
	if b = c.nearest(address); b != nil && address-b.address >= b.size {
		b = nil
	}
	if c.options.Resumed && address >= c.layout.heap && (b == nil || b.freed != 0) {
		return nil
	}
	return &Error{Kind: InvalidFree, Address: address, Block: c.describe(b)}
}

// leafArea is what a leaf function may use below the stack pointer.
const leafArea = 128

func (c *Checker) stackPointer() uint32 {
	index, _ := c.in.StackPointer()
	return uint32(c.in.Store().Global(index)[0])
}

// Access judges an access inside the memory that the top frame, or an import, is making.
func (c *Checker) Access(a vm.Access) *Error {
	if !c.options.Errors || c.State.call.depth != 0 {
		return nil
	}
	shadow := c.shadow.Bytes()[a.Address:][:a.Size]
	first := bytes.IndexByte(shadow, poisoned)
	if first < 0 || c.scansWords(a, shadow) {
		return nil
	}
	e := Error{Kind: HeapOverrun, Address: a.Address + uint32(first), Size: a.Size, Write: a.Write}
	if e.Address < c.layout.null {
		if e.Address+leafArea >= c.stackPointer() {
			return nil // the stack is really this deep
		}
		e.Kind = NullDereference
		return new(e)
	}
	b := c.nearest(e.Address)
	if e.Block = c.describe(b); b != nil && b.freed != 0 {
		e.Kind = UseAfterFree
	}
	return new(e)
}

// wordScanners are libc's functions that look for the end of a string an aligned word at a time.
var wordScanners = regexp.MustCompile(`^_*(strn?len|strchrnul|strr?chr|stpn?cpy|strl?n?cpy|strc?spn|memr?chr|memccpy|wcslen)$`)

// scansWords reports whether an access is such a word, and holds the end of what is looked for.
func (c *Checker) scansWords(a vm.Access, shadow []byte) bool {
	if a.Write || a.Size < 4 || a.Size > 16 || a.Address%a.Size != 0 {
		return false
	}
	valid, ends := false, false
	for i, b := range c.in.Memory()[a.Address:][:a.Size] {
		if shadow[i] != poisoned {
			valid, ends = true, ends || b == 0
		}
	}
	fn := c.in.Machine().Top().Func
	if !valid || fn == vm.Barrier {
		return false
	}
	if c.scanners[fn] == nil {
		name := c.in.Module().Funcs[fn].Name
		c.scanners[fn] = &scanner{wordScanners.MatchString(name), strings.Contains(name, "mem")}
	}
	return c.scanners[fn].byWords && (ends || c.scanners[fn].forAnyByte)
}

type scanner struct{ byWords, forAnyByte bool }
