package whitelist

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/sys/textfile"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/wasmtype"
)

// Trace is what one run showed of a module's functions.
type Trace struct {
	frames []traceFrame // a parent comes before its children
	share  []float64    // of the work, by function
}

type traceFrame struct {
	parent int
	// fns holds the frame's function. In a trace of another build it holds all of that name, perhaps none.
	fns []uint32
	// ends counts the stacks that end here, and passes those that end here or further in.
	ends, passes int64
}

// ReadTrace reads what a Recorder wrote. A trace of another build than the module's is matched by name, with a
// warning. If keep is not nil, only the suspensions in the imports that it accepts count.
func ReadTrace(module wasmtype.Module, data []byte, keep func(wasmtype.Import) bool) (t *Trace, warnings []string, err error) {
	m := wasm.Of(module)
	file, err := decodeTrace(data)
	if err != nil {
		return nil, nil, err
	}
	var fns [][]uint32
	if file.Build == buildID(m) {
		fns, err = file.byIndex(m)
	} else {
		fns, warnings, err = file.byName(m)
	}
	if err != nil {
		return nil, nil, err
	}
	t = &Trace{frames: make([]traceFrame, len(file.Frames)), share: make([]float64, len(m.Funcs))}
	for i, stored := range slices.Backward(file.Frames) {
		f := &t.frames[i]
		f.parent, f.fns, f.ends = int(stored[0]), fns[stored[1]], stored[2]
		if keep != nil && len(f.fns) > 0 && m.Funcs[f.fns[0]].Import != nil && !keep(*m.Funcs[f.fns[0]].Import) {
			f.ends = 0
		}
		if f.passes += f.ends; f.parent >= 0 {
			t.frames[f.parent].passes += f.passes
		}
	}
	var total float64
	for _, f := range file.Functions {
		total += float64(f.Work)
	}
	for i, f := range file.Functions {
		for _, fn := range fns[i] {
			t.share[fn] += float64(f.Work) / max(total, 1)
		}
	}
	return t, warnings, nil
}

var errDamagedTrace = errors.New("the trace is truncated or damaged: record it again with emterp run --trace")

func decodeTrace(data []byte) (*traceFile, error) {
	text := textfile.Decode(data)
	var file traceFile
	err := json.Unmarshal([]byte(text), &file)
	start := `{"format":"` + traceFormat + `"`
	switch {
	case file.Format != traceFormat && !strings.HasPrefix(text, start) && !strings.HasPrefix(start, text):
		return nil, errors.New("not a trace: record one with emterp run --trace")
	case file.Format == traceFormat && file.Version != traceVersion:
		return nil, fmt.Errorf("the trace has version %d, and this emterp reads version %d: record it again", file.Version, traceVersion)
	case err != nil || file.Frames == nil || slices.ContainsFunc(file.Functions, func(f traceFunc) bool { return f.Work < 0 }):
		return nil, errDamagedTrace
	}
	const most = math.MaxInt64 >> 16 // so that merged traces cannot overflow
	var total int64
	for i, f := range file.Frames {
		if f[0] < -1 || f[0] >= int64(i) || f[1] < 0 || f[1] >= int64(len(file.Functions)) || f[2] < 0 || f[2] > most-total {
			return nil, errDamagedTrace
		}
		total += f[2]
	}
	return &file, nil
}

func (file *traceFile) byIndex(m *wasm.Module) ([][]uint32, error) {
	fns := make([][]uint32, len(file.Functions))
	for i, f := range file.Functions {
		if int64(f.Index) >= int64(len(m.Funcs)) {
			return nil, errDamagedTrace
		}
		fns[i] = []uint32{f.Index}
	}
	return fns, nil
}

