package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/wasm/memo"
	"github.com/emterp/emterp/whitelist"
)

// Strategy says what compiles a program, and when.
//
// Frames are portable, so a guest need not wait. It starts on the VM, and moves to each back end's code when that is ready.
type Strategy struct {
	Backend backend.Backend
	// Faster, if not nil, is compiled in the background once a program has run long enough to repay that.
	Faster backend.Backend
	// Waits compiles with Backend before the first instance is made.
	Waits bool
	Cache cache.Folder
	// OnFailure, if not nil, is told from any goroutine why a compile in the background has failed.
	OnFailure func(error)
}

func (s *Strategy) needsGuardPages() bool {
	return s.Backend.NeedsGuardPages() || s.Faster != nil && s.Faster.NeedsGuardPages()
}

// Sizes of a module's code, in bytes.
const (
	// quickToCompile takes about ten milliseconds. Starting on the VM would save less than it costs.
	quickToCompile = 40 << 10
	// quickToLoad takes some tens of milliseconds from the cache.
	quickToLoad = 4 << 20
)

// How long guests must have run before a compile begins.
const (
	// The first back end waits for about a sixtieth of the time that it will take, so that a small job does without it.
	firstDelay, firstDelayPerByte = 3 * time.Millisecond, 4 * time.Nanosecond
	// compileTimePerByte is about what the first back end takes.
	compileTimePerByte = 150 * time.Nanosecond
	// The faster back end waits for a tenth of the time that it will take, within bounds. Its work is kept if the run ends first.
	delayPerByte       = time.Microsecond
	minDelay, maxDelay = 200 * time.Millisecond, 2 * time.Second
)

// variant is a program's builds for one way of running.
type variant struct {
	p     *Program
	key   buildKey
	size  int     // of the code that is to be compiled
	tiers []*tier // slowest first

	interpreted func() *build
	consulted   sync.Once     // the cache
	earlierWork time.Duration // see noteWork
	noted       sync.Once
	work        atomic.Int64 // nanoseconds that instances have run while a faster tier was to come
}

// tier is the build of one back end.
type tier struct {
	v       *variant
	backend backend.Backend
	rank    int
	delay   time.Duration
	plan    func() *plan.Plan

	begun atomic.Bool
	ended chan struct{} // closed once build or err is set
	build atomic.Pointer[build]
	err   error
	// closing orders the end of a compile and the closing of the program.
	closing sync.Mutex
}

func newVariant(p *Program, key buildKey) *variant {
	v := &variant{p: p, key: key}
	for fn, mode := range p.list {
		if mode != whitelist.Bytecode {
			v.size += len(p.Module.Funcs[fn].Code)
		}
	}
	v.interpreted = sync.OnceValue(func() *build {
		return &build{Plan: plan.Interpreted(p.Graph, p.request(key)), image: p.tunedImage(key.metering).Lazy()}
	})
	v.addTier(p.strategy.Backend, max(firstDelay, firstDelayPerByte*time.Duration(v.size)))
	if p.strategy.Faster != nil && v.size > 0 {
		v.addTier(p.strategy.Faster, min(max(delayPerByte*time.Duration(v.size), minDelay), maxDelay))
	}
	return v
}

func (v *variant) addTier(compiler backend.Backend, delay time.Duration) {
	t := &tier{v: v, backend: compiler, rank: len(v.tiers) + 1, delay: delay, ended: make(chan struct{})}
	t.plan = sync.OnceValue(func() *plan.Plan {
		r := v.p.request(v.key)
		// To leave a tier, a guest must unwind. But if its list is incomplete, it must find out what is missing.
		r.StopsAnywhere = r.StopsAnywhere || t != v.fastest() && r.Metering != plan.Unmetered && !v.p.incomplete()
		return v.p.planOn(compiler, r)
	})
	v.tiers = append(v.tiers, t)
}

func (v *variant) fastest() *tier { return v.tiers[len(v.tiers)-1] }

func (v *variant) plan() *plan.Plan { return v.fastest().plan() }

// ready returns the fastest build of the first so many tiers that is finished, or nil.
func (v *variant) ready(tiers int) *build {
	for _, t := range slices.Backward(v.tiers[:tiers]) {
		if b := t.build.Load(); b != nil {
			return b
		}
	}
	return nil
}

// start returns the build for a new instance that can use the first so many tiers. It is compiled if wanted, or if that is quick.
func (v *variant) start(tiers int, wantsCompiled bool) (*build, error) {
	if v.p.ctx.Err() != nil {
		return nil, ErrClosed
	}
	v.consulted.Do(v.consultCache)
	if b := v.ready(tiers); b != nil {
		return b, nil
	}
	if wantsCompiled || v.p.strategy.Waits || v.size < quickToCompile || v.isOverdue() {
		return v.tiers[0].wait(context.Background())
	}
	return v.interpreted(), nil
}

// consultCache loads the fastest tier that has been compiled before: now if that is quick, or else in the background.
func (v *variant) consultCache() {
	if key, usable := v.workKey(); usable {
		noted, _ := v.p.strategy.Cache.Get(key)
		v.earlierWork, _ = time.ParseDuration(string(noted))
	}
	for _, t := range slices.Backward(v.tiers) {
		if !t.isWorthMarking() || !t.wasCompiled() {
			continue
		}
		if v.size > quickToLoad {
			t.begun.Store(true)
			go t.loadInBackground()
			return
		}
		if code, err := t.backend.Load(t.plan()); err == nil {
			t.begun.Store(true)
			t.end(code, nil)
			return
		}
	}
}

