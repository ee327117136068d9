package robustness

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	cappedVariable = "EMTERP_CAPPED_TEST"
	// timeCap only catches what would never end. It is no measure of speed.
	timeCap = 2 * time.Minute
	mib     = 1 << 20
)

var logged = regexp.MustCompile(`\w+_test\.go:\d+: .*`)

// capped runs a subtest in a process of its own, which ends if Go holds more than memoryCap bytes or
// timeCap passes. So a fatal error or a runaway fails one test, and spares the machine.
func capped(t *testing.T, name string, memoryCap uint64, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) {
		if os.Getenv(cappedVariable) != "" {
			go watchMemory(memoryCap * raceFactor)
			test(t)
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), timeCap*raceFactor)
		defer cancel()
		pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
		cmd := exec.CommandContext(ctx, os.Args[0], "-test.v", "-test.run", pattern)
		cmd.Env = append(os.Environ(), cappedVariable+"=1", "EMTERP_CACHE="+t.TempDir())
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%.4000s", out)
		require.Contains(t, string(out), "--- PASS: "+t.Name())
		t.Logf("%v of processor time\n%s", cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime(), logged.FindAll(out, -1))
	})
}

func watchMemory(limit uint64) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(5 * time.Millisecond) {
		metrics.Read(samples)
		if held := samples[0].Value.Uint64() - samples[1].Value.Uint64(); held > limit {
			fmt.Fprintf(os.Stderr, "the test holds %d MiB, and its cap is %d MiB\n", held/mib, limit/mib)
			os.Exit(1)
		}
	}
}
