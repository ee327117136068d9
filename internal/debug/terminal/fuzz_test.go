package terminal

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// FuzzCommands runs any script. Whatever it has done, the program can start again.
func FuzzCommands(f *testing.F) {
	testkit.Tool(f, "clang")
	p, err := emterp.CompileFiles(f.Context(), &emterp.CompileOptions{CFlags: []string{"-g", "-O0"}}, "../debugger/testdata/programs/structs.c")
	require.NoError(f, err)
	f.Cleanup(func() { assert.NoError(f, p.Close()) })
	f.Add("n 3\ninfo locals\nbt 2\nup\nf 0\nt 1\nl structs.c:3,9\nl main\ndisas\nx/4xw 2048\nx/2s\ndisplay/x 1\nrs 2\nundisplay 1")
	f.Add("b structs.c:20 if 1 < 2\nwatch *(int *)2048\ncatch throw\nc\nfin\nlc *(int *)2048\nwhatis 1.5\np/c 65\nd 1\nrc\ni threads\nh x")
	f.Add("c 2147483647\nbt\nl 9223372036854775807\nl -5,-1\nrsi 9\nup 2147483647\nx/9fg 4294967295\nb *0\ndisas *1")
	f.Fuzz(func(t *testing.T, script string) {
		d, err := p.Debug(emterp.Config{}, emterp.DebugOptions{}, nil)
		require.NoError(t, err)
		defer func() { require.NoError(t, d.Close()) }()
		script = strings.ReplaceAll(script, "sa", "s a") // save would write a file
		require.NoError(t, New(strings.NewReader(script), io.Discard, "").Run(d, true))

		var out strings.Builder
		require.NoError(t, New(strings.NewReader("delete\nrestart\nbacktrace"), &out, "").Run(d, false))
		require.Regexp(t, `#0 +main \(\)`, out.String())
	})
}
