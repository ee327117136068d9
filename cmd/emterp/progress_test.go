//go:build unix

package main

import (
	"bufio"
	"bytes"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestProgressShowsOnlyOnATerminal(t *testing.T) {
	t.Parallel()
	program := compiled(t, testkit.File(t, "get.c", `#include <emscripten.h>
		int main(void) { return emscripten_wget("/slow", "/tmp/slow"); }`))
	finish := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "2048")
		_, _ = w.Write(make([]byte, 1024))
		w.(http.Flusher).Flush()
		<-finish
		_, _ = w.Write(make([]byte, 1024))
	}))
	defer server.Close()
	defer close(finish)
	command := func() *exec.Cmd {
		return exec.Command("emterp", "run", "--timeout", "1m", "--allow-net", strings.TrimPrefix(server.URL, "http://"), "--base-url", server.URL, program)
	}

	cmd := command()
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80})
	require.NoError(t, err)
	for lines, line := bufio.NewReader(terminal), ""; !strings.Contains(line, "downloading 1.0 KiB of 2.0 KiB"); {
		line, err = lines.ReadString('\r')
		require.NoError(t, err)
	}
	finish <- struct{}{}
	require.NoError(t, cmd.Wait())
	require.NoError(t, terminal.Close())

	var piped bytes.Buffer
	cmd = command()
	cmd.Stderr = &piped
	require.NoError(t, cmd.Start())
	time.Sleep(2 * progressDelay)
	finish <- struct{}{}
	require.NoError(t, cmd.Wait())
	require.Empty(t, piped.String())
}
