package emterp_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestCasesWithBothCompilers(t *testing.T) {
	paths, err := filepath.Glob(testkit.Path("testdata", "cases", "*.c"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, build := range []string{"clang-14 -O0", "clang-14 -O2", "clang-19 -O0", "clang-19 -O2"} {
		for _, path := range paths {
			t.Run(build+" "+filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				compiler, level, _ := strings.Cut(build, " ")
				tools, err := toolchain.Named(testkit.Tool(t, compiler))
				require.NoError(t, err)
				module, err := tools.Build(t.Context(), toolchain.Job{Inputs: []string{path}, Flags: []string{level}})
				require.NoError(t, err)
				want, err := os.ReadFile(strings.TrimSuffix(path, ".c") + ".out")
				require.NoError(t, err)
				threeWays(t, module, func(t *testing.T, p *emterp.Program) {
					var output bytes.Buffer
					err := kept(t)(p.Instantiate(emterp.Config{Stdout: &output, VirtualTime: true})).Run(t.Context())
					if filepath.Base(path) == "lifecycle.c" {
						require.Equal(t, &emterp.ExitError{Code: 3}, err)
					} else {
						require.NoError(t, err)
					}
					require.Equal(t, string(want), output.String())
				})
			})
		}
	}
}
