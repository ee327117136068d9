package lowering

import (
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
)

// tails is what the functions of a module share of tail calls.
//
// Most tail calls cannot recur, and become a call and a return. For the others, the first function of a chain calls a
// trampoline. Each later one puts its callee and arguments in registers and returns there. Callers see none of this.
type tails struct {
	// recurs marks the nodes of the call graph that lie on or between cycles of tail calls.
	recurs []bool
	// entered marks the functions that a trampoline may call.
	entered []bool
	// next is zero, or a trampoline's case that is to run, or fromTrampoline.
	next        uint32
	trampolines []*trampoline
	byResults   map[string]*trampoline
}

// fromTrampoline tells a function, until its first instruction, that its caller is a trampoline.
const fromTrampoline = -1

// trampoline serves the functions that have the same results.
type trampoline struct {
	fn    uint32
	cases []callee
	index map[callee]int
}

// callee is what a call instruction names.
type callee struct {
	op           wasm.Opcode
	index, table uint32
}

func (m *module) planTails() {
	t, g := &m.tails, m.graph
	callees := make([][]uint32, len(g.Callees))
	copy(callees[len(m.source.Funcs):], g.Callees[len(m.source.Funcs):])
	for fn, f := range m.source.Funcs {
		if f.Facts.Kinds&wasm.TailCalls == 0 {
			continue
		}
		for w := m.source.Walk(uint32(fn)); w.Next(); {
			if w.Op.Is(wasm.TailCalls) && w.Reachable() {
				callees[fn] = append(callees[fn], g.Target(&w.Instr))
			}
		}
	}
	t.recurs = betweenCycles(callees)
	t.entered = slices.Clone(t.recurs)
	for node := len(m.source.Funcs); node < len(callees); node++ {
		for _, member := range callees[node] {
			t.entered[member] = t.entered[member] || t.recurs[node]
		}
	}
	if slices.Contains(t.recurs, true) {
		t.next, t.byResults = m.addRegister("next_call", wasm.I32), map[string]*trampoline{}
	}
}

// betweenCycles marks the nodes that both lead to a cycle and follow one.
func betweenCycles(successors [][]uint32) []bool {
	predecessors := make([][]uint32, len(successors))
	for node, list := range successors {
		for _, next := range list {
			predecessors[next] = append(predecessors[next], uint32(node))
		}
	}
	marked := slices.Repeat([]bool{true}, len(successors))
	peel := func(out, in [][]uint32) {
		left := make([]int, len(out))
		var ends []uint32
		for node := range out {
			if left[node] = len(out[node]); left[node] == 0 {
				ends = append(ends, uint32(node))
			}
		}
		for i := 0; i < len(ends); i++ {
			marked[ends[i]] = false
			for _, node := range in[ends[i]] {
				if left[node]--; left[node] == 0 {
					ends = append(ends, node)
				}
			}
		}
	}
	peel(successors, predecessors)
	peel(predecessors, successors)
	return marked
}

// enterChain begins a function that a trampoline may have called. The local chained says whether one has.
func (f *function) enterChain() {
	t := &f.tails
	if t.recurs[f.fn] {
		f.chained = f.newLocal(wasm.I32)
		f.getGlobal(t.next)
		f.set(f.chained)
	}
	if t.entered[f.fn] {
		f.assign(t.next, 0)
	}
}

func (f *function) tailCall() {
	w, t := f.w, &f.tails
	call := callee{wasm.OpCall, w.Index, 0}
	if w.Op == wasm.OpReturnCallIndirect {
		call = callee{wasm.OpCallIndirect, w.Index, w.Index2}
	}
	switch {
	case call.op == wasm.OpCall && f.jumps.isLongjmp[call.index]:
		f.call(f.longjmpFunc())
	case !t.recurs[f.fn] || !t.recurs[f.graph.Target(&w.Instr)]:
		call.write(&f.emitter)
	default:
		results := f.out.FuncType(f.fn).Results
		bounce := f.trampolineFor(results)
		for _, register := range slices.Backward(f.arguments(call)) {
			f.setGlobal(register)
		}
		f.assign(t.next, bounce.caseOf(call))
		f.get(f.chained)
		f.when(func() {
			f.zeros(results)
			f.Op(wasm.OpReturn)
		})
		f.call(bounce.fn)
	}
	f.Op(wasm.OpReturn) // with any exception, past this function's handlers
}

func (c callee) write(e *emitter) { e.Instr(&wasm.Instr{Op: c.op, Index: c.index, Index2: c.table}) }

// arguments returns the registers of a call's operands.
func (m *module) arguments(c callee) []uint32 {
	if c.op == wasm.OpCall {
		return m.registers(m.out.FuncType(c.index).Params)
	}
	return m.registers(append(slices.Clip(m.out.Types[c.index].Params), wasm.I32))
}

func (m *module) trampolineFor(results []wasm.ValType) *trampoline {
	t, signature := &m.tails, wasm.FuncType{Results: results}
	key := signature.String()
	if t.byResults[key] == nil {
		fn := m.addFunc(fmt.Sprint("tail_call_", len(t.trampolines)), signature, func(*emitter) {})
		t.byResults[key] = &trampoline{fn: fn, index: map[callee]int{}}
		t.trampolines = append(t.trampolines, t.byResults[key])
	}
	return t.byResults[key]
}

func (t *trampoline) caseOf(c callee) int32 {
	if t.index[c] == 0 {
		t.cases = append(t.cases, c)
		t.index[c] = len(t.cases)
	}
	return int32(t.index[c])
}

func (m *module) defineTrampolines() {
	next, written := m.tails.next, callgraph.WrittenTables(m.source)
	for _, t := range m.tails.trampolines {
		var e emitter
		again := e.open(wasm.OpLoop, wasm.EmptyBlock)
		e.choose(len(t.cases), func() { e.compare(next, wasm.OpI32Sub, 1) }, func(i int) {
			call := t.cases[i]
			arguments := m.arguments(call)
			for _, register := range arguments {
				e.getGlobal(register)
			}
			e.assign(next, fromTrampoline)
			if call.op == wasm.OpCallIndirect && !written[call.table] {
				m.spareHost(&e, call, arguments[len(arguments)-1])
			}
			call.write(&e)
			e.compare(next, wasm.OpI32GtS, 0)
			e.brIf(again)
			e.assign(next, 0)
			e.Op(wasm.OpReturn)
		})
		e.end()
		e.Op(wasm.OpUnreachable, wasm.OpEnd)
		m.out.Funcs[t.fn].Code = e.Writer
	}
}

// spareHost takes fromTrampoline back if a slot of a table holds a function of the host's, which would leave it for
// the next function that it calls to find.
func (m *module) spareHost(e *emitter, call callee, slot uint32) {
	source := m.source
	e.compare(slot, wasm.OpI32GeU, int32(source.Tables[call.table].Min))
	for _, segment := range source.Elems {
		if segment.Mode != wasm.Active || segment.Table != call.table || segment.Offset.Op != wasm.OpI32Const {
			continue
		}
		for i, item := range segment.Items {
			if item.Op == wasm.OpRefFunc && source.Funcs[item.Lo].Import != nil && source.TypeIDs[source.Funcs[item.Lo].Type] == source.TypeIDs[call.index] {
				e.compare(slot, wasm.OpI32Eq, int32(segment.Offset.Lo)+int32(i))
				e.Op(wasm.OpI32Or)
			}
		}
	}
	e.when(func() { e.assign(m.tails.next, 0) })
}
