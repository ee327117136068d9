package robustness

import (
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/emterp/emterp/emterp"
)

func TestForksAreRefusedWhileTheProcessCanStillWork(t *testing.T) {
	for name, maxMemory := range map[string]int64{"small": mib, "large": 0} {
		capped(t, name, 2048*mib, func(t *testing.T) {
			// Systems differ in their limits. This one keeps the test short on all of them.
			limit := unix.Rlimit{Cur: 1 << 37, Max: unix.RLIM_INFINITY}
			if maxMemory == 0 {
				limit.Cur = 1 << 42
			}
			require.NoError(t, unix.Setrlimit(unix.RLIMIT_AS, &limit))
			config := emterp.Config{MaxMemory: maxMemory}
			parent := instantiate(t, compile(t, guest(t, ""), allBytecode), config)
			var forks []*emterp.Instance
			fork, err := parent.Fork(config)
			for ; err == nil; fork, err = parent.Fork(config) {
				forks = append(forks, fork)
			}
			require.Regexp(t, `\d+ guest memories .*(vm.max_map_count|address space)`, err.Error())
			require.Greater(t, len(forks), 500)
			for range 100 { // as Go's heap and new threads would
				_, err := unix.Mmap(-1, 0, mib, unix.PROT_READ, unix.MAP_SHARED|unix.MAP_ANON)
				require.NoError(t, err)
			}
			for _, fork := range forks {
				require.NoError(t, fork.Close())
			}
			fork, err = parent.Fork(config)
			require.NoError(t, err)
			require.NoError(t, fork.Close())
		})
	}
}
