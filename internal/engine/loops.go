package engine

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/rewrite/unwind"
	"github.com/emterp/emterp/internal/wasm"
)

// loops compiles, in the background, the ways back into compiled code for frames that the VM has taken over.
// All instances of a build share it.
type loops struct {
	code  backend.Code
	known sync.Map // loopKey to *loop

	ctx        context.Context
	background sync.WaitGroup
	compilers  chan struct{} // has a place for each loop that may be compiled at once
}

type loopKey struct{ fn, offset uint32 }

// loop is a loop that the VM has found itself in.
type loop struct {
	site  int // zero if compiled code cannot be entered there
	heat  atomic.Int64
	begun atomic.Bool
	code  atomic.Pointer[backend.Loop]
}

// A loop is compiled once the VM has spent about a tenth of the time that compiling will take.
const (
	baseHeat           = 50_000
	heatPerInstruction = 100
	// exitHeat is what leaving an inner loop's code for an outer loop costs.
	exitHeat = 2000

	loopsAtOnce = 2
)

func (ls *loops) start(ctx context.Context, code backend.Code) {
	ls.ctx, ls.code, ls.compilers = backend.InBackground(ctx), code, make(chan struct{}, loopsAtOnce)
}

// at returns the loop whose head is at an offset.
func (ls *loops) at(fn, offset uint32) *loop {
	known, ok := ls.known.Load(loopKey{fn, offset})
	if !ok {
		site := 0
		if m := ls.code.Module(); m.Plan.CanResume(fn) {
			site = slices.IndexFunc(m.Sites(fn), func(s unwind.Site) bool { return s.Offset == offset && !s.Calling })
		}
		known, _ = ls.known.LoadOrStore(loopKey{fn, offset}, &loop{site: max(site, 0)})
	}
	return known.(*loop)
}

// warm counts fuel that the VM has spent in a loop. Once the loop is worth it, or if eager, it is
// compiled, and so is the outermost loop around it, where the frame is likely to end up.
func (ls *loops) warm(fn, offset uint32, spent int64, eager bool) *loop {
	l, m := ls.at(fn, offset), ls.code.Module().Source
	if l.begun.Load() {
		return l
	}
	threshold := baseHeat + heatPerInstruction*int64(m.Funcs[fn].Facts.Instructions)
	if eager || l.heat.Add(spent) >= threshold {
		ls.compile(fn, l)
		ls.compile(fn, ls.at(fn, outermostLoop(m, fn, offset)))
	}
	if eager {
		ls.background.Wait()
	}
	return l
}

func (ls *loops) compile(fn uint32, l *loop) {
	if l.begun.Swap(true) || l.site == 0 {
		return
	}
	ls.background.Go(func() {
		// If the back end refuses, the VM goes on with the loop.
		if code, err := ls.compileSite(fn, l.site); err == nil {
			l.code.Store(&code)
		}
	})
}

func (ls *loops) compileSite(fn uint32, site int) (backend.Loop, error) {
	ls.compilers <- struct{}{}
	defer func() { <-ls.compilers }()
	if err := ls.ctx.Err(); err != nil {
		return nil, err
	}
	return ls.code.CompileLoop(ls.ctx, fn, site)
}

// prepare compiles a loop of each function in the background, which on some back ends serves all its loops.
// The channel is closed when that is over.
func (ls *loops) prepare(fns []uint32) <-chan struct{} {
	m, done := ls.code.Module(), make(chan struct{})
	ls.background.Go(func() {
		defer close(done)
		for _, fn := range fns {
			if !m.Plan.CanResume(fn) {
				continue
			}
			const entry = 1 // the first site
			if site := slices.IndexFunc(m.Sites(fn)[entry:], func(s unwind.Site) bool { return !s.Calling }); site >= 0 {
				_, _ = ls.compileSite(fn, entry+site) // a failure shows again when the loop is wanted
			}
		}
	})
	return done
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
