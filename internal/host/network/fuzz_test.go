package network

import (
	"bytes"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzResolve checks that the host which the allow list sees is the one that a request would go to.
func FuzzResolve(f *testing.F) {
	f.Add("http://a.example/x/y", `..\z%|?q#f`)
	f.Add("", "HTTPS://user@b.example\\@a.example:443/%zz")
	f.Add("http://a.example", "//0x7f.1:80")
	f.Add("", "http://[::ffff:1.2.3.4]/é")
	f.Fuzz(func(t *testing.T, base, address string) {
		canonicalHost(address)
		resolved, err := Resolve(base, address)
		if err != nil || resolved.Scheme != "http" && resolved.Scheme != "https" {
			return
		}
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, resolved.String(), nil)
		require.NoError(t, err)
		require.Equal(t, resolved.Host, request.URL.Host)
	})
}

// FuzzDecode checks that a body which is cut short gives no bytes that the whole one does not.
func FuzzDecode(f *testing.F) {
	text := bytes.Repeat([]byte("level data "), 20)
	for coding, format := range map[string]string{"gzip": "gzip", "deflate": "zlib", "Deflate": "flate", "br": "br", "zstd": "zstd"} {
		f.Add(coding, encoded(f, text, format))
	}
	f.Add("br, identity,gzip", encoded(f, encoded(f, text, "br"), "gzip"))
	f.Fuzz(func(t *testing.T, coding string, body []byte) {
		start := func(body []byte) ([]byte, error) {
			r, err := Decode(&http.Response{Header: http.Header{"Content-Encoding": {coding}}, Body: io.NopCloser(bytes.NewReader(body))})
			if err != nil {
				return nil, err
			}
			return io.ReadAll(io.LimitReader(r, 1<<20))
		}
		whole, err := start(body)
		part, _ := start(body[:len(body)*3/4])
		require.True(t, err != nil || bytes.HasPrefix(whole, part))
	})
}
