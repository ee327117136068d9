package emterp_test

import (
	"bytes"
	"context"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pprof "github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/profile"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// In unequalWork, heavy runs three times as many instructions as light. Neither has a loop, so only its return can end a slice.
var unequalWork = `(module
	(import "env" "f" (func $f (param i32) (result i32)))
	(memory 1)
	(func $light ` + increments(10) + `)
	(func $heavy ` + increments(30) + `)
	(func $both (call $light) (call $heavy))
	(func $main (export "_start") (local $turns i32)
		(drop (call $f (i32.const 0)))
		(loop (call $both) (br_if 0 (i32.ne (local.tee $turns (i32.add (local.get $turns) (i32.const 1))) (i32.const 5000))))))`

func increments(n int) string {
	return strings.Repeat("(i32.store (i32.const 0) (i32.add (i32.load (i32.const 0)) (i32.const 1)))", n)
}

// onEachEngine takes a sample at every look at the clock. Fuel alone then decides where samples fall.
func onEachEngine(t *testing.T, module []byte, test func(t *testing.T, p *emterp.Program, engine string)) {
	period := profile.FirstPeriod
	profile.FirstPeriod = 0
	t.Cleanup(func() { profile.FirstPeriod = period })
	engines := map[string]*emterp.CompileOptions{"vm": {InterpretAll: true}, "wazero": {Backend: emterp.Wazero}}
	if testkit.RunsLLVM(t) {
		engines["llvm"] = &emterp.CompileOptions{Backend: emterp.LLVM}
	}
	for engine, options := range engines {
		t.Run(engine, func(t *testing.T) {
			p := programOf(t, module, options)
			require.NoError(t, p.Prepare(t.Context(), emterp.Config{Profile: true}))
			test(t, p, engine)
		})
	}
}

func profileOf(t *testing.T, in *emterp.Instance) *pprof.Profile {
	var file bytes.Buffer
	require.NoError(t, in.WriteProfile(&file))
	parsed, err := pprof.Parse(&file)
	require.NoError(t, err)
	return parsed
}

// samplesByStack counts the samples under keys such as "vm: main both light".
func samplesByStack(p *pprof.Profile) map[string]int64 {
	counts := map[string]int64{}
	for _, s := range p.Sample {
		key := s.Label["engine"][0] + ":"
		for _, location := range slices.Backward(s.Location) {
			for _, line := range slices.Backward(location.Line) {
				key += " " + line.Function.Name
			}
		}
		counts[key] += s.Value[0]
	}
	return counts
}

func assertShares(t *testing.T, in *emterp.Instance, engine string) {
	counts := samplesByStack(profileOf(t, in))
	light, heavy := counts[engine+": main both light"], counts[engine+": main both heavy"]
	require.Greater(t, light+heavy, int64(300), counts)
	assert.InDelta(t, 0.75, float64(heavy)/float64(light+heavy), 0.05, counts)
}

func TestAProfileSharesOutTheWork(t *testing.T) {
	onEachEngine(t, testkit.Wat(t, unequalWork), func(t *testing.T, p *emterp.Program, engine string) {
		config := withFunc(func(int32) int32 { return 0 })
		config.Fuel = 1 << 40
		plain := kept(t)(p.Instantiate(config))
		require.NoError(t, plain.Run(t.Context()))

		config.Profile = true
		in := kept(t)(p.Instantiate(config))
		require.NoError(t, in.Run(t.Context()))
		assertShares(t, in, engine)
		assert.Equal(t, int64(1), samplesByStack(profileOf(t, in))["import: main env.f"])
		assert.Equal(t, plain.FuelUsed(), in.FuelUsed())

		var total int64
		for _, s := range profileOf(t, in).Sample {
			total += s.Value[1]
		}
		assert.Positive(t, total)
		assert.LessOrEqual(t, total, in.Stats().CPUTime.Nanoseconds())
	})
}

func TestARestoredGuestCanBeProfiled(t *testing.T) {
	onEachEngine(t, testkit.Wat(t, unequalWork), func(t *testing.T, p *emterp.Program, engine string) {
		config := withFunc(func(int32) int32 { return 0 })
		config.Fuel = 100_000
		first := kept(t)(p.Instantiate(config))
		require.ErrorIs(t, first.Run(t.Context()), emterp.ErrOutOfFuel)
		require.ErrorContains(t, first.WriteProfile(io.Discard), "Config.Profile")

		config.Fuel, config.Profile = 0, true
		in := kept(t)(p.Restore(snapshotOf(t, first), config))
		require.NoError(t, in.Run(t.Context()))
		assertShares(t, in, engine)
	})
}

func TestACallFromAnImportHasAStackOfItsOwnInAProfile(t *testing.T) {
	module := testkit.Wat(t, `(module (import "env" "f" (func $f (param i32) (result i32)))
		(func $spin (export "spin") (param i32) (loop (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))))
		(func $outer (export "outer") (drop (call $f (i32.const 100000)))))`)
	onEachEngine(t, module, func(t *testing.T, p *emterp.Program, engine string) {
		config := withFunc(func(ctx context.Context, turns int32) (int32, error) {
			_, err := emterp.Caller(ctx).Call(ctx, "spin", turns)
			return 0, err
		})
		config.Profile = true
		in := kept(t)(p.Instantiate(config))
		mustCall(t, in, "outer")
		mustCall(t, in, "outer")
		counts := samplesByStack(profileOf(t, in))
		assert.Greater(t, counts[engine+": spin"], int64(10), counts)
		assert.Equal(t, int64(2), counts["import: outer env.f"], counts)
	})
}

func TestAProfileOfDeepRecursionKeepsTheInnermostFrames(t *testing.T) {
	module := testkit.Wat(t, `(module (func $down (export "down") (param i32)
		(if (local.get 0) (then (call $down (i32.sub (local.get 0) (i32.const 1))) (return)))
		(loop (br_if 0 (i32.lt_u (local.tee 0 (i32.add (local.get 0) (i32.const 1))) (i32.const 100000))))))`)
	onEachEngine(t, module, func(t *testing.T, p *emterp.Program, _ string) {
		in := kept(t)(p.Instantiate(emterp.Config{Profile: true}))
		mustCall(t, in, "down", 1000)
		counts := samplesByStack(profileOf(t, in))
		busiest := slices.MaxFunc(slices.Collect(maps.Keys(counts)), func(a, b string) int { return int(counts[a] - counts[b]) })
		assert.Regexp(t, `^\w+: \[further frames\]( down){25,128}$`, busiest)
	})
}

func TestAProfileHasLinesAndInlinedCalls(t *testing.T) {
	module := moduleOf(t, ".c", `volatile int count;
#line 100
		static inline void spin(void) { while (count < 100000) count++; }
		EMSCRIPTEN_KEEPALIVE void work(void) { spin(); }`, "-g", "-O2")
	onEachEngine(t, module, func(t *testing.T, p *emterp.Program, _ string) {
		in := kept(t)(p.Instantiate(emterp.Config{Profile: true}))
		mustCall(t, in, "work")
		samples := profileOf(t, in).Sample
		busiest := slices.MaxFunc(samples, func(a, b *pprof.Sample) int { return int(a.Value[0] - b.Value[0]) })
		lines := busiest.Location[0].Line
		require.Len(t, lines, 2)
		assert.Equal(t, []any{"spin", int64(100), "work", int64(101)}, []any{lines[0].Function.Name, lines[0].Line, lines[1].Function.Name, lines[1].Line})
		assert.Equal(t, "guest.c", filepath.Base(lines[0].Function.Filename))
	})
}
