package web

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/debug/console"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func compile(t testing.TB, source string) *emterp.Program {
	testkit.Tool(t, "clang")
	program, err := emterp.CompileFiles(t.Context(), &emterp.CompileOptions{CFlags: []string{"-g", "-O0"}}, source)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, program.Close()) })
	return program
}

func serve(t testing.TB, program *emterp.Program, options Options) *Server {
	listener, err := Listen(0)
	require.NoError(t, err)
	s, err := Start(listener, program, options)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s
}

func (s *Server) origin() string { return "http://" + s.listener.Addr().String() }

// ask makes a request as the page would, but for what change does to it.
func ask(t *testing.T, s *Server, method, path, body string, change func(*http.Request)) (int, string) {
	r, err := http.NewRequestWithContext(t.Context(), method, s.URL()+path, strings.NewReader(body))
	require.NoError(t, err)
	if r.Header.Set("Origin", s.origin()); change != nil {
		change(r)
	}
	response, err := http.DefaultClient.Do(r)
	require.NoError(t, err)
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return response.StatusCode, string(text)
}

func post(t *testing.T, s *Server, path, body string) (int, string) {
	return ask(t, s, http.MethodPost, path, body, nil)
}

// page stands in for a browser's end of the socket.
type page struct {
	t       testing.TB
	conn    *websocket.Conn
	state   state
	console string
	lines   map[int]console.Line
	rows    []byte
}

func connect(t testing.TB, s *Server) *page {
	conn, _, err := websocket.Dial(t.Context(), s.URL()+"socket", &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {s.origin()}}})
	require.NoError(t, err)
	conn.SetReadLimit(-1)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return &page{t: t, conn: conn, lines: map[int]console.Line{}}
}

func (p *page) send(text string) {
	require.NoError(p.t, p.conn.Write(p.t.Context(), websocket.MessageText, []byte(text)))
}

func (p *page) until(wanted func() bool) {
	timeout := time.AfterFunc(time.Minute, func() { _ = p.conn.CloseNow() })
	defer timeout.Stop()
	for !wanted() {
		_, data, err := p.conn.Read(p.t.Context())
		require.NoError(p.t, err, "%+v\n%.500s", p.state, p.console)
		var u update
		require.NoError(p.t, json.Unmarshal(data, &u))
		if u.State != nil {
			p.state = *u.State
		}
		if u.Output != nil {
			p.print(u.Output)
		}
		if u.Screen != nil {
			_, p.rows, err = p.conn.Read(p.t.Context())
			require.NoError(p.t, err)
		}
		p.send(`{"type":"ready"}`)
	}
}

func (p *page) print(u *console.Update) {
	maps.Copy(p.lines, u.Lines)
	var text strings.Builder
	for number := u.First; number < u.End; number++ {
		text.WriteString(p.lines[number].String() + "\n")
	}
	p.console = text.String()
}

func (p *page) untilPrinted(text string) {
	p.until(func() bool { return strings.Contains(p.console, text) })
}

func TestOnlyThePrintedAddressIsServed(t *testing.T) {
	s := serve(t, compile(t, "testdata/echo.c"), Options{})
	assert.True(t, s.listener.Addr().(*net.TCPAddr).IP.IsLoopback())
	upgrade := func(r *http.Request) { r.Header.Set("Upgrade", "websocket") }
	for name, change := range map[string]func(*http.Request){
		"no token":     func(r *http.Request) { r.URL.Path = strings.TrimPrefix(r.URL.Path, "/"+s.token) },
		"wrong token":  func(r *http.Request) { r.URL.Path = "/x" + r.URL.Path[2:] },
		"other host":   func(r *http.Request) { r.Host = "site.test"; r.Header.Set("Origin", "http://site.test") },
		"other origin": func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:1") },
		"null origin":  func(r *http.Request) { r.Header.Set("Origin", "null") },
		"no origin":    func(r *http.Request) { r.Header.Del("Origin"); upgrade(r) },
	} {
		for _, route := range []string{"GET ", "GET main.js", "GET socket", "GET snapshot", "POST snapshot", "POST api/restart"} {
			method, path, _ := strings.Cut(route, " ")
			status, _ := ask(t, s, method, path, "{}", change)
			assert.Equal(t, http.StatusForbidden, status, "%s with %s", route, name)
		}
	}
	status, _ := ask(t, s, http.MethodPost, "api/pause", "{}", func(r *http.Request) { r.Header.Del("Origin") })
	assert.Equal(t, http.StatusForbidden, status)
	status, text := ask(t, s, http.MethodGet, "", "", func(r *http.Request) { r.Header.Del("Origin") })
	assert.Equal(t, http.StatusOK, status)
	assert.Contains(t, text, "<title>emterp")
}

