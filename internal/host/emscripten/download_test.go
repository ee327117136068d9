package emscripten

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/stretchr/testify/assert"
)

func TestDownloadsAreDecodedWithinTheLimit(t *testing.T) {
	lower(t, &maxHeld, 1<<16)
	e := newEngine(t, true, serve(t, func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.URL.Path[1:])
		w.Header().Set("Content-Encoding", "br")
		encoder := brotli.NewWriter(w)
		_, _ = io.WriteString(encoder, strings.Repeat("x", size))
		_ = encoder.Close()
	}))
	assert.Equal(t, "xxxxx", e.do(opDownload, "5?a b", "", ""))
	assert.Equal(t, failed, e.do(opDownload, strconv.Itoa(1<<16+1), "", ""))
	assert.ErrorContains(t, e.warnings[0], "exceed")
	assert.Zero(t, e.io.held.Load())
}
