package debugger_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/testkit"
)

func duktape(t testing.TB, flags ...string) *emterp.Program {
	const sources = "/usr/share/duktape"
	if _, err := os.Stat(sources); err != nil {
		testkit.Missing(t, sources)
	}
	return build(t, filepath.Join("testdata", "duktape.c"), append(flags, "-I"+sources)...)
}

// The scripts take a count of rounds. garbage spends its time in the allocator.
const (
	garbage = `var kept = []; for (var i = 0; i < %d; i++) kept[i %% 500] = {name: "n" + i, parts: JSON.stringify([i, i / 3]).split(/,/)}; kept.length`
	numbers = `var sum = 0; for (var i = 0; i < 20 * %d; i++) sum = (sum + i * i) %% 1000003; sum`
)

// BenchmarkContinue reports the speed with a breakpoint, recording and checks, as a share of --interpret-all's.
func BenchmarkContinue(b *testing.B) {
	for _, level := range []string{"-O0", "-O2"} {
		p, err := emterp.Compile(duktape(b, level).Source(), &emterp.CompileOptions{InterpretAll: true})
		require.NoError(b, err)
		for name, script := range map[string]string{"garbage": garbage, "numbers": numbers} {
			b.Run(name+level, func(b *testing.B) {
				config := emterp.Config{Args: []string{"duktape", fmt.Sprintf(script, 15000)}}
				plain, debugged := time.Duration(math.MaxInt64), time.Duration(math.MaxInt64)
				for b.Loop() {
					in, err := p.Instantiate(config)
					require.NoError(b, err)
					start := time.Now()
					require.NoError(b, in.Run(b.Context()))
					plain = min(plain, time.Since(start))
					require.NoError(b, in.Close())

					s := debug(b, p, config, emterp.DebugOptions{Check: true})
					s.breakAt("duk_destroy_heap", "")
					start = time.Now()
					for s.move(emterp.Continue).Reason != emterp.StopExit {
					}
					debugged = min(debugged, time.Since(start))
					require.NoError(b, s.Close())
				}
				b.ReportMetric(float64(plain)/float64(debugged), "speed/interpret-all")
			})
		}
	}
}

// BenchmarkStepBack goes back line by line after at least 10⁹ instructions.
func BenchmarkStepBack(b *testing.B) {
	s := debug(b, duktape(b), emterp.Config{Args: []string{"duktape", fmt.Sprintf(garbage, 20000)}}, emterp.DebugOptions{Check: true})
	s.breakAt("duk_destroy_heap", "")
	s.move(emterp.Continue)
	require.Greater(b, s.Timeline().Now, int64(1e9))
	var slowest time.Duration
	for b.Loop() {
		start := time.Now()
		s.move(emterp.ReverseStep)
		slowest = max(slowest, time.Since(start))
	}
	b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
	b.ReportMetric(float64(s.Timeline().Bytes)/(1<<20), "history-MiB")
}

// BenchmarkFirstPrompt goes from the bytes of a compiled Duktape to the first line of its main.
func BenchmarkFirstPrompt(b *testing.B) {
	var compiled bytes.Buffer
	_, err := duktape(b).WriteTo(&compiled)
	require.NoError(b, err)
	for b.Loop() {
		p, err := emterp.Compile(compiled.Bytes(), nil)
		require.NoError(b, err)
		s := debug(b, p, emterp.Config{Args: []string{"duktape", "1"}}, emterp.DebugOptions{Check: true})
		b.StopTimer()
		require.NoError(b, s.Close())
		b.StartTimer()
	}
}
