package engine

import (
	"slices"
	"sync/atomic"

	"github.com/tetratelabs/wazero/api"

	"github.com/emterp/emterp/asyncify"
	"github.com/emterp/emterp/internal/native"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
	"github.com/emterp/emterp/whitelist"
)

type loopKey struct{ fn, offset uint32 }

// loop is a loop of a hot function that the VM has found itself in. All instances share it.
type loop struct {
	site  int // zero if the loop can have no copy
	heat  atomic.Int64
	begun atomic.Bool
	code  atomic.Pointer[compiledCode]
}

// A copy is compiled once the VM has spent about a tenth of the time that compiling will take.
const (
	baseHeat           = 50_000
	heatPerInstruction = 100
	// exitHeat is what leaving an inner loop's copy for an outer loop costs.
	exitHeat = 2000
)

// Each loop's copy may be as large as its function, so a program's copies are bounded together.
const (
	copiesAtOnce  = 2
	baseCopyRoom  = 4 << 20 // bytes of source code
	copiesPerByte = 4       // of the native part
)

// loopAt returns the loop whose head is at an offset.
func (b *build) loopAt(fn, offset uint32) *loop {
	known, ok := b.loops.Load(loopKey{fn, offset})
	if !ok {
		site := slices.IndexFunc(b.generated.Sites(fn), func(s asyncify.Site) bool { return s.Offset == offset && !s.Calling })
		known, _ = b.loops.LoadOrStore(loopKey{fn, offset}, &loop{site: max(site, 0)})
	}
	return known.(*loop)
}

// outermostLoop returns the head of the outermost loop around an offset.
func outermostLoop(m *wasm.Module, fn, offset uint32) (head uint32) {
	depth := 0
	for w := m.Walk(fn); w.Next() && w.Offset < offset; {
		if w.Op == wasm.OpLoop && depth == 0 {
			head, depth = w.Offset+uint32(len(w.Bytes())), len(w.Blocks)+1
		} else if w.Op == wasm.OpEnd && len(w.Blocks) == depth {
			depth = 0
		}
	}
	return head
}

// warm returns the loop that an interpreted frame is at the head of. Once a loop is wanted, its copy is
// compiled in the background, and so is that of the outermost loop, where the frame is likely to end up.
func (in *Instance) warm(top vm.Place, spent int64) *loop {
	b, m, fn := in.build, in.Program.Module, top.Func
	frames := in.image.Map(fn)
	if frames == nil {
		return new(loop)
	}
	point, _ := frames.AtPC(top.PC, false)
	l := b.loopAt(fn, point.Offset)
	threshold := baseHeat + heatPerInstruction*int64(m.Funcs[fn].Facts.Instructions)
	if !l.begun.Load() && (in.config.EagerLoops || l.heat.Add(spent) >= threshold) {
		b.compileLoop(fn, l)
		b.compileLoop(fn, b.loopAt(fn, outermostLoop(m, fn, point.Offset)))
		if in.config.EagerLoops {
			b.background.Wait()
		}
	}
	return l
}

func (b *build) compileLoop(fn uint32, l *loop) {
	if l.begun.Swap(true) || l.site == 0 {
		return
	}
	b.background.Go(func() {
		b.compilers <- struct{}{}
		defer func() { <-b.compilers }()
		m := b.Graph.Module // every copy repeats the module's types, globals and services
		if b.copyRoom.Add(-int64(len(m.Funcs[fn].Code)+len(m.Types)+len(m.Globals)+len(b.generated.Services))) < 0 {
			return
		}
		if code := b.generated.LoopCopy(fn, l.site); code != nil {
			// If wazero refuses the copy, the VM goes on with the loop.
			if compiled, err := b.compile(code); err == nil {
				l.code.Store(&compiledCode{code, compiled})
			}
		}
	})
}

func (in *Instance) loopCallable(l *loop, code *compiledCode, results int) (*callable, **callable, error) {
	c := &in.compiled
	if len(c.modules) == 0 {
		if err := in.instantiateMain(); err != nil {
			return nil, nil, err
		}
	}
	pool := in.callPool()
	if pool.loops[l] == nil {
		if pool.loops == nil {
			pool.loops = map[*loop]**callable{}
		}
		pool.loops[l] = new(*callable)
	}
	free := pool.loops[l]
	if *free != nil {
		return *free, free, nil
	}
	if c.loops[l] == nil {
		module, err := in.instantiate(*code)
		if err != nil {
			return nil, nil, err
		}
		if c.loops == nil {
			c.loops = map[*loop]api.Module{}
		}
		c.loops[l] = module
	}
	return &callable{c.loops[l].ExportedFunction(native.Name(native.FuncName, 0)), make([]uint64, results), nil}, free, nil
}

// enterLoop continues the top frame, which is at a loop's head, in compiled code if it can. The frame
// stays on the VM's stack meanwhile, for longjmp to find. again says that it is at another loop's head.
func (in *Instance) enterLoop(s *stack, spent int64) (result step, again bool) {
	m, b := s.machine, in.build
	top := m.Top()
	if b.Modes[top.Func] != whitelist.Hot || in.nesting >= maxNesting || !in.mayNest(top.Func) {
		return proceeds, false
	}
	l := in.warm(top, spent)
	code := l.code.Load()
	if code == nil {
		return proceeds, false
	}
	if b.MayPark[top.Func] && s.worker == nil && len(s.levels) == 0 {
		return needsWorker, false
	}
	c, free, err := in.loopCallable(l, code, in.Program.shape(top.Func).results)
	if err != nil {
		return in.fail(err), false
	}
	sp, slots := &in.spill, m.Slots(m.Depth())
	sp.fill = sp.fill[:0]
	for _, v := range b.generated.Sites(top.Func)[l.site].Values {
		sp.fill = append(sp.fill, slots[v.Slot:][:v.Type.Slots()]...)
	}
	sp.filling = sp.fill
	in.Stats.LoopEntries++
	if result = in.callCompiled(s, level{fn: top.Func, code: code.Code, isCopy: true}, c, free); result == jumped {
		return jumped, false
	}
	m.Truncate(m.Depth() - 1)
	if result == failed {
		return failed, false
	}
	in.hurry()
	if len(sp.frames) == 0 {
		return in.setResults(s, c.values), false
	}
	sp.frames[len(sp.frames)-1].place.Mark = top.Mark
	switch {
	case result == proceeds: // the copy reached an enclosing loop
		result = in.rest(s)
		return result, result == proceeds
	case result == waits && in.Program.intrinsics[s.pending.fn] == setjmp:
		if result = in.rest(s); result == proceeds {
			result = in.servePendingIntrinsic(s)
		}
	}
	return result, false
}
