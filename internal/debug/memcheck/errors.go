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
	StackOverrun    Kind = "overrun of a local variable"
	StaticOverrun   Kind = "overrun of a static array"
	UseAfterReturn  Kind = "use after return"
)

// Error is a memory error.
type Error struct {
	Kind Kind
	// Address is the first byte at fault. Size is that of the access, and zero for a free.
	Address, Size uint32
	Write         bool
	// Block is the heap block concerned, if there is one.
	Block *Block
	// Variable is the same for the last three kinds. If Size is zero, its function is returning its address.
	Variable *Variable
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
	b, v := e.Block, e.Variable
	switch {
	case v != nil && e.Size == 0:
		return fmt.Sprintf("%s: %s returns the address of its variable %s, which ends with the call", e.Kind, v.Func, v.Name)
	case v != nil:
		return fmt.Sprintf("%s, %s %s", text, e.placeIn(v.Address, v.Size), e.variableText())
	case b == nil && e.Kind == InvalidFree:
		return text + ", which is not from malloc"
	case b == nil:
		return text
	}
	text += fmt.Sprintf(", %s a block of %s at %#x\n  the block was allocated by %s", e.placeIn(b.Address, b.Size), plural(b.Size, "byte"), b.Address, b.Allocated)
	if b.Freed != "" {
		text += "\n  and freed by " + b.Freed
	}
	return text
}

// placeIn says where the address lies in relation to a block or a variable.
func (e *Error) placeIn(start, size uint32) string {
	switch {
	case e.Address < start:
		return plural(start-e.Address, "byte") + " before"
	case e.Address == start:
		return "the start of"
	case e.Address-start < size:
		return plural(e.Address-start, "byte") + " into"
	case e.Address-start == size:
		return "just past the end of"
	}
	return plural(e.Address-start-size, "byte") + " past the end of"
}

func (e *Error) variableText() string {
	v := e.Variable
	text := fmt.Sprintf("%s, which has %s", v.Name, plural(v.Size, "byte"))
	switch e.Kind {
	case StackOverrun:
		return text + " in " + v.Func
	case UseAfterReturn:
		return fmt.Sprintf("%s, a variable of %s, which has returned", v.Name, v.Func)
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
	if e.Address < c.layout.stackTop && e.Address >= c.lowest {
		return c.judgeStack(e, shadow[first:])
	}
	if e.Variable = c.staticNear(e.Address); e.Variable != nil {
		e.Kind = StaticOverrun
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
