//go:build unix

package debugger_test

import (
	"bytes"
	"fmt"
	"math"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
)

// cpuTime is the process's, which other work on the machine disturbs less than the clock.
func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func timeOfRun(b *testing.B, p *emterp.Program, config emterp.Config) time.Duration {
	in, err := p.Instantiate(config)
	require.NoError(b, err)
	start := cpuTime(b)
	require.NoError(b, in.Run(b.Context()))
	spent := cpuTime(b) - start
	require.NoError(b, in.Close())
	return spent
}

// BenchmarkContinue reports the speed with a breakpoint, recording and checks, as a share of --interpret-all's.
func BenchmarkContinue(b *testing.B) {
	for _, level := range []string{"-O0", "-O2"} {
		p, err := emterp.Compile(duktape(b, level).Source(), &emterp.CompileOptions{InterpretAll: true})
		require.NoError(b, err)
		for name, script := range map[string]string{"garbage": garbage, "numbers": numbers} {
			b.Run(name+level, func(b *testing.B) {
				config := emterp.Config{Args: []string{"duktape", fmt.Sprintf(script, 2500)}}
				plain, debugged := time.Duration(math.MaxInt64), time.Duration(math.MaxInt64)
				for b.Loop() {
					plain = min(plain, timeOfRun(b, p, config))

					s := debug(b, p, config, emterp.DebugOptions{Check: true})
					s.breakAt("duk_destroy_heap", "")
					s.move(emterp.Step) // it waits for the lowering that is made in the background
					start := cpuTime(b)
					for s.move(emterp.Continue).Reason != emterp.StopExit {
					}
					debugged = min(debugged, cpuTime(b)-start)
					require.NoError(b, s.Close())
				}
				b.ReportMetric(float64(plain)/float64(debugged), "speed/interpret-all")
			})
		}
	}
}

// BenchmarkStepBack goes back line by line after at least 10⁹ instructions.
func BenchmarkStepBack(b *testing.B) {
	s := debug(b, duktape(b), emterp.Config{Args: []string{"duktape", fmt.Sprintf(garbage, 3000)}}, emterp.DebugOptions{Check: true})
	s.breakAt("duk_destroy_heap", "")
	s.move(emterp.Continue)
	require.Greater(b, s.Timeline().Now, int64(1e9))
	var slowest time.Duration
	for b.Loop() {
		start := cpuTime(b)
		s.move(emterp.ReverseStep)
		slowest = max(slowest, cpuTime(b)-start)
	}
	b.ReportMetric(slowest.Seconds()*1000, "slowest-cpu-ms")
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

// BenchmarkColdBreakpoint reports the speed with a breakpoint and recording, as a share of a plain run's on the same back end.
func BenchmarkColdBreakpoint(b *testing.B) {
	for _, backend := range []emterp.Backend{emterp.Wazero, emterp.LLVM} {
		b.Run(string(backend), func(b *testing.B) {
			p, err := emterp.Compile(duktape(b).Source(), &emterp.CompileOptions{Backend: backend})
			require.NoError(b, err)
			defer func() { require.NoError(b, p.Close()) }()
			config := emterp.Config{Args: []string{"duktape", fmt.Sprintf(garbage, 30000)}}
			require.NoError(b, p.Prepare(b.Context(), config))
			plain, debugged := time.Duration(math.MaxInt64), time.Duration(math.MaxInt64)
			for b.Loop() {
				plain = min(plain, timeOfRun(b, p, config))

				s := debug(b, p, config, emterp.DebugOptions{Native: true})
				s.breakAt("duk_destroy_heap", "")
				start := cpuTime(b)
				require.Equal(b, emterp.StopBreakpoint, s.move(emterp.Continue).Reason)
				debugged = min(debugged, cpuTime(b)-start)
				require.NoError(b, s.Close())
			}
			b.ReportMetric(float64(plain)/float64(debugged), "speed/run")
		})
	}
}
