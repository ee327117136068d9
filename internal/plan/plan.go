// Package plan decides how each function of a module runs, and why. A Plan is computed once and never changed.
package plan

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/emterp/emterp/internal/rewrite/unwind"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/sys/parallel"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
	"github.com/emterp/emterp/internal/wasm/memo"
	"github.com/emterp/emterp/whitelist"
)

// Metering says what compiled code counts.
type Metering uint8

// The kinds of metering.
const (
	// Unmetered code cannot be interrupted.
	Unmetered Metering = iota
	// Estimated code counts an upper bound of its work, at loop heads and checked entries.
	Estimated
	// Exact code counts fuel as the VM does.
	Exact
	// Profiled code is Exact, and also polls before it leaves a function, so that polls sample the work.
	Profiled
)

// CountsFuel reports whether compiled code and the VM draw on one budget.
func (m Metering) CountsFuel() bool { return m == Exact || m == Profiled }

// Import says what calling an imported function can do to the stack.
type Import struct {
	// Suspends is set if it can hand control back to the embedder.
	Suspends bool
	// Setjmp needs its caller's frame, and Longjmp abandons frames.
	Setjmp, Longjmp bool
	// ReadsFrames and UsesThreads need every frame beneath them as data.
	ReadsFrames, UsesThreads bool
}

// Request is all that a Plan depends on beside the module.
type Request struct {
	// List holds the mode that the whitelist gives each function.
	List    []whitelist.Mode
	Imports []Import
	// StopsAnywhere makes the unlisted functions hot.
	StopsAnywhere bool
	Metering      Metering
	// TooCostly holds the functions that the back end would take too long to compile.
	TooCostly []uint32

	// Cache keeps what is slow to work out. The plan does not depend on it.
	Cache cache.Folder
}

// Key tells a request from every other for the same module.
func (r *Request) Key() string {
	return ListKey(r.List) + fmt.Sprint(r.Imports, r.StopsAnywhere, r.Metering, r.TooCostly)
}

// ListKey returns a list as a byte for each function.
func ListKey(list []whitelist.Mode) string {
	key := make([]byte, len(list))
	for fn, mode := range list {
		key[fn] = byte(mode)
	}
	return string(key)
}

// Plan says how a module runs.
type Plan struct {
	Request
	Graph *callgraph.Graph

	// Modes and Reasons have an entry for each function. An import's mode is Native.
	Modes   []whitelist.Mode
	Reasons []Reason

	// The slices below have an entry for each node of the graph.

	// Checked marks the functions whose entry is a place to poll. Every recursion passes through one,
	// and between two polling places lies bounded work. It depends on the module alone.
	Checked []bool
	// Unwinds marks the callees after which hot code must check whether it is unwinding.
	Unwinds []bool
	// Guarded marks the native functions beneath which a stop can be wanted. A global counts their frames.
	Guarded []bool
	// MayPark marks the functions that can lead to a suspension under a native frame.
	MayPark []bool
	// MayReenter marks the functions that can lead to bytecode.
	MayReenter []bool

	weights []int32
	between sync.Map // see GuardedBetween
}

// New makes the plan of a module.
func New(g *callgraph.Graph, r Request) *Plan {
	p := &Plan{Request: r, Graph: g}
	p.findChecked()
	p.assignModes()
	p.Unwinds = g.Reaching(p.stopsItself, p.isNative)
	p.interpretCrowded()
	p.Guarded = g.Reaching(p.stopsItself, nil)
	for fn := range uint32(len(p.Modes)) {
		p.Guarded[fn] = p.Guarded[fn] && p.isNative(fn)
	}
	suspends := g.Reaching(func(fn uint32) bool { return p.imported(fn).Suspends }, nil)
	p.MayPark = g.Reaching(func(fn uint32) bool { return suspends[fn] && p.isNative(fn) }, nil)
	p.MayReenter = g.Reaching(func(fn uint32) bool {
		return p.Modes[fn] == whitelist.Bytecode || p.Unwinds[fn] && p.Reasons[fn] != Imported
	}, nil)
	return p
}

// Interpreted returns the plan of a module that has yet to be compiled. It takes next to no time.
func Interpreted(g *callgraph.Graph, r Request) *Plan {
	none := make([]bool, len(g.Callees))
	p := &Plan{Request: r, Graph: g, Checked: none, Unwinds: none, Guarded: none, MayPark: none, MayReenter: none}
	if r.Metering.CountsFuel() { // which runs out at the same places under every plan
		p.findChecked()
	}
	p.Modes, p.Reasons = make([]whitelist.Mode, len(r.List)), make([]Reason, len(r.List))
	for fn := len(r.Imports); fn < len(r.List); fn++ {
		if r.List[fn] == whitelist.Bytecode {
			p.assign(uint32(fn), ListedAsBytecode)
		} else {
			p.assign(uint32(fn), NotCompiledYet)
		}
	}
	return p
}

func (p *Plan) findChecked() {
	type weighed struct {
		Checked []bool
		Weights []int32
	}
	w := memo.Value(memo.For(p.Cache, p.Graph.Module), "weights", "", func() weighed {
		p.weigh()
		return weighed{p.Checked, p.weights}
	})
	p.Checked, p.weights = w.Checked, w.Weights
}

