package flow

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
)

func TestLiveLocalsAtCalls(t *testing.T) {
	const read0, read1, read2, write0 = "(drop (local.get 0))", "(drop (local.get 1))", "(drop (local.get 2))", "(local.set 0 (i32.const 0))"
	const stop, either = "(call 0)", "(i32.const 1)"
	// Each loop may go round the next one out, so the fixed point takes a pass for each.
	deep := stop
	for range 3 * maxExactPasses {
		deep = "(loop (block (br_if 0 " + either + ") " + deep + ") (br_if 1 " + either + ") (return))"
	}
	for name, c := range map[string]struct {
		body string
		want [][]uint32
	}{
		"written first":       {stop + write0 + read0 + read1, [][]uint32{{1}}},
		"written in one arm":  {stop + "(if " + either + " (then " + write0 + "))" + read0, [][]uint32{{0}}},
		"written in each arm": {stop + "(if " + either + " (then " + write0 + ") (else " + write0 + read2 + "))" + read0, [][]uint32{{2}}},
		"the other arm":       {"(if " + either + " (then " + stop + ") (else " + read0 + stop + read1 + "))", [][]uint32{nil, {1}}},
		"round a loop":        {"(loop " + read0 + stop + "(br_if 0 " + either + "))" + stop, [][]uint32{{0}, nil}},
		"after a return":      {stop + "(return)" + stop + read0, [][]uint32{nil}},
		"by a table":          {"(block (block " + stop + "(br_table 0 1 " + either + "))" + read0 + "(return))" + read1, [][]uint32{{0, 1}}},
		"out of a deep nest":  {"(loop " + read2 + strings.ReplaceAll(deep, stop, stop+"(br 1)") + ")", [][]uint32{{2}}},
	} {
		m := testkit.Module(t, `(module (import "env" "stop" (func)) (func (param i32 i32 i32) `+c.body+`))`)
		var got [][]uint32
		for _, s := range Sites(m, 1, func(w *wasm.Walker) bool { return w.Op.IsCall() }) {
			got = append(got, slices.Collect(s.Live.All()))
		}
		assert.Equal(t, c.want, got, name)
	}
}

func TestMayRead(t *testing.T) {
	expand := strings.NewReplacer("get", "local.get 0 drop", "set", "i32.const 1 local.set 0", "one", "i32.const 1")
	// Each body is asked about local 0 from its nop on.
	for body, want := range map[string]bool{
		"get nop": false, "nop get": true, "nop set get": false, "nop return get": false,
		"loop get nop one br_if 0 end": true, "loop set get nop br 0 end": false, "get loop nop br 0 end get": false,
		"nop one if set end get": true, "nop one if set else set end get": false, "one if nop else get end": false,
		"block block nop one br_table 0 1 end set end get": true,
	} {
		m := testkit.Module(t, "(module (func (local i32) "+expand.Replace(body)+"))")
		w := m.Walk(0)
		for w.Next() && w.Op != wasm.OpNop {
			require.NoError(t, w.Err())
		}
		assert.Equal(t, want, MayRead(m, 0, w.Offset, 0), body)
	}
}
