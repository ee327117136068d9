package robustness

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
)

// large has enough code to be cached.
var large = `(func $large ` + strings.Repeat(`(i32.store (global.get $sp) (call $next))`, 3000) + `)`

func TestDamagedMachineCodeIsCompiledAgain(t *testing.T) {
	capped(t, "all", 256*mib, func(t *testing.T) {
		module := guest(t, large+`(export "_start" (func $large))`)
		run := func() string {
			p, err := emterp.Compile(module, nil)
			require.NoError(t, err)
			defer func() { require.NoError(t, p.Close()) }()
			in, err := p.Instantiate(emterp.Config{})
			require.NoError(t, err)
			defer func() { require.NoError(t, in.Close()) }()
			require.NoError(t, in.Run(t.Context()))
			require.Equal(t, 3000, call(t, in, "count"))
			seals, err := filepath.Glob(filepath.Join(os.Getenv("EMTERP_CACHE"), "*", "machine-code", "*", "*", "*.sum"))
			require.NoError(t, err)
			require.Len(t, seals, 1)
			return strings.TrimSuffix(seals[0], ".sum")
		}
		path := run()
		first, err := os.Stat(path)
		require.NoError(t, err)
		second, err := os.Stat(run())
		require.NoError(t, err)
		require.True(t, os.SameFile(first, second), "a sound file is kept")
		for at := 18; at < 50; at += 4 { // the functions' offsets
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			data[at] ^= 0x10
			require.NoError(t, os.WriteFile(path, data, 0o600))
			run()
		}
	})
}

func TestLoopsAreCompiledAfterTheCacheIsDeleted(t *testing.T) {
	capped(t, "all", 256*mib, func(t *testing.T) {
		in := instantiate(t, compile(t, guest(t, large+`(func (export "_start") (call $sleep (i32.const 0)) (loop (drop (call $next)) (br 0)))`), allHot), emterp.Config{Fuel: 1})
		require.NoError(t, os.RemoveAll(os.Getenv("EMTERP_CACHE")))
		for in.Stats().LoopEntries == 0 {
			in.SetFuel(1_000_000)
			require.ErrorIs(t, in.Run(t.Context()), emterp.ErrOutOfFuel)
		}
	})
}
