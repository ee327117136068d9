package debugger

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/debug/debuginfo"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

// site is an instruction of the source module.
type site struct{ fn, offset uint32 }

// mark says what an instruction is to the debugger.
type mark uint8

const (
	// markCosts is on every instruction that costs fuel. Only these are stopped at, so that no two stops share a time.
	markCosts mark = 1 << iota
	markEntry
	// markLanding is where control can arrive other than from the instruction before.
	markLanding
	// markStatement begins a statement of the program's own, after its function's prologue.
	markStatement

	markFine = markEntry | markLanding | markStatement
)

// code lowers the module with the stops that a run needs, and no others.
type code struct {
	module *wasm.Module
	info   *debuginfo.Info
	tuned  *vm.Image
	// fine stops at markFine in every function.
	fine   func() *vm.Image
	marks  []func() []mark     // by function, and then by offset in it
	hooks  map[uint32][]uint32 // the checker's stops
	images map[string]*vm.Image
	stdout func() (address uint32, found bool)
}

func newCode(t Target) *code {
	m := t.Module
	c := &code{module: m, info: t.Info, tuned: t.Bytecode, marks: make([]func() []mark, len(m.Funcs)), images: map[string]*vm.Image{}}
	c.stdout = sync.OnceValues(func() (uint32, bool) { return findStdout(m) })
	defined := uint32(m.ImportedFuncs())
	for fn := defined; int(fn) < len(m.Funcs); fn++ {
		c.marks[fn] = sync.OnceValue(func() []mark { return c.findMarks(fn) })
	}
	c.fine = sync.OnceValue(func() *vm.Image {
		lowerings := map[uint32]bytecode.Options{}
		for fn := defined; int(fn) < len(m.Funcs); fn++ {
			lowerings[fn] = c.lowering(fn, markFine, nil)
		}
		return c.tuned.With(lowerings)
	})
	return c
}

func (c *code) findMarks(fn uint32) []mark {
	f := &c.module.Funcs[fn]
	marks, carried := make([]mark, len(f.Code)), markEntry
	var rows []debuginfo.Row
	if c.info.Own(fn) {
		rows = c.info.Rows(fn)
	}
	var row debuginfo.Row
	inBody := false
	for w := c.module.Walk(fn); w.Next(); {
		for ; len(rows) > 0 && rows[0].Offset <= w.Offset; rows = rows[1:] {
			// A statement that has only given structure so far goes on in the next row of its line.
			if rows[0].Line != row.Line {
				carried &^= markStatement
			}
			if row = rows[0]; row.Statement {
				carried |= markStatement
			}
		}
		if w.Op.Fuel() > 0 && w.Reachable() {
			if row.Line == 0 || w.Offset < c.info.Func(fn).Body || row.File.InSystemHeader() {
				carried &^= markStatement
			} else if !inBody {
				inBody, carried = true, carried|markStatement
			}
			marks[w.Offset-f.Offset], carried = carried|markCosts, 0
		}
		if w.Op.IsCall() || w.Op == wasm.OpEnd || w.Op == wasm.OpElse || w.Op == wasm.OpLoop {
			carried |= markLanding
		}
	}
	return marks
}

func (c *code) mark(s site) mark { return c.marks[s.fn]()[s.offset-c.module.Funcs[s.fn].Offset] }

// next returns the first instruction from s on that has one of these marks.
func (c *code) next(s site, wanted mark) (site, bool) {
	for i, m := range c.marks[s.fn]()[s.offset-c.module.Funcs[s.fn].Offset:] {
		if m&wanted != 0 {
			return site{s.fn, s.offset + uint32(i)}, true
		}
	}
	return s, false
}

// start returns where a breakpoint on a function goes.
func (c *code) start(fn uint32) (site, bool) {
	entry := site{fn, c.module.Funcs[fn].Offset}
	if s, ok := c.next(entry, markStatement); ok {
		return s, true
	}
	if f := c.info.Func(fn); f != nil {
		if s, ok := c.next(site{fn, f.Body}, markCosts); ok {
			return s, true
		}
	}
	return c.next(entry, markCosts)
}

// stopSet says where a run stops.
type stopSet struct {
	everywhere bool            // at markFine
	funcs      map[uint32]mark // at these marks
	sites      []site
}

func (p stopSet) with(sites ...site) stopSet {
	p.sites = slices.Concat(p.sites, sites)
	return p
}

func (c *code) lowering(fn uint32, wanted mark, offsets []uint32) bytecode.Options {
	return bytecode.Options{Stops: func(offset uint32) bool {
		return wanted != 0 && c.mark(site{fn, offset})&wanted != 0 || slices.Contains(offsets, offset)
	}}
}

const maxImages = 32

func (c *code) image(p stopSet) *vm.Image {
	base, common := c.tuned, mark(0)
	if p.everywhere {
		base, common = c.fine(), markFine
	}
	offsets := maps.Clone(c.hooks)
	for _, s := range p.sites {
		if c.mark(s)&(common|p.funcs[s.fn]) == 0 {
			offsets[s.fn] = append(slices.Clip(offsets[s.fn]), s.offset)
		}
	}
	key := fmt.Sprint(p.everywhere, p.funcs, offsets)
	if c.images[key] != nil {
		return c.images[key]
	}
	lowerings := map[uint32]bytecode.Options{}
	for _, fn := range slices.AppendSeq(slices.Collect(maps.Keys(p.funcs)), maps.Keys(offsets)) {
		lowerings[fn] = c.lowering(fn, common|p.funcs[fn], offsets[fn])
	}
	if len(c.images) >= maxImages {
		clear(c.images)
	}
	c.images[key] = base.With(lowerings)
	return c.images[key]
}