func TestBusyPort(t *testing.T) {
	listener, err := Listen(0)
	require.NoError(t, err)
	_, err = Listen(listener.Addr().(*net.TCPAddr).Port)
	assert.ErrorContains(t, err, "choose another with --port")
	assert.NoError(t, listener.Close())
}

func TestBadRequestsLeaveTheProgramRunning(t *testing.T) {
	s := serve(t, compile(t, "testdata/echo.c"), Options{})
	p := connect(t, s)
	p.untilPrinted("name?")
	post(t, s, "api/input", `{"text":"one\n"}`)
	p.untilPrinted("hello one")
	_, snapshot := ask(t, s, http.MethodGet, "snapshot", "", nil)
	var foreign bytes.Buffer
	require.NoError(t, serve(t, compile(t, "testdata/flood.c"), Options{Paused: true}).Save(&foreign))

	for _, bad := range [][3]string{
		{"snapshot", "", "snapshot"},
		{"snapshot", snapshot[:len(snapshot)-9], "snapshot"},
		{"snapshot", foreign.String(), "another program"},
		{"api/input", "{", "JSON"},
		{"api/input", strings.Repeat(" ", maxCallBytes+1), "limit of 32 KiB"},
		{"api/explode", "{}", "no call named"},
		{"api/source", `{"file":"server.go"}`, "not one of the program's"},
		{"api/break", `{"file":"echo.c","line":999}`, "no code"},
		{"api/clear", `{"id":7}`, "7"},
		{"api/variables", "{}", "pause it first"},
	} {
		status, text := post(t, s, bad[0], bad[1])
		assert.GreaterOrEqual(t, status, http.StatusBadRequest, bad[0])
		assert.Contains(t, text, bad[2])
	}
	status, _ := ask(t, s, http.MethodPost, "snapshot", "x", func(r *http.Request) {
		r.Header.Set("Expect", "100-continue")
		r.ContentLength = maxSnapshotBytes + 1
	})
	assert.Equal(t, http.StatusRequestEntityTooLarge, status)

	for message, want := range map[string]websocket.StatusCode{
		"[": websocket.StatusPolicyViolation, `{"type":"move","x":1e99}`: websocket.StatusPolicyViolation,
		`{"type":"explode"}`: websocket.StatusPolicyViolation, strings.Repeat(" ", maxMessageBytes+2): websocket.StatusMessageTooBig,
	} {
		other := connect(t, s)
		other.send(message)
		var err error
		for err == nil {
			_, _, err = other.conn.Read(t.Context())
		}
		assert.Equal(t, want, websocket.CloseStatus(err), "%.30s", message)
	}

	post(t, s, "api/input", `{"text":"two\n"}`)
	post(t, s, "api/input", `{}`)
	p.untilPrinted("2 greeted")
	p.until(func() bool { return p.state.Phase == exited })
	for _, call := range []string{"next", "variables", "pause", "back", "evaluate", "watch", "last-change"} {
		post(t, s, "api/"+call, `{"frame":-1,"path":[-1,99]}`)
	}
	status, _ = post(t, s, "snapshot", snapshot)
	require.Equal(t, http.StatusOK, status)
	post(t, s, "api/continue", `{}`)
	post(t, s, "api/input", `{}`)
	p.untilPrinted("1 greeted")
}

func TestTheFirstLineAfterARestartOrALoadArrives(t *testing.T) {
	s := serve(t, compile(t, "testdata/echo.c"), Options{})
	p := connect(t, s)
	p.untilPrinted("name?")
	_, snapshot := ask(t, s, http.MethodGet, "snapshot", "", nil)
	for _, replace := range [][2]string{{"api/restart", "{}"}, {"snapshot", snapshot}} {
		post(t, s, "api/pause", "{}")
		post(t, s, replace[0], replace[1])
		post(t, s, "api/continue", "{}")
		post(t, s, "api/input", `{"text":"one `+replace[0]+`\n"}`)
		post(t, s, "api/input", `{"text":"two `+replace[0]+`\n"}`)
		p.untilPrinted("hello two " + replace[0] + "\nname?")
		assert.Contains(t, p.console, "hello one "+replace[0])
	}
}

func TestGoingBackBeforeTheFirstFrameBlanksTheScreen(t *testing.T) {
	s := serve(t, compile(t, testkit.Path("examples/tetris/tetris.c")), Options{})
	p := connect(t, s)
	p.until(func() bool { return p.rows != nil })
	post(t, s, "api/pause", "{}")
	post(t, s, "api/rewind", "{}")
	p.until(func() bool { return strings.Contains(p.state.Status, "start of the recorded history") })
	reloaded := connect(t, s)
	reloaded.until(func() bool { return reloaded.rows != nil })
	assert.Zero(t, len(bytes.ReplaceAll(reloaded.rows, []byte{0, 0, 0, 255}, nil)), "bytes that are not black")
}

