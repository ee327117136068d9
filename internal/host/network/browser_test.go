package network

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestURLsAreReadAsABrowserDoes(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if to := r.Header.Get("Redirect-To"); r.URL.Path == "/data/redirect" {
			w.Header().Set("Location", to)
			w.WriteHeader(http.StatusFound)
		}
		_, _ = io.WriteString(w, r.RequestURI+r.Referer())
	}))
	defer server.Close()
	policy := Policy{Allow: []string{server.Listener.Addr().String()}, BaseURL: server.URL + "/data/"}
	for address, want := range map[string]string{
		"find?q=a b&r=5%": "/data/find?q=a%20b&r=5%", "100%.txt": "/data/100%25.txt", "a b%20c%2Fd|": "/data/a%20b%20c%2Fd%7C",
		` ..\maps\one#top` + "\n": "/maps/one", "é?é": "/data/%C3%A9?%C3%A9", "12:30.txt": "/data/12:30.txt",
		server.URL + "/a/../b": "/b", server.URL + "//a": "//a",
	} {
		for _, first := range []string{address, "redirect?token"} {
			response, err := policy.Do(t.Context(), first, http.Header{"Redirect-To": {strings.TrimSpace(address)}})
			require.NoError(t, err, address)
			got, err := io.ReadAll(response.Body)
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
			assert.Equal(t, want, string(got), address)
		}
	}
}

func TestTheAllowListSeesTheHostThatIsReached(t *testing.T) {
	for _, c := range []struct {
		allow, address string
		want           bool
	}{
		{"bücher.example", "http://BÜCHER.example/", true},
		{"*.bücher.example", "http://a.xn--bcher-kva.example/", true},
		{"0:0::1", "http://[::1]/", true},
		{"a.example", `http://b.example\@a.example/`, false},
		{"a.example/path", "http://a.example/", false},
	} {
		target, err := Resolve("", c.address)
		require.NoError(t, err)
		assert.Equal(t, c.want, Policy{Allow: []string{c.allow}}.check(target) == nil, "%q allows %s", c.allow, c.address)
	}
}

func encoded(t testing.TB, data []byte, format string) []byte {
	var out bytes.Buffer
	var w io.WriteCloser
	switch format {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zlib":
		w = zlib.NewWriter(&out)
	case "flate":
		w, _ = flate.NewWriter(&out, flate.DefaultCompression)
	case "br":
		w = brotli.NewWriter(&out)
	case "zstd":
		w, _ = zstd.NewWriter(&out)
	}
	_, err := w.Write(data)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return out.Bytes()
}

func decoded(coding string, body []byte) ([]byte, error) {
	r, err := Decode(&http.Response{Header: http.Header{"Content-Encoding": {coding}}, Body: io.NopCloser(bytes.NewReader(body))})
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func TestContentCodings(t *testing.T) {
	want := bytes.Repeat([]byte("level data "), 100)
	for coding, formats := range map[string][]string{
		"gzip": {"gzip"}, "X-Gzip": {"gzip"}, "deflate": {"zlib"}, "Deflate": {"flate"}, "br": {"br"}, "zstd": {"zstd"},
		"br, identity,gzip": {"br", "gzip"},
	} {
		body := want
		for _, format := range formats {
			body = encoded(t, body, format)
		}
		got, err := decoded(coding, body)
		require.NoError(t, err, coding)
		assert.Equal(t, want, got, coding)
		for size := 1; size < len(body); size++ {
			_, err = decoded(coding, body[:size])
			assert.Error(t, err, "%s, cut to %d of %d bytes", coding, size, len(body))
		}
		got, err = decoded(coding, nil)
		require.NoError(t, err)
		assert.Empty(t, got)
	}
	_, err := decoded("compress", want)
	require.ErrorContains(t, err, "decodes only")
	_, err = decoded(strings.Repeat("gzip,", maxCodings+1), want)
	require.ErrorContains(t, err, "more than 4")
}
