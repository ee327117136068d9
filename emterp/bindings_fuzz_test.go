package emterp

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzRestoreBindings checks that no saved state of the imports can make an instance panic.
func FuzzRestoreBindings(f *testing.F) {
	p, err := CompileFiles(f.Context(), nil, "testdata/shop.wasm")
	require.NoError(f, err)
	f.Cleanup(func() { require.NoError(f, p.Close()) })
	var imports Imports
	imports.Deferred("env", "price", (func(int32) *int)(nil), nil)
	waiting := func(t testing.TB) *Instance {
		in, err := p.Instantiate(Config{Imports: &imports})
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, in.Close()) })
		require.NoError(t, in.Start("cost", 1, 2))
		_, err = in.Resume(t.Context())
		require.NoError(t, err)
		return in
	}
	seed := waiting(f)
	for range 2 {
		state, err := seed.bindings().Save()
		require.NoError(f, err)
		f.Add(state.Join())
		require.NoError(f, seed.bindings().operations[0].Complete(new(5)))
	}
	f.Add([]byte("\x01" + `{"Driven":{"Func":1,"Returned":true,"Loan":{"Addresses":[9],"Handles":[4]}},"Handles":[0]}`))
	f.Fuzz(func(t *testing.T, state []byte) {
		in := waiting(t)
		if in.bindings().dropAbandoned(0); in.bindings().Restore(state) != nil {
			return
		}
		for _, op := range in.Pending() {
			require.NoError(t, in.Retry(context.Background(), op))
			require.NoError(t, op.Complete(nil))
		}
		_, err := in.Resume(t.Context())
		require.NotErrorAs(t, err, new(*PanicError))
		_, _ = in.Results() // any outcome but a panic will do
		_, err = in.bindings().Save()
		require.NoError(t, err)
	})
}
