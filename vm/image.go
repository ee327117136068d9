package vm

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/sys/parallel"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/wasmtype"
)

// Image is a module's bytecode, linked to run. Any number of machines may share it.
//
// Calls stay in the VM for the functions that the image was made with. Every other function is
// lowered when a frame of it first appears on a stack.
type Image struct {
	module *wasm.Module

	entries   []entry
	typeIDs   []uint32
	functions []atomic.Pointer[function]
	options   map[uint32]bytecode.Options
	// workPerFuel is the most free loops of any function, and so the most that one unit of fuel can pay for.
	workPerFuel *atomic.Int64
	// lazy makes every defined function's calls stay in the VM, from its first call on.
	lazy bool
	// sampled gives every lowering bytecode.Options.ChecksReturns.
	sampled bool
}

// entry is what a call needs of its callee. code is nil if the call leaves the VM.
type entry struct {
	code       unsafe.Pointer
	frameBytes uint64
}

type function struct {
	code      []uint32
	slots     int
	loopHeads []uint32
	cleared   int64 // slots that its entry sets to zero
	freeLoops int64 // loops that cost no fuel to enter

	mapOnce sync.Once
	frames  *bytecode.Map // nil if the code is not what its source compiles to
}

func (f *function) address(pc uint32) uintptr { return uintptr(unsafe.Pointer(&f.code[pc])) }

func (f *function) isLoopHead(pc uint32) bool {
	_, found := slices.BinarySearch(f.loopHeads, pc)
	return found
}

// NewImage links functions that were compiled from the module or verified against it. It takes over their code.
func NewImage(module wasmtype.Module, funcs []*bytecode.Func) *Image {
	m := wasm.Of(module)
	n := len(m.Funcs)
	image := &Image{module: m, entries: make([]entry, n), typeIDs: make([]uint32, n), functions: make([]atomic.Pointer[function], n)}
	image.workPerFuel = new(atomic.Int64)
	for fn := range m.Funcs {
		image.typeIDs[fn] = m.TypeIDs[m.Funcs[fn].Type]
	}
	linked := make([]*function, len(funcs))
	_ = parallel.Each(len(funcs), func(l *linker, i int) error {
		linked[i] = l.link(funcs[i], m.NullGuard)
		return nil
	})
	for i, f := range funcs {
		image.install(f.Index, linked[i])
	}
	return image
}

func (image *Image) raiseWorkPerFuel(to int64) {
	for old := image.workPerFuel.Load(); to > old && !image.workPerFuel.CompareAndSwap(old, to); {
		old = image.workPerFuel.Load()
	}
}

func (image *Image) install(fn uint32, f *function) {
	image.raiseWorkPerFuel(f.freeLoops)
	image.functions[fn].Store(f)
	image.keepCalls(fn, f)
}

// neverFits is a frame size that sends a call through Run.
const neverFits = MaxStackBytes + 8

// keepCalls makes calls of a function stay in the VM. In a lazy image other machines may be reading the
// entry, and whichever half they see first, they leave the call to Run.
func (image *Image) keepCalls(fn uint32, f *function) {
	frameBytes := 8 * uint64(f.slots)
	if f.cleared > quickClear {
		frameBytes = neverFits // so that Run adds its uncounted work
	}
	atomic.StoreUint64(&image.entries[fn].frameBytes, frameBytes)
	atomic.StorePointer(&image.entries[fn].code, unsafe.Pointer(&f.code[0]))
}

// keepsCalls reports whether a call of a function stays in the VM.
func (image *Image) keepsCalls(fn uint32) bool {
	if atomic.LoadPointer(&image.entries[fn].code) != nil {
		return true
	}
	if !image.lazy || image.module.Funcs[fn].Import != nil {
		return false
	}
	image.keepCalls(fn, image.function(fn))
	return true
}

// sibling returns an image of the same lowerings, so that a machine can move between the two as it stands.
func (image *Image) sibling() *Image {
	sibling := *image
	sibling.entries = slices.Clone(image.entries)
	return &sibling
}

// Keeping returns a sibling of the image in which calls of further functions stay in the VM. See [Machine.UseSibling].
func (image *Image) Keeping(fns []uint32) *Image {
	sibling := image.sibling()
	_ = parallel.Each(len(fns), func(_ *struct{}, i int) error {
		sibling.keepCalls(fns[i], image.function(fns[i]))
		return nil
	})
	return sibling
}

// Lazy returns a sibling of the image in which every call stays in the VM. Each function is lowered when it is first called.
func (image *Image) Lazy() *Image {
	sibling := image.sibling()
	sibling.lazy = true
	for fn := range sibling.entries {
		if sibling.entries[fn].code == nil {
			sibling.entries[fn].frameBytes = neverFits
		}
	}
	return sibling
}

const quickClear = 256 // slots

// With returns a copy of the image in which the given functions are bytecode of other lowerings.
// Frames move between the two through Export and Import. The image must not be lazy.
func (image *Image) With(lowerings map[uint32]bytecode.Options) *Image {
	derived := &Image{
		module: image.module, entries: slices.Clone(image.entries), typeIDs: image.typeIDs,
		functions: make([]atomic.Pointer[function], len(image.functions)), options: map[uint32]bytecode.Options{},
		workPerFuel: new(atomic.Int64), sampled: image.sampled,
	}
	for fn := range image.functions {
		derived.functions[fn].Store(image.functions[fn].Load())
	}
	derived.raiseWorkPerFuel(image.workPerFuel.Load())
	maps.Copy(derived.options, image.options)
	maps.Copy(derived.options, lowerings)
	fns := slices.Collect(maps.Keys(lowerings))
	_ = parallel.Each(len(fns), func(_ *struct{}, i int) error {
		derived.install(fns[i], derived.lower(fns[i]))
		return nil
	})
	return derived
}

// Sampled returns an image in which Run reports a spent budget, as Overdue, before the function that spent it returns.
// Frames move between the two through Export and Import. The image must not be lazy.
func (image *Image) Sampled() *Image {
	var kept []uint32
	for fn, e := range image.entries {
		if e.code != nil {
			kept = append(kept, uint32(fn))
		}
	}
	empty := NewImage(image.module, nil)
	empty.options, empty.sampled = image.options, true
	return empty.Keeping(kept)
}

func (image *Image) lower(fn uint32) *function {
	options := image.options[fn]
	options.ChecksReturns = options.ChecksReturns || image.sampled
	code, frames := bytecode.CompileWithMap(image.module, fn, options)
	f := new(linker).link(code, image.module.NullGuard)
	f.mapOnce.Do(func() { f.frames = frames })
	image.raiseWorkPerFuel(f.freeLoops)
	return f
}

func (image *Image) function(fn uint32) *function {
	slot := &image.functions[fn]
	if slot.Load() == nil {
		slot.CompareAndSwap(nil, image.lower(fn))
	}
	return slot.Load()
}

// Map returns the map of the image's lowering of fn, or nil if its bytecode was altered after compiling.
func (image *Image) Map(fn uint32) *bytecode.Map {
	f := image.function(fn)
	f.mapOnce.Do(func() {
		if fresh := image.lower(fn); fresh.slots == f.slots && slices.Equal(fresh.code, f.code) {
			f.frames = fresh.frames
		}
	})
	return f.frames
}
