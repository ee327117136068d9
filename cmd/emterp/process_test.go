//go:build unix

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

// process runs emterp, adds what the guest printed to output, and returns the exit status.
func process(t *testing.T, output *bytes.Buffer, args ...string) int {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("emterp", args...)
	cmd.Stdout, cmd.Stderr = output, &stderr
	_ = cmd.Run()
	require.NotContains(t, []int{-1, statusFailure, statusUsage, statusTrap}, cmd.ProcessState.ExitCode(), "%v: %s", args, &stderr)
	return cmd.ProcessState.ExitCode()
}

func compiled(t *testing.T, args ...string) string {
	t.Helper()
	testkit.Tool(t, "clang")
	path := filepath.Join(t.TempDir(), "program.emt")
	process(t, new(bytes.Buffer), append([]string{"compile", "-o", path}, args...)...)
	return path
}

// hop runs a program in one process after another, each with the limit that next gives, and returns its output.
func hop(t *testing.T, program string, next func(hop int) []string) (output string, hops int) {
	t.Helper()
	var printed bytes.Buffer
	saved := program + ".snap"
	for command, last := "run", []string{program}; ; command, last, hops = "resume", []string{program, saved}, hops+1 {
		args := append([]string{command, "--virtual-time", "--snapshot", saved}, next(hops)...)
		if hops%3 == 1 {
			args = append(args, "--interpret-all")
		}
		if process(t, &printed, append(args, last...)...) != statusSaved {
			return printed.String(), hops
		}
	}
}

func TestCasesHopFromProcessToProcess(t *testing.T) {
	// The two cases with thousands of sleeps hop at random ones.
	for name, most := range map[string]int{"comparator": 1, "deep": 4000, "growth": 1, "jump": 2000, "lifecycle": 1, "rare": 1, "values": 1} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			random, base := rand.New(rand.NewPCG(1, 1)), testkit.Path("testdata", "cases", name)
			most = max(most/testkit.Sweep(1, 20), 1)
			output, hops := hop(t, compiled(t, base+".c"), func(int) []string { return []string{"--stop-after", fmt.Sprint(1 + random.IntN(most))} })
			want, err := os.ReadFile(base + ".out")
			require.NoError(t, err)
			require.Equal(t, string(want), output)
			require.Positive(t, hops)
		})
	}
}

func TestCsmithHopsAtFuelStops(t *testing.T) {
	t.Parallel()
	total := 0
	for seed := range testkit.Sweep(3, 40) {
		source, flags := testkit.Csmith(t, 1000+seed)
		program := compiled(t, source, "--cflag", flags[0], flags[1])
		var want bytes.Buffer
		if process(t, &want, "run", "--fuel", "100000000", program) == statusLimit {
			continue
		}
		random := rand.New(rand.NewPCG(uint64(seed), 2))
		output, hops := hop(t, program, func(hop int) []string { return []string{"--fuel", fmt.Sprint(1 + random.IntN(1000<<hop))} })
		require.Equal(t, want.String(), output)
		total += hops
	}
	require.Positive(t, total)
}

// counter churns a megabyte until it is told to end, and then checks that all of it is of one round.
const counter = `#include <stdio.h>
#include <unistd.h>
static unsigned cells[1 << 18];
int main(void) {
  unsigned round = 0;
  puts("begun"), fflush(stdout);
  for (; access("/signals/end", F_OK); round++)
    for (unsigned i = 0; i < 1 << 18; i++) cells[i] += i * 2654435761u;
  for (unsigned i = 0; i < 1 << 18; i++) if (cells[i] != round * i * 2654435761u) return 9;
  puts("whole");
}`

type job struct{ program, snapshot, running, ending string }

func newJob(t *testing.T) job {
	program := compiled(t, testkit.File(t, "counter.c", counter))
	return job{program, program + ".snap", t.TempDir() + ":/signals", filepath.Dir(testkit.File(t, "end", "")) + ":/signals"}
}

func (j job) begin(t *testing.T, flags ...string) *exec.Cmd {
	cmd := exec.Command("emterp", append(append([]string{"run", "--dir", j.running}, flags...), j.program)...)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, errors.Join(err, cmd.Start()))
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	_, err = bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	return cmd
}

func (j job) resumesWhole(t *testing.T) {
	var output bytes.Buffer
	require.Zero(t, process(t, &output, "resume", "--dir", j.ending, j.program, j.snapshot))
	require.True(t, strings.HasSuffix(output.String(), "whole\n"), output.String())
}

func TestSignalsSaveOrInterrupt(t *testing.T) {
	t.Parallel()
	j := newJob(t)
	status := func(signal os.Signal, flags ...string) int {
		cmd := j.begin(t, flags...)
		require.NoError(t, cmd.Process.Signal(signal))
		_ = cmd.Wait()
		return cmd.ProcessState.ExitCode()
	}
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT} {
		require.Equal(t, statusSaved, status(signal, "--snapshot", j.snapshot))
		j.resumesWhole(t)
	}
	require.Equal(t, statusFailure, status(os.Interrupt, "--trace", j.program+".trace"))
	require.FileExists(t, j.program+".trace")
}

func TestKillDuringCheckpointsLeavesAWholeSnapshot(t *testing.T) {
	t.Parallel()
	j, random := newJob(t), rand.New(rand.NewPCG(3, 3))
	for range testkit.Sweep(8, 200) {
		cmd := j.begin(t, "--snapshot", j.snapshot, "--snapshot-every", "100us")
		require.Eventually(t, func() bool {
			_, err := os.Stat(j.snapshot)
			return err == nil
		}, time.Minute, time.Millisecond)
		time.Sleep(time.Duration(random.Int64N(int64(30 * time.Millisecond))))
		require.NoError(t, cmd.Process.Kill())
		_ = cmd.Wait()
		j.resumesWhole(t)
	}
}
