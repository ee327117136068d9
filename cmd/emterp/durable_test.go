//go:build unix

package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

const (
	ledgerRounds = 150
	ledgerStatus = 3
	killsPerJob  = 10
)

// killedJob is a run of testdata/ledger.c.
type killedJob struct {
	program, dir string
	redirection  string // >, >> or |
	piped        bytes.Buffer
}

// run starts the job's command, kills it after limit, and reports whether it ended before that.
func (j *killedJob) run(t *testing.T, limit time.Duration) (ended bool) {
	var stderr bytes.Buffer
	cmd := exec.Command("emterp", "run", "--durable", "job", "--interpret-all", "--dir", "data:/data", j.program, fmt.Sprint(ledgerRounds))
	cmd.Dir, cmd.Stdout, cmd.Stderr = j.dir, &j.piped, &stderr
	if mode, toFile := map[string]int{">": os.O_TRUNC, ">>": os.O_APPEND}[j.redirection]; toFile {
		out, err := os.OpenFile(filepath.Join(j.dir, "out"), os.O_WRONLY|os.O_CREATE|mode, 0o600)
		require.NoError(t, err)
		defer func() { require.NoError(t, out.Close()) }()
		cmd.Stdout = out
	}
	require.NoError(t, cmd.Start())
	killer := time.AfterFunc(limit, func() { _ = cmd.Process.Kill() })
	_ = cmd.Wait()
	killer.Stop()
	status := cmd.ProcessState.ExitCode()
	require.Contains(t, []int{-1, ledgerStatus}, status, "%s", &stderr)
	require.NotContains(t, stderr.String(), "warning")
	return status == ledgerStatus
}

func (j *killedJob) read(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join(j.dir, name))
	require.NoError(t, err)
	return string(text)
}

// check compares the output and the files with one another, since the numbers differ from job to job.
func (j *killedJob) check(t *testing.T, kills int) {
	all := slices.Collect(strings.Lines(j.read(t, "data/all")))
	require.Len(t, all, ledgerRounds)
	var want strings.Builder
	var sum uint32
	for round, line := range all {
		var value uint32
		_, err := fmt.Sscanf(line, fmt.Sprint(round, " %d"), &value)
		require.NoError(t, err)
		sum += value
		fmt.Fprintf(&want, "%sround %d is done\n", line, round)
	}
	fmt.Fprintln(&want, "sum", sum)
	require.Equal(t, all[ledgerRounds-1], j.read(t, "data/last"))
	require.Equal(t, all[ledgerRounds-1], j.read(t, "data/updated"))
	require.NoFileExists(t, filepath.Join(j.dir, "data", "next"))
	if j.redirection != "|" {
		require.Equal(t, want.String(), j.read(t, "out"))
		return
	}
	lines := slices.Collect(strings.Lines(j.piped.String()))
	require.LessOrEqual(t, len(lines), 2*ledgerRounds+1+kills)
	require.Equal(t, want.String(), strings.Join(slices.Compact(lines), ""))
}

func TestADurableRunSurvivesKills(t *testing.T) {
	program := compiled(t, filepath.Join("testdata", "ledger.c"))
	newJob := func(redirection string) *killedJob {
		j := &killedJob{program: program, dir: t.TempDir(), redirection: redirection}
		require.NoError(t, os.Mkdir(filepath.Join(j.dir, "data"), 0o700))
		return j
	}
	// The instants are spread over a part of the time that a whole run takes on this machine.
	unbroken, began := newJob(">"), time.Now()
	require.True(t, unbroken.run(t, time.Minute))
	span := time.Since(began) / 2
	unbroken.check(t, 0)

	random := rand.New(rand.NewPCG(20, 1))
	for number, total := 0, 0; total < testkit.Sweep(30, 1000); number++ {
		j, kills := newJob([]string{">", ">>", "|"}[number%3]), 0
		for kills < killsPerJob && !j.run(t, time.Duration(random.Float64()*float64(span))) {
			kills++
		}
		require.True(t, j.run(t, time.Minute))
		j.check(t, kills)
		total += kills
	}
}
