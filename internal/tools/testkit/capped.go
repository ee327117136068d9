package testkit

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
)

var logged = regexp.MustCompile(`\w+_test\.go:\d+: .*`)

// RanCapped runs the calling test again in a process of its own, with further environment variables, and
// reports true. That process, where it reports false, ends if Go holds more than memoryCap bytes or timeCap
// passes. So a fatal error or a runaway fails one test, and spares the machine.
func RanCapped(t *testing.T, memoryCap uint64, env ...string) bool {
	if os.Getenv(cappedVariable) != "" {
		go watchMemory(memoryCap * RaceFactor)
		t.Cleanup(func() { checkMemory(memoryCap * RaceFactor) }) // a quick test may end between two looks
		return false
	}
	ctx, cancel := context.WithTimeout(t.Context(), timeCap*RaceFactor)
	defer cancel()
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	cmd := exec.CommandContext(ctx, os.Args[0], "-test.v", "-test.run", pattern)
	cmd.Env = append(append(os.Environ(), cappedVariable+"=1"), env...)
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%.4000s", out)
	if strings.Contains(string(out), "--- SKIP: "+t.Name()+" ") {
		t.Skipf("%s", logged.FindAll(out, -1))
	}
	require.Contains(t, string(out), "--- PASS: "+t.Name())
	t.Logf("%v of processor time\n%s", cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime(), logged.FindAll(out, -1))
	return true
}

func watchMemory(limit uint64) {
	for range time.Tick(5 * time.Millisecond) {
		checkMemory(limit)
	}
}

func checkMemory(limit uint64) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	if held := samples[0].Value.Uint64() - samples[1].Value.Uint64(); held > limit {
		fmt.Fprintf(os.Stderr, "the test holds %d MiB, and its cap is %d MiB\n", held>>20, limit>>20)
		os.Exit(1)
	}
}
