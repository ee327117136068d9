package debuginfo

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
)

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
		assert.Equal(t, want, mayRead(m, 0, w.Offset, 0), body)
	}
}