func (file *traceFile) byName(m *wasm.Module) (fns [][]uint32, warnings []string, err error) {
	s, imports := newSymbols(m), map[string][]uint32{}
	for fn := range uint32(m.ImportedFuncs()) {
		imports[m.FuncName(fn)] = []uint32{fn}
	}
	onStack := make([]bool, len(file.Functions))
	for _, f := range file.Frames {
		onStack[f[1]] = true
	}
	var gone []string
	found := 0
	fns = make([][]uint32, len(file.Functions))
	for i, f := range file.Functions {
		switch {
		case f.Import:
			fns[i] = imports[f.Name]
			continue
		case f.Name == "" && onStack[i]:
			return nil, nil, errors.New("the trace is of another build, and has no names to match by: record it again with this one")
		case f.Name == "":
			continue
		}
		if fns[i] = s.family[withoutSuffix(f.Name)]; fns[i] == nil {
			fns[i] = s.spellings().loose[looseKey(readable(f.Name))]
		}
		if fns[i] == nil && slices.Contains(mainNames, f.Name) {
			fns[i], _ = s.mains()
		}
		if found += len(fns[i]); fns[i] == nil && onStack[i] {
			gone = append(gone, quote(f.Name))
		}
	}
	if found == 0 {
		return nil, nil, errors.New("the trace is of another build, and none of its names is in this one: record it again")
	}
	warnings = []string{"the trace is of another build, so its functions are matched by name"}
	if len(gone) > 0 {
		warnings = append(warnings, "on its stacks, but not in this build: "+abridge(gone, ", "))
	}
	return fns, warnings, nil
}

// abridge joins the first few names, and counts the rest.
func abridge(names []string, separator string) string {
	const shown = 4
	if len(names) > shown+1 {
		names = append(names[:shown:shown], fmt.Sprintf("%d more", len(names)-shown))
	}
	return strings.Join(names, separator)
}

// count adds to each function the suspensions at which it was on the stack, and returns the number of all.
func (t *Trace) count(seen []int64) (total int64) {
	children := make([][]int, len(t.frames)+1)
	for i, f := range t.frames {
		children[f.parent+1] = append(children[f.parent+1], i)
		total += f.ends
	}
	depth := make([]int, len(seen)) // of each function's recursion; only its outermost frame counts
	for work := children[0]; len(work) > 0; {
		i := work[len(work)-1]
		work = work[:len(work)-1]
		if i < 0 { // leaving frame ^i
			for _, fn := range t.frames[^i].fns {
				depth[fn]--
			}
			continue
		}
		for _, fn := range t.frames[i].fns {
			if depth[fn]++; depth[fn] == 1 {
				seen[fn] += t.frames[i].passes
			}
		}
		work = append(append(work, ^i), children[i+1]...)
	}
	return total
}

// calls hands visit each call that was on the stack at a suspension, perhaps more than once.
func (t *Trace) calls(visit func(caller, callee uint32)) {
	for _, f := range t.frames {
		if f.passes > 0 && f.parent >= 0 && len(f.fns) > 0 {
			for _, caller := range t.frames[f.parent].fns {
				visit(caller, f.fns[0])
			}
		}
	}
}

// confirms counts the suspensions whose stack ended with chain.
func (t *Trace) confirms(chain []uint32) (suspensions int64) {
	for i, f := range t.frames {
		at, rest := i, chain
		for ; f.ends > 0 && at >= 0 && len(rest) > 0 && slices.Contains(t.frames[at].fns, rest[len(rest)-1]); at = t.frames[at].parent {
			rest = rest[:len(rest)-1]
		}
		if len(rest) == 0 {
			suspensions += f.ends
		}
	}
	return suspensions
}

// shortestChain returns the shortest run of frames from one of fn to the end of a stack, or nil.
func (t *Trace) shortestChain(fn uint32) (chain []uint32) {
	length, next := make([]int, len(t.frames)), make([]int, len(t.frames))
	best := -1
	for i, f := range slices.Backward(t.frames) {
		if f.ends > 0 {
			length[i], next[i] = 1, -1
		}
		if length[i] == 0 {
			continue
		}
		if slices.Contains(f.fns, fn) && (best < 0 || length[i] <= length[best]) {
			best = i
		}
		if p := f.parent; p >= 0 && (length[p] == 0 || length[i]+1 <= length[p]) {
			length[p], next[p] = length[i]+1, i
		}
	}
	if best < 0 {
		return nil
	}
	chain = []uint32{fn}
	for i := next[best]; i >= 0; i = next[i] {
		chain = append(chain, t.frames[i].fns[:min(1, len(t.frames[i].fns))]...)
	}
	return chain
}
