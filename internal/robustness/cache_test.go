package robustness

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
)

func TestDamagedMachineCodeIsCompiledAgain(t *testing.T) {
	capped(t, "all", 256*mib, func(t *testing.T) {
		module := guest(t, `(func (export "_start") `+strings.Repeat(`(i32.store (global.get $sp) (call $next))`, 3000)+`)`)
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
