package memcheck

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
)

// role is what one of the allocator's functions does.
type role uint8

const (
	allocates   role = iota // its last parameter is the size
	allocatesTo             // and its first is where the address goes
	allocatesZeroed
	reallocates
	frees
	measures
	inspects // it only reads the allocator's own data
)

// C++'s operators new and delete call these.
var allocatorFuncs = map[string]struct {
	role      role
	signature string
}{
	"malloc": {allocates, "i>i"}, "valloc": {allocates, "i>i"}, "aligned_alloc": {allocates, "ii>i"}, "memalign": {allocates, "ii>i"},
	"posix_memalign": {allocatesTo, "iii>i"}, "calloc": {allocatesZeroed, "ii>i"}, "realloc": {reallocates, "ii>i"},
	"free": {frees, "i>"}, "malloc_usable_size": {measures, "i>i"}, "mallinfo": {inspects, "i>"}, "malloc_trim": {inspects, "i>i"},
}

// aliasPrefixes begin other names of those functions.
var aliasPrefixes = []string{"dl", "__libc_", "emscripten_builtin_", "emmalloc_"}

type hook struct {
	role   role
	params int
	exits  []exit
}

// exit is where a function returns, with the slot that holds its result there.
type exit struct {
	offset uint32
	result int
}

func (c *Checker) findHooks() {
	m := c.in.Module()
	for fn := uint32(m.ImportedFuncs()); int(fn) < len(m.Funcs) && c.layout.heap > 0; fn++ {
		name := m.Funcs[fn].Name
		for _, prefix := range aliasPrefixes {
			name = strings.TrimPrefix(name, prefix)
		}
		f, known := allocatorFuncs[name]
		if !known || !m.FuncType(fn).Equal(host.Signature(f.signature)) {
			continue
		}
		c.hooks[fn] = &hook{role: f.role, params: len(m.FuncType(fn).Params), exits: exitsOf(m, fn)}
	}
	c.dropInnerHooks()
}

// dropInnerHooks spares the stops in functions that only the allocator itself calls.
func (c *Checker) dropInnerHooks() {
	m, g := c.in.Module(), c.in.Graph()
	isHook := func(fn uint32) bool { return c.hooks[fn] != nil }
	isEntry := func(fn uint32) bool { return m.Referable(fn) || m.Start != nil && *m.Start == fn }
	outside := g.ReachableFrom(isEntry, isHook)
	for fn := range uint32(len(m.Funcs)) {
		if isHook(fn) && !isEntry(fn) && !slices.ContainsFunc(g.Callers[fn], func(caller uint32) bool { return outside[caller] }) {
			c.hooks[fn] = nil
		}
	}
}

// SeesHeap reports whether the module names its functions, so that any allocator of its has been found.
func (c *Checker) SeesHeap() bool {
	return slices.ContainsFunc(c.in.Module().Funcs, func(f wasm.Func) bool { return f.Import == nil && f.Name != "" })
}

// Stops returns the offsets, by function, at which the VM must stop and call Stop.
func (c *Checker) Stops() map[uint32][]uint32 {
	stops := map[uint32][]uint32{}
	for fn, h := range c.hooks {
		if h != nil {
			offsets := []uint32{c.in.Module().Funcs[fn].Offset}
			for _, e := range h.exits {
				offsets = append(offsets, e.offset)
			}
			stops[uint32(fn)] = offsets
		}
	}
	for fn, g := range c.funcs {
		if g != nil && c.hooks[fn] == nil {
			stops[uint32(fn)] = []uint32{g.body}
			for _, e := range g.exits {
				stops[uint32(fn)] = append(stops[uint32(fn)], e.offset)
			}
		}
	}
	return stops
}

// call is the outermost call of the allocator, while one is under way.
type call struct {
	depth int
	size  uint32
	site  site
	// pointer is the argument that the exit needs. moves says that realloc was not shown it.
	pointer uint32
	moves   bool
}

// Stop looks at the stop that the guest is at, if it is one of Stops. A second look changes nothing.
// After an error the guest may go on: the bad call then does nothing.
func (c *Checker) Stop() (err *Error) {
	m := c.in.Machine()
	depth := m.Depth()
	h := c.hooks[m.Func(depth)]
	if h == nil && c.funcs != nil && c.funcs[m.Func(depth)] != nil {
		return c.stopInFrame(c.funcs[m.Func(depth)])
	}
	if h == nil || c.State.call.depth != 0 && c.State.call.depth != depth {
		return nil
	}
	f := c.in.FrameAt(c.in.Depth())
	offset := c.in.Offset(f)
	if c.State.call.depth == 0 && offset == c.in.Module().Funcs[f.Func].Offset {
		c.State.call = call{depth: depth, site: c.sites.here(c.in), pointer: uint32(f.Slots[0])}
		err = c.enter(h, f.Slots)
	}
	if i := slices.IndexFunc(h.exits, func(e exit) bool { return e.offset == offset }); i >= 0 && c.State.call.depth != 0 {
		c.leave(h, &f.Slots[h.exits[i].result])
		c.State.call = call{}
	}
	c.Sync()
	return err
}

func (c *Checker) enter(h *hook, args []uint64) (err *Error) {
	state, size := &c.State.call, &args[h.params-1]
	wanted := uint64(uint32(*size))
	switch h.role {
	case measures, inspects:
		return nil
	case allocatesZeroed:
		wanted, args[0] = wanted*uint64(uint32(args[0])), 1
	case frees, reallocates:
		b := c.block(state.pointer)
		switch err = c.checkFree(state.pointer, b); {
		case err != nil:
			args[0], state.pointer = 0, 0
		case b == nil:
		case h.role == frees:
			c.poison(b, state.site)
			args[0] = uint64(c.exchange(b))
		case c.State.quarantined+padded(uint64(b.size)) <= quarantineBytes:
			// A block that always moves shows up stale pointers.
			args[0], state.moves = 0, true
		}
		if h.role == frees {
			return err
		}
	}
	state.size, *size = uint32(wanted), min(padded(min(wanted, math.MaxUint32)), math.MaxUint32)
	return err
}

func (c *Checker) leave(h *hook, result *uint64) {
	state, memory, address := &c.State.call, c.in.Memory(), uint32(*result)
	old := c.block(state.pointer)
	switch {
	case h.role == measures && old != nil:
		*result = uint64(old.size)
	case h.role == allocatesTo:
		if address == 0 && uint64(state.pointer)+4 <= uint64(len(memory)) {
			c.allocate(binary.LittleEndian.Uint32(memory[state.pointer:]), state.size, state.site)
		}
	case h.role >= frees || address == 0:
	case h.role == reallocates && old != nil:
		if c.poison(old, state.site); state.moves && int(address) < len(memory) {
			copy(memory[address:], memory[old.address:][:min(old.size, state.size)])
			c.enqueue(old)
		}
		fallthrough
	default:
		c.allocate(address, state.size, state.site)
	}
}
