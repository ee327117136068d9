package flow

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
)

// span is the fewest and the most nops on the ways to a place.
type span struct{ fewest, most int }

type nopCount struct{}

func (nopCount) Nowhere() span                    { return span{math.MaxInt32, math.MinInt32} }
func (nopCount) Join(a, b span) span              { return span{min(a.fewest, b.fewest), max(a.most, b.most)} }
func (nopCount) Branch(state span, _ uint32) span { return state }

func TestForwardJoinsEveryWayToTheEnd(t *testing.T) {
	var f Forward[span]
	for body, want := range map[string]span{
		"nop nop":                        {2, 2},
		"one if nop end":                 {0, 1},
		"one if nop else nop nop end":    {1, 2},
		"block one br_if 0 nop end nop":  {1, 2},
		"block nop br 0 nop end":         {1, 1},
		"loop one br_if 0 nop end":       {1, 1},
		"one if return end nop":          {0, 1},
		"nop one if unreachable end nop": {1, 2},
		"block one br_table 0 1 end nop": {0, 1},
		"loop br 0 end nop":              nopCount{}.Nowhere(),
	} {
		m := testkit.Module(t, "(module (func "+strings.ReplaceAll(body, "one", "i32.const 1")+"))")
		f.Reset(nopCount{}, span{})
		for w := m.Walk(0); w.Next(); {
			if w.Op == wasm.OpNop && f.Now.most >= 0 {
				f.Now = span{f.Now.fewest + 1, f.Now.most + 1}
			}
			f.Step(&w.Instr)
		}
		assert.Equal(t, want, f.Now, body)
	}
}
