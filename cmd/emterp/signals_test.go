//go:build unix

package main

import (
	"bufio"
	"io"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

// catcher handles SIGINT and SIGWINCH. With an argument it is too busy to take them.
const catcher = `#include <signal.h>
#include <stdio.h>
#include <unistd.h>
static void leave(int number) { _exit(number); }
int main(int argc, char **argv) {
  signal(SIGINT, leave), signal(SIGWINCH, leave);
  puts("ready"), fflush(stdout);
  for (volatile int busy = argc > 1; busy;) continue;
  getchar();
}`

func TestSignalsGoToAGuestThatAsksForThem(t *testing.T) {
	program := compiled(t, testkit.File(t, "catcher.c", catcher))
	for name, c := range map[string]struct {
		args   []string
		signal syscall.Signal
		status int
	}{
		"Ctrl-C":        {[]string{program}, syscall.SIGINT, 2},
		"a new size":    {[]string{program}, syscall.SIGWINCH, 28},
		"not asked":     {[]string{program}, syscall.SIGTERM, statusFailure},
		"too busy":      {[]string{program, "busy"}, syscall.SIGINT, statusFailure},
		"when it saves": {[]string{"--snapshot", filepath.Join(t.TempDir(), "saved"), program}, syscall.SIGINT, statusSaved},
	} {
		t.Run(name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), "emterp", append([]string{"run"}, c.args...)...)
			_, err := cmd.StdinPipe()
			require.NoError(t, err)
			printed, err := cmd.StdoutPipe()
			require.NoError(t, err)
			require.NoError(t, cmd.Start())
			require.True(t, bufio.NewScanner(printed).Scan())
			require.NoError(t, cmd.Process.Signal(c.signal))
			_, _ = io.Copy(io.Discard, printed)
			_ = cmd.Wait()
			assert.Equal(t, c.status, cmd.ProcessState.ExitCode())
		})
	}
}
