// Package web serves the page that shows a running program and debugs it. The program runs here, under
// the debugger; a page only looks at the latest view state, so it can never hold the program up.
package web

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/pagekit"
)

//go:embed page/*.html page/*.css page/*.js page/*.svg
var embedded embed.FS

const (
	maxSnapshotBytes = 256 << 20
	maxPages         = 16
)

// Options says what a Server runs.
type Options struct {
	// Name is the program's, as the page shows it.
	Name string
	// Config's streams and Events are replaced by the page's.
	Config emterp.Config
	// Snapshot, if not nil, is where the program starts.
	Snapshot io.Reader
	// Paused stops the program at the start of main, or where it was saved.
	Paused bool
	// Check says whether memory checks are on at first. If it is nil, they are unless the program uses SDL.
	Check *bool
	// Rebuild, if not nil, gives the program for each restart, and writes the compiler's messages to log. The server closes that program.
	Rebuild func(ctx context.Context, log io.Writer) (*emterp.Program, error)
}

// Server is one program and its page.
type Server struct {
	listener net.Listener
	token    string
	http     http.Server
	runner   *runner
	// pages has a place for each page that is connected.
	pages  chan struct{}
	cancel context.CancelFunc
}

// Listen opens a port on loopback, or any free one if port is zero.
func Listen(port int) (net.Listener, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fmt.Errorf("cannot listen on port %d (%w): choose another with --port, or leave that out to get a free one", port, failure.Err)
	}
	return listener, err
}

// Start runs a program, and serves its page on a listener from Listen, which Close closes.
func Start(listener net.Listener, program *emterp.Program, options Options) (*Server, error) {
	r, err := newRunner(program, options)
	if err != nil {
		return nil, err
	}
	s := &Server{listener: listener, token: rand.Text(), runner: r, pages: make(chan struct{}, maxPages)}
	page, _ := fs.Sub(embedded, "page")
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(page))
	routes.Handle("GET /shared/", http.FileServerFS(pagekit.Files))
	routes.HandleFunc("GET /socket", s.serveSocket)
	routes.HandleFunc("GET /sound", r.speakers.serve)
	routes.HandleFunc("POST /api/{name}", s.serveCall)
	routes.HandleFunc("GET /snapshot", s.download)
	routes.HandleFunc("POST /snapshot", s.upload)
	ctx, cancel := context.WithCancel(context.Background())
	s.cancel, s.http.BaseContext = cancel, func(net.Listener) context.Context { return ctx }
	s.http.Handler, s.http.ReadHeaderTimeout = s.guard(http.StripPrefix("/"+s.token, routes)), 10*time.Second
	go s.http.Serve(listener) //nolint:errcheck // it retries what it can, and ends with Close
	return s, nil
}

// URL is the page's address. Whoever has it controls the program.
func (s *Server) URL() string { return fmt.Sprintf("http://%s/%s/", s.listener.Addr(), s.token) }

// Save writes a snapshot of the program, which goes on running.
func (s *Server) Save(w io.Writer) error {
	return s.runner.interrupt(func(d *emterp.Debugger) error { return d.Save(w) })
}

// Close disconnects the pages and ends the program.
func (s *Server) Close() error {
	s.cancel()
	return errors.Join(s.http.Close(), s.runner.close())
}

// guard keeps out other sites in the user's browser, by Host and Origin, and other users of the machine, by the token.
func (s *Server) guard(next http.Handler) http.Handler {
	_, port, _ := net.SplitHostPort(s.listener.Addr().String())
	suffix := ":" + port
	if port == "80" {
		suffix = ""
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		token, _, slashed := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		// Browsers name the origin of all but plain reads.
		origin, needsOrigin := r.Header.Get("Origin"), r.Method != http.MethodGet && r.Method != http.MethodHead || r.Header.Get("Upgrade") != ""
		switch {
		case r.Host != "127.0.0.1"+suffix && r.Host != "localhost"+suffix:
			http.Error(w, "the Host header must be 127.0.0.1"+suffix+" or localhost"+suffix, http.StatusForbidden)
		case origin != "http://"+r.Host && (origin != "" || needsOrigin):
			http.Error(w, "the Origin header must be http://"+r.Host, http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) == 0:
			http.Error(w, "open the whole address that emterp serve printed: it holds a token, which is new each time", http.StatusForbidden)
		case !slashed:
			http.Redirect(w, r, r.URL.Path+"/", http.StatusFound)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// refuse answers with the reason, which the page shows as it is.
func refuse(w http.ResponseWriter, err error) {
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		http.Error(w, fmt.Sprintf("that is more than the limit of %s", humanize.IBytes(uint64(large.Limit))), http.StatusRequestEntityTooLarge)
		return
	}
	http.Error(w, err.Error(), http.StatusBadRequest)
}

// readBody takes in all of a request first, so that a slow sender does not keep the program stopped.
func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	if r.ContentLength > limit {
		return nil, &http.MaxBytesError{Limit: limit}
	}
	return io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
}

func (s *Server) download(w http.ResponseWriter, _ *http.Request) {
	var snapshot bytes.Buffer
	if err := s.Save(&snapshot); err != nil {
		refuse(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = snapshot.WriteTo(w) // the page has gone
}

func (s *Server) upload(w http.ResponseWriter, r *http.Request) {
	snapshot, err := readBody(w, r, maxSnapshotBytes)
	if err == nil {
		err = s.runner.load(bytes.NewReader(snapshot))
	}
	if err != nil {
		refuse(w, err)
	}
}
