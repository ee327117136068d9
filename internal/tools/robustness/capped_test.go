package robustness

import (
	"testing"

	"github.com/emterp/emterp/internal/tools/testkit"
)

const mib = 1 << 20

// capped runs a subtest under a cap on memory and time, with an empty cache.
func capped(t *testing.T, name string, memoryCap uint64, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) {
		if !testkit.RanCapped(t, memoryCap, "EMTERP_CACHE="+t.TempDir()) {
			test(t)
		}
	})
}