func (p *Plan) assignModes() {
	p.Modes, p.Reasons = make([]whitelist.Mode, len(p.List)), make([]Reason, len(p.List))
	areRead := p.Graph.Reaching(func(fn uint32) bool { return p.imported(fn).ReadsFrames }, nil)
	useThreads := p.Graph.Reaching(func(fn uint32) bool { return p.imported(fn).UsesThreads }, nil)
	for i, listed := range p.List {
		switch fn := uint32(i); {
		case i < len(p.Imports):
			p.assign(fn, Imported)
		case listed == whitelist.Bytecode:
			p.assign(fn, ListedAsBytecode)
		case p.callsSetjmp(fn):
			p.assign(fn, CallsSetjmp)
		case listed == whitelist.Hot:
			p.assign(fn, ListedAsHot)
		case areRead[fn]:
			p.assign(fn, ScannedByCollector)
		case p.StopsAnywhere || useThreads[fn]:
			p.assign(fn, MustStopAnywhere)
		default:
			p.assign(fn, Unlisted)
		}
	}
	for _, fn := range p.TooCostly {
		p.assign(fn, TooCostlyToCompile)
	}
}

func (p *Plan) assign(fn uint32, why Reason) { p.Modes[fn], p.Reasons[fn] = reasons[why].mode, why }

// interpretCrowded leaves to the VM the functions that would be mostly code for unwinding.
func (p *Plan) interpretCrowded() {
	m := p.Graph.Module
	crowded := memo.Value(memo.For(p.Cache, m), "crowded", p.Key(), func() []bool {
		crowded := make([]bool, len(p.Modes))
		_ = parallel.Each(len(crowded), func(_ *struct{}, i int) error {
			crowded[i] = p.HasSites(uint32(i)) && unwind.SavesTooMuch(m, uint32(i), p.CallUnwinds)
			return nil
		})
		return crowded
	})
	for fn := range crowded {
		if crowded[fn] {
			p.assign(uint32(fn), TooManyLiveValues)
		}
	}
}

func (p *Plan) imported(fn uint32) Import {
	if int(fn) < len(p.Imports) {
		return p.Imports[fn]
	}
	return Import{}
}

func (p *Plan) isNative(fn uint32) bool { return p.Reasons[fn] == Unlisted }

func (p *Plan) callsSetjmp(fn uint32) bool {
	for _, callee := range p.Graph.Callees[fn] {
		if int(callee) >= len(p.Imports) {
			break // imports come first
		}
		if p.Imports[callee].Setjmp {
			return true
		}
	}
	return false
}

// stopsItself reports whether frames can begin to unwind in fn.
func (p *Plan) stopsItself(fn uint32) bool {
	if p.Modes[fn] == whitelist.Hot {
		return p.Metering != Unmetered && (p.Checked[fn] || p.Graph.Module.Funcs[fn].Facts.HasLoop())
	}
	return p.Modes[fn] == whitelist.Bytecode || p.imported(fn) != Import{}
}

// CallUnwinds reports whether frames can be unwinding when a call instruction returns.
func (p *Plan) CallUnwinds(call *wasm.Instr) bool { return p.Unwinds[p.Graph.Target(call)] }

// HasSites reports whether compiled code of fn can unwind.
func (p *Plan) HasSites(fn uint32) bool {
	return p.Modes[fn] == whitelist.Hot || p.Reasons[fn] == CallsSetjmp
}

// MayResume reports whether an interpreted frame of fn may go on in compiled code, from a loop's head. An
// unlisted function has such frames after a start on the VM, or a restore.
func (p *Plan) MayResume(fn uint32) bool {
	return p.Graph.Module.Funcs[fn].Facts.HasLoop() && (p.HasSites(fn) || p.isNative(fn))
}

// CanResume is MayResume, made certain. It takes time.
func (p *Plan) CanResume(fn uint32) bool {
	return p.MayResume(fn) && (p.HasSites(fn) || !unwind.SavesTooMuch(p.Graph.Module, fn, p.CallUnwinds))
}

// Fingerprint holds all of the plan that compiled code depends on.
func (p *Plan) Fingerprint() []byte {
	data := append([]byte(ListKey(p.Modes)), byte(p.Metering))
	for _, marks := range [][]bool{p.Checked, p.Unwinds, p.Guarded} {
		for node, marked := range marks {
			if marked {
				data = binary.AppendUvarint(data, uint64(node)+1)
			}
		}
		data = append(data, 0)
	}
	return data
}

// Has reports whether a defined function has one of the reasons.
func (p *Plan) Has(some ...Reason) bool {
	return slices.ContainsFunc(p.Reasons, func(why Reason) bool { return slices.Contains(some, why) })
}

// Weight returns the most instructions that a call of fn can run outside loops and checked callees.
func (p *Plan) Weight(fn uint32) int32 { return p.weights[fn] }

// GuardedBetween returns the guarded functions that can lie between two frames of one call into compiled code.
// It serves a back end that has seen only part of a stack.
func (p *Plan) GuardedBetween(outer, inner uint32) []uint32 {
	key := [2]uint32{outer, inner}
	if known, ok := p.between.Load(key); ok {
		return known.([]uint32)
	}
	endsCall := func(fn uint32) bool { return fn != outer && fn != inner && p.Modes[fn] == whitelist.Bytecode }
	below := p.Graph.ReachableFrom(func(fn uint32) bool { return fn == outer }, endsCall)
	above := p.Graph.Reaching(func(fn uint32) bool { return fn == inner }, endsCall)
	var fns []uint32
	for fn := range p.Modes {
		if below[fn] && above[fn] && p.Guarded[fn] {
			fns = append(fns, uint32(fn))
		}
	}
	p.between.Store(key, fns)
	return fns
}
