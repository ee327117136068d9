// Package testserver runs a real Temporal server for tests.
package testserver

import (
	"log/slog"
	"net"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"

	"github.com/emterp/emterp/internal/tools/testkit"
)

// untilInputEnds makes the server end with the test's process, however that ends.
const untilInputEnds = `"$@" & read -r _; kill -9 $!; wait`

// Start runs a server on loopback until the test ends, and returns its address.
func Start(t *testing.T) string {
	program := testkit.Tool(t, "temporal")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address := listener.Addr().(*net.TCPAddr)
	require.NoError(t, listener.Close())

	server := exec.Command("sh", "-c", untilInputEnds, "sh", program, "--disable-config-file", "--disable-config-env",
		"server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", strconv.Itoa(address.Port),
		// Otherwise no timer or retry takes less than a second.
		"--dynamic-config-value", `history.timerProcessorMaxTimeShift="20ms"`)
	input, err := server.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		require.NoError(t, input.Close())
		require.NoError(t, server.Wait())
	})

	require.Eventually(t, func() bool {
		c, err := Dial(address.String())
		if err != nil {
			return false
		}
		defer c.Close()
		_, err = c.DescribeTaskQueue(t.Context(), "any", 0)
		return err == nil
	}, 2*time.Minute, 100*time.Millisecond, "the Temporal server did not start")
	return address.String()
}

// Dial returns a client that logs nothing.
func Dial(address string) (client.Client, error) {
	return client.Dial(client.Options{HostPort: address, Logger: slog.New(slog.DiscardHandler)})
}