func TestLinesAppearAsTheyArePrinted(t *testing.T) {
	source := testkit.File(t, "lines.c", "#include <stdio.h>\nint main(void) { puts(\"one\"); puts(\"two\"); for (volatile int i;; i++); }")
	connect(t, serve(t, compile(t, source), Options{})).untilPrinted("two")
}

func TestAStalledPageDropsFrames(t *testing.T) {
	var presented atomic.Int64
	s := serve(t, compile(t, "testdata/flood.c"), Options{Config: emterp.Config{OnFrame: func(f emterp.ScreenFrame) error {
		presented.Store(int64(f.Number))
		return nil
	}}})
	p := connect(t, s)
	p.until(func() bool { return p.rows != nil })
	require.NoError(t, connect(t, s).conn.CloseNow())
	goal := presented.Load() + 2000
	require.Eventually(t, func() bool { return presented.Load() > goal }, time.Minute, time.Millisecond)

	updates := 0
	p.until(func() bool {
		updates++
		return len(p.rows) > 0 && int64(p.rows[0])<<16|int64(p.rows[1])<<8|int64(p.rows[2]) > goal
	})
	assert.LessOrEqual(t, updates, 3, "no frames were queued")
}

func TestTheSeventeenthPageIsRefused(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	s := serve(t, compile(t, "testdata/echo.c"), Options{Paused: true})
	var last *page
	for range 16 {
		last = connect(t, s)
	}
	status, text := ask(t, s, http.MethodGet, "socket", "", nil)
	assert.Equal(t, http.StatusServiceUnavailable, status)
	assert.Contains(t, text, "16 pages are open")
	require.NoError(t, last.conn.CloseNow())
	require.Eventually(t, func() bool { return len(s.pages) < 16 }, time.Minute, time.Millisecond)
	connect(t, s)
}

func TestLongStacksAndArraysAreListedInPart(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	s := serve(t, compile(t, testkit.File(t, "deep.c", `int fits[500], over[501];
		int descend(int n) { if (!n) __builtin_trap(); return descend(n - 1) + fits[n] + over[n]; }
		int main(void) { return descend(300); }`)), Options{})
	p := connect(t, s)
	p.until(func() bool { return len(p.state.Stack) > 10 })
	require.Len(t, p.state.Stack, 200)
	assert.Greater(t, p.state.Stack[199].Index, 300)
	for array, rest := range map[string][]variable{"fits": {}, "over": {{Name: "…", Value: "1 more", Expandable: true}}} {
		_, text := post(t, s, "api/variables", `{"expression":"`+array+`"}`)
		var listed []variable
		require.NoError(t, json.Unmarshal([]byte(text), &listed), text)
		require.Len(t, listed, 500+len(rest))
		assert.Equal(t, rest, listed[500:])
	}
	_, text := post(t, s, "api/variables", `{"expression":"over","path":[500]}`)
	var rest []variable
	require.NoError(t, json.Unmarshal([]byte(text), &rest), text)
	require.Len(t, rest, 1)
	assert.Equal(t, "[500]", rest[0].Name)
}

func TestAValueIsMarkedWhereItIsCut(t *testing.T) {
	s := serve(t, compile(t, testkit.File(t, "long.c", `int numbers[100];
		int main(void) { for (int i = 0; i < 100; i++) numbers[i] = 44000 + i; __builtin_trap(); }`)), Options{})
	p := connect(t, s)
	p.until(func() bool { return p.state.Phase == trapped })
	_, text := post(t, s, "api/evaluate", `{"expression":"numbers"}`)
	var described variable
	require.NoError(t, json.Unmarshal([]byte(text), &described), text)
	assert.Regexp(t, `^\{44000, .*, 44041, …$`, described.Value)
}

func FuzzParseMessage(f *testing.F) {
	f.Add([]byte(`{"type":"keydown","key":"KeyA","character":97}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		event, isReady, valid := parseMessage(data)
		assert.True(t, valid || event.Kind == 0 && !isReady)
		assert.NotEqual(t, emterp.EventQuit, event.Kind)
	})
}

// BenchmarkKeyToFrame is the server's part of the time from a key press to its picture.
func BenchmarkKeyToFrame(b *testing.B) {
	p := connect(b, serve(b, compile(b, testkit.Path("examples/tetris/tetris.c")), Options{}))
	p.until(func() bool { return p.rows != nil })
	for i := 0; b.Loop(); i++ {
		p.rows = nil
		p.send(`{"type":"keydown","key":"` + []string{"ArrowLeft", "ArrowRight"}[i%2] + `"}`)
		p.until(func() bool { return len(p.rows) > 0 })
	}
}
