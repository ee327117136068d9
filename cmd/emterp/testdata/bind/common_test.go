package bindings_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
)

// onEachEngine runs a test on the engines that $ENGINES lists.
func onEachEngine(t *testing.T, compile func(*emterp.CompileOptions) (*emterp.Program, error), test func(*testing.T, *emterp.Program)) {
	engines := map[string]*emterp.CompileOptions{"vm": {InterpretAll: true}, "wazero": nil, "llvm": {Backend: emterp.LLVM}}
	require.NotEmpty(t, os.Getenv("ENGINES"))
	for name := range strings.FieldsSeq(os.Getenv("ENGINES")) {
		t.Run(name, func(t *testing.T) {
			program := must(compile(engines[name]))
			t.Cleanup(func() { assert.NoError(t, program.Close()) })
			test(t, program)
		})
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func failure[T any](_ T, err error) error { return err }

func closed[T interface{ Close() error }](t *testing.T, module T) T {
	t.Cleanup(func() { assert.NoError(t, module.Close()) })
	return module
}
