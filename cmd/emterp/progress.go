package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"
)

// progress is standard error, with a last line that shows the oldest job which has taken long. It shows nothing when piped.
var progress statusLine

const (
	progressDelay    = 500 * time.Millisecond
	progressInterval = 100 * time.Millisecond
)

type statusLine struct {
	mu    sync.Mutex
	jobs  []*func() string
	shown bool
}

// begin adds a job, whose description is asked for until end is called.
func (s *statusLine) begin(describe func() string) (end func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return func() {}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.jobs = append(s.jobs, &describe)
	var timer *time.Timer
	timer = time.AfterFunc(progressDelay, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if at := slices.Index(s.jobs, &describe); at >= 0 {
			if timer.Reset(progressInterval); at == 0 {
				width, _, _ := term.GetSize(int(os.Stderr.Fd()))
				fmt.Fprintf(os.Stderr, "\r%.*s\x1b[K", max(width-1, 40), "emterp: "+describe())
				s.shown = true
			}
		}
	})
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.jobs = slices.DeleteFunc(s.jobs, func(job *func() string) bool { return job == &describe })
		s.erase()
	}
}

// timed adds a job whose length is not known.
func (s *statusLine) timed(what string) (end func()) {
	begun := time.Now()
	return s.begin(func() string { return fmt.Sprintf("%s, %.1f s", what, time.Since(begun).Seconds()) })
}

func (s *statusLine) erase() {
	if s.shown {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
		s.shown = false
	}
}

// Write puts text where the status line was.
func (s *statusLine) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.erase()
	return os.Stderr.Write(text)
}

// shownDownloads is an HTTP transport whose transfers show their progress.
type shownDownloads struct{}

func (shownDownloads) RoundTrip(request *http.Request) (*http.Response, error) {
	d := new(download)
	d.end = progress.begin(func() string {
		amount := humanize.IBytes(uint64(d.received.Load()))
		if total := d.total.Load(); total > 0 {
			amount += " of " + humanize.IBytes(uint64(total))
		}
		return fmt.Sprintf("downloading %s from %q", amount, request.URL.Host+request.URL.Path)
	})
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		d.end()
		return nil, err
	}
	d.total.Store(response.ContentLength)
	d.ReadCloser, response.Body = response.Body, d
	return response, nil
}

type download struct {
	io.ReadCloser
	received, total atomic.Int64
	end             func()
}

func (d *download) Read(into []byte) (int, error) {
	n, err := d.ReadCloser.Read(into)
	d.received.Add(int64(n))
	return n, err
}

func (d *download) Close() error {
	d.end()
	return d.ReadCloser.Close()
}
