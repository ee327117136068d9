package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestDownloadLoop(t *testing.T) {
	testkit.Tool(t, "clang")
	var requests atomic.Int32
	routes := http.NewServeMux()
	routes.HandleFunc("/files/big", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Repeat("x", 1<<20)) })
	routes.HandleFunc("/files/flaky", func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 1 {
			w.Header().Set("Content-Length", "100") // so the body is cut off
		}
		fmt.Fprint(w, "hello")
	})
	server := httptest.NewTLSServer(routes) // which only its own client trusts
	defer server.Close()
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the guest reached another server") }))
	defer other.Close()

	var output strings.Builder
	err := download(t.Context(), server.Client(), server.URL+"/files/", []string{"big", "flaky", "absent", other.URL}, &output)
	exit, _ := errors.AsType[*emterp.ExitError](err)
	assert.Equal(t, &emterp.ExitError{Code: 1}, exit)
	assert.Equal(t, "big: 1048576 bytes, attempt 1\nflaky: 5 bytes, attempt 2\nabsent: failed\n"+other.URL+": failed\n", output.String())
}
