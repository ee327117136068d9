//go:build unix

package emterp_test

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"net/netip"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// listening returns a Config that lets a guest listen on a port that the system chooses, and where the address goes.
func listening(output io.Writer) (emterp.Config, *netip.AddrPort) {
	address := new(netip.AddrPort)
	return emterp.Config{Stdout: output, Strict: true, Listen: []string{"0"}, OnListen: func(_ string, at netip.AddrPort) { *address = at }}, address
}

// whileServing runs a guest during use, and then stops it where it waits.
func whileServing(t *testing.T, in *emterp.Instance, use func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		for ctx.Err() == nil {
			if done, err := in.Resume(t.Context()); done || err != nil {
				ended <- err
				return
			}
			_ = in.Await(ctx)
		}
		ended <- nil
	}()
	defer func() {
		cancel()
		require.NoError(t, <-ended)
	}()
	use()
}

func dial(t *testing.T, network string, address netip.AddrPort) net.Conn {
	t.Helper()
	conn, err := net.Dial(network, address.String())
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// echoes sends while it reads, since the text may be more than the system's buffers hold.
func echoes(t *testing.T, conn net.Conn, text string) {
	t.Helper()
	go func() { _, _ = io.WriteString(conn, text) }()
	answer := make([]byte, len(text))
	_, err := io.ReadFull(conn, answer)
	require.NoError(t, err)
	require.True(t, string(answer) == text, "the answer differs")
}

func finish(t *testing.T, in *emterp.Instance, conn net.Conn) {
	t.Helper()
	_, err := io.WriteString(conn, ".")
	require.NoError(t, err)
	require.NoError(t, in.Run(t.Context()))
}

func TestARestoredServerListensAgainAndItsConnectionsAreReset(t *testing.T) {
	var output strings.Builder
	p := posixProgram(t, "network.c")
	config, address := listening(&output)
	in := waitingGuest(t, p, config, "serve")
	require.True(t, address.Addr().IsLoopback())
	whileServing(t, in, func() { echoes(t, dial(t, "tcp", *address), strings.Repeat("0123456789abc", 500_000)) })
	saved := snapshotOf(t, in).Bytes()
	require.NoError(t, in.Close())

	_, err := p.Restore(bytes.NewReader(saved), emterp.Config{})
	assert.ErrorContains(t, err, "--listen 7 opens it")

	in = kept(t)(p.Restore(bytes.NewReader(saved), config))
	conn := dial(t, "tcp", *address)
	whileServing(t, in, func() { echoes(t, conn, "again") })
	finish(t, in, conn)
	assert.Equal(t, "Connection reset by peer\n", output.String())
}

func TestAThreadForEachConnection(t *testing.T) {
	config, address := listening(nil)
	in := waitingGuest(t, posixProgram(t, "network.c"), config, "serve-threads")
	var conns []net.Conn
	whileServing(t, in, func() {
		for range 20 {
			conns = append(conns, dial(t, "tcp", *address))
		}
		for i := range 100 {
			echoes(t, conns[i*7%len(conns)], "message "+strconv.Itoa(i))
		}
	})
	finish(t, in, conns[0])
}

func TestADatagramServerAnswersWhoeverAsks(t *testing.T) {
	p := posixProgram(t, "network.c")
	config, address := listening(nil)
	first := waitingGuest(t, p, config, "serve-udp")
	firstAddress := *address
	second := kept(t)(first.Fork(config))
	require.NotEqual(t, firstAddress, *address)
	for in, at := range map[*emterp.Instance]netip.AddrPort{first: firstAddress, second: *address} {
		conn := dial(t, "udp", at)
		whileServing(t, in, func() { echoes(t, conn, "datagram") })
		finish(t, in, conn)
	}
}

func TestADatagramServerMayConnectToASender(t *testing.T) {
	var output strings.Builder
	p := posixProgram(t, "network.c")
	config, address := listening(&output)
	in := waitingGuest(t, p, config, "serve-one")
	conn := dial(t, "udp", *address)
	require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	whileServing(t, in, func() { echoes(t, conn, "first") })
	saved := snapshotOf(t, in)
	require.NoError(t, in.Close())

	in = kept(t)(p.Restore(saved, config))
	if conn.RemoteAddr().String() != address.String() {
		t.Skip("another process took the port")
	}
	whileServing(t, in, func() { echoes(t, conn, "second") })
	finish(t, in, conn)
	assert.Empty(t, output.String())
}

// hostEcho starts echo servers, and returns their ports by network.
func hostEcho(t *testing.T) map[string]string {
	streams, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	datagrams, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(func() { _, _ = streams.Close(), datagrams.Close() })
	go func() {
		for conn, err := streams.Accept(); err == nil; conn, err = streams.Accept() {
			_, _ = io.Copy(conn, conn)
			_ = conn.Close()
		}
	}()
	go func() {
		data := make([]byte, 100)
		for n, from, err := datagrams.ReadFrom(data); err == nil; n, from, err = datagrams.ReadFrom(data) {
			_, _ = datagrams.WriteTo(data[:n], from)
		}
	}()
	tcp := strconv.Itoa(streams.Addr().(*net.TCPAddr).Port)
	return map[string]string{"tcp": tcp, "tcp-nonblocking": tcp, "udp": strconv.Itoa(datagrams.LocalAddr().(*net.UDPAddr).Port)}
}

func TestClientsReachOnlyWhatIsAllowed(t *testing.T) {
	p := posixProgram(t, "network.c")
	for mode, port := range hostEcho(t) {
		for allowed, want := range map[string]string{
			"localhost": "question\n", "127.0.0.1:" + port: "question\n", "localhost:0": "Permission denied\n", "": "Permission denied\n",
		} {
			var warnings []error
			config := emterp.Config{AllowNet: strings.Fields(allowed), OnWarning: func(err error) { warnings = append(warnings, err) }}
			assert.Equal(t, want, posixOutput(t, p, config, mode, "localhost", port), "%s with %q", mode, allowed)
			if want != "question\n" && assert.Len(t, warnings, 1) {
				assert.ErrorContains(t, warnings[0], "127.0.0.1:"+port)
			}
		}
	}
}

func TestARefusedConnection(t *testing.T) {
	// A connection's own end holds a port on which nothing listens.
	own := dial(t, "tcp", netip.MustParseAddrPort("127.0.0.1:"+hostEcho(t)["tcp"])).LocalAddr().(*net.TCPAddr)
	p := posixProgram(t, "network.c")
	for _, mode := range []string{"tcp", "tcp-nonblocking"} {
		assert.Equal(t, "Connection refused\n", posixOutput(t, p, emterp.Config{AllowNet: []string{"localhost"}}, mode, "127.0.0.1", strconv.Itoa(own.Port)))
	}
}

func TestGoServesOnAListenerThatItIsHanded(t *testing.T) {
	t.Setenv("GOOS", "wasip1")
	t.Setenv("GOARCH", "wasm")
	module := filepath.Join(t.TempDir(), "server.wasm")
	testkit.Run(t, "go", "build", "-o", module, languageSource("server/main.go"))
	p, err := emterp.CompileFiles(t.Context(), &emterp.CompileOptions{InterpretAll: true}, module)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, p.Close()) })
	config, address := listening(nil)
	in := kept(t)(p.Instantiate(config))
	for _, want := range []string{"request 1", "request 2"} {
		whileServing(t, in, func() {
			response, err := (&http.Client{Transport: &http.Transport{}}).Get("http://" + address.String())
			require.NoError(t, err)
			defer func() { require.NoError(t, response.Body.Close()) }()
			body, err := io.ReadAll(response.Body)
			require.NoError(t, err)
			assert.Equal(t, want, string(body))
		})
		saved := snapshotOf(t, in)
		require.NoError(t, in.Close())
		in = kept(t)(p.Restore(saved, config))
	}
}
