package whitelist

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
)

func indices(m *wasm.Module, names string) (fns []uint32) {
	for name := range strings.FieldsSeq(names) {
		fns = append(fns, uint32(slices.IndexFunc(m.Funcs, func(f wasm.Func) bool { return f.Name == name })))
	}
	return fns
}

func written(t testing.TB, r *Recorder) []byte {
	var file bytes.Buffer
	n, err := r.WriteTo(&file)
	require.NoError(t, err)
	require.EqualValues(t, file.Len(), n)
	return file.Bytes()
}

func record(t testing.TB, m *wasm.Module, work map[string]int64, stacks ...string) []byte {
	r := NewRecorder(m)
	for _, stack := range stacks {
		r.Suspension(indices(m, stack))
	}
	for name, units := range work {
		r.Work(indices(m, name)[0], units)
	}
	return written(t, r)
}

func readTrace(t testing.TB, m *wasm.Module, data []byte) *Trace {
	trace, _, err := ReadTrace(m, data, nil)
	require.NoError(t, err)
	return trace
}

const sortStack, walkStack = "_start main tick sort compare sleep", "_start main walk walk walk sleep"

// tracedGame merges two runs.
func tracedGame(t testing.TB) *Analysis {
	g := game(t)
	first := record(t, g.Module, map[string]int64{"_start": 100, "sort": 600, "plain": 299, "tick": 1}, sortStack, sortStack, "_start main tick log print")
	return Analyze(g, Options{Suspends: onlySleep}, readTrace(t, g.Module, first), readTrace(t, g.Module, record(t, g.Module, nil, walkStack)))
}

func formatted(t testing.TB, a *Analysis, format string) string {
	text, err := a.Format(format)
	require.NoError(t, err)
	return string(text)
}

func TestTracesMergeIntoACommentedList(t *testing.T) {
	a := tracedGame(t)
	assert.Equal(t, `_start     # at 4 of 4 suspensions; calls main; 10.0% of the work
compare    # at 2 of 4 suspensions; calls env.sleep
log        # at 1 of 4 suspensions; calls env.print
main       # at 4 of 4 suspensions; calls tick, walk
hot: sort  # at 2 of 4 suspensions; calls compare (indirect); 60.0% of the work
tick       # at 3 of 4 suspensions; calls sort, log
walk       # at 1 of 4 suspensions; calls env.sleep, walk
`, formatted(t, a, "lines"))
	assert.Equal(t, Counts{Functions: 12, Listed: 7, Hot: 1, Unseen: 2, Suspensions: 4}, a.Counts())
}

func TestATraceCanBeNarrowedToSomeImports(t *testing.T) {
	g := game(t)
	trace, _, err := ReadTrace(g.Module, record(t, g.Module, nil, walkStack, "_start main tick log print"), onlySleep)
	require.NoError(t, err)
	assert.JSONEq(t, `["_start", "main", "walk"]`, formatted(t, Analyze(g, Options{}, trace), "json"))
}

func TestATraceGrowsWithDistinctStacksOnly(t *testing.T) {
	m := game(t).Module
	r, a, b := NewRecorder(m), indices(m, sortStack), indices(m, walkStack)
	both := func() {
		r.Suspension(a)
		r.Suspension(b)
	}
	both()
	size := len(written(t, r))
	assert.Zero(t, testing.AllocsPerRun(10000, both))
	assert.Less(t, len(written(t, r)), size+10)

	const depth = 5000
	r, stack := NewRecorder(m), indices(m, "_start main sleep")
	for range depth {
		stack = append(stack[:len(stack)-1], b[2], 0)
		r.Suspension(stack)
	}
	deep := written(t, r)
	assert.Less(t, len(deep), 30*depth, "stacks share their beginnings")
	assert.Contains(t, formatted(t, Analyze(game(t), Options{}, readTrace(t, m, deep)), "lines"), "walk    # at 5000 of 5000 suspensions")
}

func TestATraceOfAnotherBuildGoesByName(t *testing.T) {
	data := record(t, game(t).Module, nil, sortStack)
	other := testkit.Module(t, `(module (import "env" "sleep" (func $sleep))
	  (func $new) (func $compare.llvm.7 (call $sleep)) (func $tick (call $compare.llvm.7)) (func $__original_main (call $tick)))`)
	trace, warnings, err := ReadTrace(other, data, nil)
	require.NoError(t, err)
	assert.Equal(t, []string{
		"the trace is of another build, so its functions are matched by name", "on its stacks, but not in this build: _start, sort",
	}, warnings)
	assert.JSONEq(t, `["__original_main", "compare.llvm.7", "tick"]`, formatted(t, Analyze(callgraph.New(other), Options{}, trace), "json"))

	stripped := namedModule("", "")
	_, _, err = ReadTrace(stripped, data, nil)
	assert.ErrorContains(t, err, "none of its names")
	r := NewRecorder(stripped)
	r.Suspension([]uint32{2, 0})
	assert.JSONEq(t, `["func[2]"]`, formatted(t, Analyze(callgraph.New(stripped), Options{}, readTrace(t, stripped, written(t, r))), "json"))
	_, _, err = ReadTrace(namedModule("", "", ""), written(t, r), nil)
	assert.ErrorContains(t, err, "has no names")
}

func TestBrokenTracesAreErrors(t *testing.T) {
	m := game(t).Module
	data := record(t, m, nil, sortStack)
	for size := range len(data) - 1 {
		_, _, err := ReadTrace(m, data[:size], nil)
		require.ErrorContains(t, err, "truncated", size)
	}
	for _, c := range [][3]string{
		{`"version":1`, `"version":2`, "version 2"}, {"[-1,", "[3,", "damaged"}, {`"index":3`, `"index":300`, "damaged"}, {"{", "main\n", "not a trace"},
	} {
		_, _, err := ReadTrace(m, bytes.Replace(data, []byte(c[0]), []byte(c[1]), 1), nil)
		assert.ErrorContains(t, err, c[2])
	}
}

func FuzzReadTrace(f *testing.F) {
	g := callgraph.New(namedModule("a", "b"))
	f.Add(record(f, g.Module, map[string]int64{"a": 5}, "a b sleep", "a sleep"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if trace, _, err := ReadTrace(g.Module, data, nil); err == nil {
			a := Analyze(g, Options{}, trace)
			assert.Empty(t, a.Check(parse(t, formatted(t, a, "lines"))).Missing)
			formatted(t, a, "dot")
			_, err := a.Why("*")
			assert.NoError(t, err)
		}
	})
}
