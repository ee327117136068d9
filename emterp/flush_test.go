package emterp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestALibrarysUnfinishedLineIsWrittenOnce(t *testing.T) {
	testkit.Tool(t, "clang")
	source := filepath.Join(t.TempDir(), "library.c")
	require.NoError(t, os.WriteFile(source, []byte(`#include <emscripten.h>
		#include <stdio.h>
		EMSCRIPTEN_KEEPALIVE void say(int n) { printf("%d,", n); }`), 0o600))
	p, err := emterp.CompileFiles(t.Context(), nil, source)
	require.NoError(t, err)
	defer func() { require.NoError(t, p.Close()) }()

	var out strings.Builder
	config := emterp.Config{Stdout: &out}
	in := kept(t)(p.Instantiate(config))
	mustCall(t, in, "say", 1)
	fork := kept(t)(in.Fork(config))
	mustCall(t, in, "say", 2)
	restored := kept(t)(p.Restore(snapshotOf(t, in), config))
	mustCall(t, restored, "say", 3)
	require.NoError(t, restored.Close())
	require.NoError(t, fork.Start("say", 4))
	require.NoError(t, fork.Run(t.Context()))
	require.NoError(t, fork.Close())
	require.NoError(t, in.Close())
	require.Equal(t, "1,2,3,4,", out.String())
}