// isOverdue reports whether earlier runs, all too short for a compile to end, have together spent as long on the VM as it takes.
func (v *variant) isOverdue() bool { return v.earlierWork > compileTimePerByte*time.Duration(v.size) }

// noteWork adds the time that this run has spent on the VM to that of earlier ones, if its first instance ends without compiled code.
func (v *variant) noteWork() {
	if key, usable := v.workKey(); usable && v.work.Load() > 0 && v.ready(len(v.tiers)) == nil {
		v.p.strategy.Cache.Put(key, []byte((v.earlierWork + time.Duration(v.work.Load())).String()))
	}
}

// workKey is usable for a module whose code is quicker to load than a short job is on the VM.
func (v *variant) workKey() (key cache.Key, usable bool) {
	if v.size > quickToLoad || !v.tiers[0].isWorthMarking() {
		return key, false
	}
	key, usable = v.tiers[0].marker()
	return cache.KeyOf("work", key.String()), usable
}

func (v *variant) compileFastest(ctx context.Context) (*build, error) {
	v.consulted.Do(v.consultCache)
	b, err := v.fastest().wait(ctx)
	if err != nil && ctx.Err() == nil {
		return v.tiers[0].wait(ctx)
	}
	return b, err
}

// ran counts work that an instance has done in a build of some rank, and begins the compile that is due.
// It reports whether any of the first so many tiers may yet improve on that build.
func (v *variant) ran(work time.Duration, rank, tiers int) (improves bool) {
	total := time.Duration(v.work.Add(int64(work)))
	better := v.tiers[rank:tiers]
	for _, t := range better {
		improves = improves || !t.hasFailed()
	}
	if slices.ContainsFunc(better, (*tier).isUnderWay) { // one at a time
		return improves
	}
	for _, t := range better {
		if total >= t.delay && v.ready(tiers).slowerThan(t) && t.begun.CompareAndSwap(false, true) {
			go t.compileInBackground()
			break
		}
	}
	return improves
}

func (b *build) slowerThan(t *tier) bool { return b == nil || b.rank < t.rank }

func (t *tier) hasEnded() bool {
	select {
	case <-t.ended:
		return true
	default:
		return false
	}
}

func (t *tier) isUnderWay() bool { return t.begun.Load() && !t.hasEnded() }

func (t *tier) hasFailed() bool { return t.hasEnded() && t.err != nil }

// wait compiles the tier, unless that is under way already. The compile outlasts ctx, for others to use.
func (t *tier) wait(ctx context.Context) (*build, error) {
	if t.begun.CompareAndSwap(false, true) {
		go t.compile(t.v.p.ctx)
	}
	select {
	case <-t.ended:
		return t.build.Load(), t.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (t *tier) compile(ctx context.Context) {
	if !needsCode(t.plan()) || ctx.Err() != nil {
		t.end(nil, nil)
		return
	}
	code, err := t.backend.Compile(ctx, t.plan())
	if key, usable := t.marker(); usable && err == nil && t.isWorthMarking() {
		t.v.p.strategy.Cache.Put(key, nil)
	}
	t.end(code, err)
}

func (t *tier) loadInBackground() {
	code, err := t.backend.Load(t.plan())
	if err != nil {
		t.compileInBackground()
		return
	}
	t.end(code, nil)
}

func (t *tier) compileInBackground() {
	t.compile(backend.InBackground(t.v.p.ctx))
	if report := t.v.p.strategy.OnFailure; report != nil && t.err != nil && !errors.Is(t.err, ErrClosed) {
		report(t.err)
	}
}

// isWorthMarking is false for a tier that instances wait for anyway.
func (t *tier) isWorthMarking() bool {
	return t.rank > 1 || t.v.size >= quickToCompile && !t.v.p.strategy.Waits
}

// marker names the cache's note that the tier has been compiled. Unlike the code's own key, it needs no plan.
func (t *tier) marker() (cache.Key, bool) {
	p := t.v.p
	return memo.Key(p.Module, "compiled", t.backend.Name(), fmt.Sprint(t.v.key, t == t.v.fastest(), p.Suspends), plan.ListKey(p.list))
}

func (t *tier) wasCompiled() bool {
	key, usable := t.marker()
	if usable {
		_, usable = t.v.p.strategy.Cache.Get(key)
	}
	return usable
}

func (t *tier) end(code backend.Code, err error) {
	t.closing.Lock()
	defer t.closing.Unlock()
	defer close(t.ended)
	switch {
	case t.v.p.ctx.Err() != nil:
		t.err = ErrClosed
		if code != nil {
			_ = code.Close() // nobody is left to tell
		}
	case err != nil:
		t.err = fmt.Errorf("compiling with %s: %w", t.backend.Name(), err)
	default:
		b := newBuild(t.v.p, t.plan(), code)
		b.rank, b.backend = t.rank, t.backend.Name()
		t.build.Store(b)
	}
}

// close does not wait for a compile that is under way, which frees its own result.
func (t *tier) close() error {
	t.closing.Lock()
	defer t.closing.Unlock()
	if b := t.build.Swap(nil); b != nil {
		return b.close()
	}
	return nil
}
