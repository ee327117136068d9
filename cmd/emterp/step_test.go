//go:build unix

package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

// console is a process at a pseudo-terminal.
type console struct {
	t        *testing.T
	terminal *os.File
	mu       sync.Mutex
	unseen   string
}

func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unseen += string(p)
	return len(p), nil
}

// expect types keys, and waits for text that matches a pattern.
func (c *console) expect(keys, pattern string) {
	c.t.Helper()
	_, err := c.terminal.WriteString(keys)
	require.NoError(c.t, err)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		c.mu.Lock()
		text := c.unseen
		match := regexp.MustCompile("(?s)" + pattern).FindStringIndex(text)
		if match != nil {
			c.unseen = text[match[1]:]
		}
		if c.mu.Unlock(); match != nil {
			return
		}
		require.True(c.t, time.Now().Before(deadline), "waiting for %q, got %q", pattern, text)
	}
}

func TestStepAtATerminal(t *testing.T) {
	testkit.Tool(t, "clang")
	cmd := exec.CommandContext(t.Context(), "emterp", "step", testkit.File(t, "ask.c", `#include <stdio.h>
static volatile int answer, spins;
int main(void) {
  printf("Number? ");
  scanf("%d", (int *)&answer);
  puts("spinning");
  for (;;)
    spins++;
}`))
	cmd.Env = append(os.Environ(), "TERM=xterm", "NO_COLOR=", "EMTERP_CACHE="+t.TempDir())
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 120})
	require.NoError(t, err)
	defer terminal.Close() //nolint:errcheck // the process has ended
	c := &console{t: t, terminal: terminal}
	go func() { _, _ = terminal.WriteTo(c) }()

	const prompt = `.*\(emterp\) `
	c.expect("", `3  int main.*\x1b\[1m=> +4 .*6    puts`+prompt)
	c.expect("next\r", `Number\? \r\n.*=> +5`+prompt)
	c.expect("\r", "input> ") // Enter repeats
	c.expect("\x03", `Paused.*=> +5`+prompt)
	c.expect("next\r", "input> ")
	c.expect("42\r", `=> +6`+prompt)
	c.expect("pri\t answ\t\r", "answer = 42"+prompt)
	c.expect("\x1b[A + 1\r", `answer \+ 1 = 43`+prompt)
	c.expect("rn\r", `=> +5`+prompt)
	c.expect("continue\r", "spinning\r\n") // the input is replayed
	c.expect("\x03", `Paused.*=> +[78]`+prompt)
	c.expect("\x04", "")
	require.NoError(t, cmd.Wait())
}

func TestStepLendsTheTerminal(t *testing.T) {
	testkit.Tool(t, "clang")
	cmd := exec.CommandContext(t.Context(), "emterp", "step", testkit.Path("internal/debug/web/testdata/terminal.c"))
	cmd.Env = append(os.Environ(), "TERM=xterm", "NO_COLOR=")
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 120})
	require.NoError(t, err)
	defer terminal.Close() //nolint:errcheck // the process has ended
	c := &console{t: t, terminal: terminal}
	go func() { _, _ = terminal.WriteTo(c) }()

	const prompt = `.*\(emterp\) `
	c.expect("", "tcgetattr"+prompt)
	c.expect("continue\r", "input> ")
	c.expect("secret\r", "Password: ")
	c.expect("hidden\r", "^7 bytes.*input> ")
	c.expect("keys\r", "120 by 40.*keys:")
	c.expect("a\x1b[A\r", "^ 61 1b 5b 41 0d")
	c.expect("\x03", "Paused"+prompt)
	c.expect("print size.ws_col\r", "= 120"+prompt)
	c.expect("continue\r", `continue\S*\r\n`)
	c.expect("b", " 62")
	c.expect("\x03", "Paused"+prompt)
	c.expect("restart\r", "tcgetattr"+prompt)
	c.expect("continue\r", "input> ")
	c.expect("\x04", "exited with status 0"+prompt)
	c.expect("\x04", "")
	require.NoError(t, cmd.Wait())
}

func TestDebugAdapter(t *testing.T) {
	testkit.Tool(t, "clang")
	testkit.Tool(t, "zig")
	if _, err := os.Stat(testkit.Path("node_modules", "@vscode", "debugadapter-testsupport")); err != nil {
		testkit.Missing(t, "@vscode/debugadapter-testsupport (npm ci)")
	}
	client := exec.CommandContext(t.Context(), testkit.Tool(t, "node"), testkit.Path("cmd", "emterp", "testdata", "dap.cjs"), testkit.Path("examples", "scores", "scores.c"), t.TempDir())
	output, err := client.CombinedOutput()
	require.NoError(t, err, string(output))
	require.Equal(t, "passed\n", string(output))
}

// The tutorial's session is typed in, and every line that it shows must come, in order.
func TestWatchpointTutorial(t *testing.T) {
	testkit.Tool(t, "clang")
	page, err := os.ReadFile(testkit.Path("docs", "tutorial-watchpoint.md"))
	require.NoError(t, err)
	var typed, shown []string
	for _, block := range regexp.MustCompile("(?s)```text\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		for line := range strings.Lines(block[1]) {
			if command, ok := strings.CutPrefix(line, "(emterp) "); ok {
				typed = append(typed, command)
			} else {
				shown = append(shown, regexp.MustCompile(`0x\w+`).ReplaceAllString(regexp.QuoteMeta(line), `0x\w+`))
			}
		}
	}
	require.Greater(t, len(typed), 5)
	cmd := exec.CommandContext(t.Context(), "emterp", "step", "examples/scores/scores.c")
	cmd.Dir, cmd.Stdin = testkit.Path(), strings.NewReader(strings.Join(typed, ""))
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, string(output))
	require.Regexp(t, "(?s)"+strings.Join(shown, ".*"), string(output))
}
