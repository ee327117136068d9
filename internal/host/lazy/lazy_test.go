package lazy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host/network"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// pattern is a file of any size, which counts the bytes read from it.
type pattern struct{ served atomic.Int64 }

func (p *pattern) ReadAt(out []byte, offset int64) (int, error) {
	for i := range out {
		out[i] = byte((offset + int64(i)) % 251)
	}
	p.served.Add(int64(len(out)))
	return len(out), nil
}

func (p *pattern) ranged(size int64) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "a.txt", time.Time{}, io.NewSectionReader(p, 0, size))
	}
}

type reader struct {
	*File
	woken chan struct{}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func open(t *testing.T, address string, allow ...string) (r reader, err error) {
	r.woken = make(chan struct{}, 1)
	cache := NewCache(network.Policy{Allow: allow}, func() {
		select {
		case r.woken <- struct{}{}:
		default:
		}
	})
	t.Cleanup(cache.Close)
	r.File, err = cache.Open(address)
	return r, err
}

func mustOpen(t *testing.T, handler http.HandlerFunc) reader {
	r, err := open(t, serve(t, handler))
	require.NoError(t, err)
	return r
}

func (r reader) fetch(offset, length int64) error {
	for {
		if ready, err := r.Fetch(offset, length); ready || err != nil {
			return err
		}
		<-r.woken
	}
}

func (r reader) check(t *testing.T, offset, length int64) {
	t.Helper()
	require.NoError(t, r.fetch(offset, length))
	got, want := make([]byte, length), make([]byte, min(length, r.Size-offset))
	_, _ = new(pattern).ReadAt(want, offset)
	require.True(t, string(want) == string(got[:r.ReadAt(got, offset)]), "at %d", offset)
}

func TestSmallReadOfAHugeFile(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	var p pattern
	r := mustOpen(t, p.ranged(1<<30))
	require.EqualValues(t, 1<<30, r.Size)
	r.check(t, 1<<29-1000, 64<<10)
	require.LessOrEqual(t, p.served.Load(), int64(2*blockSize+sampleSize))
	r.check(t, 1<<30-10, 64<<10)
	require.Zero(t, mustOpen(t, p.ranged(0)).Size)
}

func TestCompressedFileIsDecoded(t *testing.T) {
	const size = 3*blockSize + 5
	var compressed bytes.Buffer
	encoder := brotli.NewWriter(&compressed)
	_, err := io.Copy(encoder, io.NewSectionReader(new(pattern), 0, size))
	require.NoError(t, errors.Join(err, encoder.Close()))
	for _, honoursRanges := range []bool{false, true} {
		r := mustOpen(t, func(w http.ResponseWriter, r *http.Request) {
			if !honoursRanges {
				r.Header.Del("Range")
			}
			w.Header().Set("Content-Encoding", "br")
			http.ServeContent(w, r, "a.txt", time.Time{}, bytes.NewReader(compressed.Bytes()))
		})
		require.EqualValues(t, size, r.Size)
		r.check(t, size-100, 200)
		r.check(t, 0, size)
	}
}

func TestRangesWithoutATotal(t *testing.T) {
	const size = 5*blockSize + 7
	for _, givesLength := range []bool{false, true} {
		var wholeRequests atomic.Int64
		address := serve(t, func(w http.ResponseWriter, r *http.Request) {
			first, last := int64(0), int64(size-1)
			if _, err := fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-%d", &first, &last); err == nil {
				w.Header().Set("Content-Range", fmt.Sprintf("bytes %d-%d/*", first, last))
				w.WriteHeader(http.StatusPartialContent)
			} else if wholeRequests.Add(1); givesLength {
				w.Header().Set("Content-Length", strconv.Itoa(size))
			}
			_, _ = io.Copy(w, io.NewSectionReader(new(pattern), first, last+1-first))
		})
		r, err := open(t, address+"/100%.txt?a b")
		require.NoError(t, err)
		require.EqualValues(t, size, r.Size)
		r.check(t, size-100, 200)
		r.check(t, 0, size)
		require.EqualValues(t, 1, wholeRequests.Load())
	}
}

// zeros is a body of any length that takes no time to read.
type zeros struct{ left int64 }

func (z *zeros) Read(p []byte) (int, error) {
	if z.left == 0 {
		return 0, io.EOF
	}
	n := min(int64(len(p)), z.left)
	clear(p[:n])
	z.left -= n
	return int(n), nil
}

// unsized answers every request with this many bytes, and no length.
type unsized int64

func (size unsized) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, ContentLength: -1, Body: io.NopCloser(&zeros{int64(size)})}, nil
}

func TestAFileWithoutALengthIsFollowedForFourGibibytes(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	const limit = 4 << 30
	open := func(size unsized) (*File, error) {
		cache := NewCache(network.Policy{Client: &http.Client{Transport: size}}, func() {})
		t.Cleanup(cache.Close)
		return cache.Open("http://files.test/big")
	}
	f, err := open(limit)
	require.NoError(t, err)
	require.EqualValues(t, int64(limit), f.Size)
	_, err = open(limit + 1)
	require.ErrorContains(t, err, "more than 4 GiB")
}

func TestReadingForwardsTakesFewRequestsAndBoundedMemory(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	const size = 50<<20 + 123
	var p pattern
	for name, test := range map[string]struct {
		requests int64
		handler  http.HandlerFunc
	}{
		"ranges": {20, p.ranged(size)},
		"no ranges": {2, func(w http.ResponseWriter, r *http.Request) {
			r.Header.Del("Range")
			p.ranged(size)(w, r)
		}},
		"no length": {3, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.Copy(w, io.NewSectionReader(&p, 0, size)) }},
		"short ranges": {80, func(w http.ResponseWriter, r *http.Request) {
			var first, last int64
			_, _ = fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-%d", &first, &last)
			r.Header.Set("Range", fmt.Sprintf("bytes=%d-%d", first, min(last, first+1_000_000)))
			p.ranged(size)(w, r)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int64
			r := mustOpen(t, func(w http.ResponseWriter, r *http.Request) {
				requests.Add(1)
				test.handler(w, r)
			})
			require.EqualValues(t, size, r.Size)
			for offset := int64(0); offset < size; offset += 100_000 {
				r.check(t, offset, 100_000)
			}
			require.LessOrEqual(t, requests.Load(), test.requests)
			r.check(t, 5, MaxRead)
			r.cache.Close()
			require.Equal(t, cacheBlocks, r.cache.recent.Len())
		})
	}
}

func TestFailuresAreReportedAndTriedAgain(t *testing.T) {
	defer func(old time.Duration) { patience = old }(patience)
	patience = time.Second
	good := new(pattern).ranged(1 << 20)
	cutOff := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "1048576")
		w.WriteHeader(http.StatusOK)
		_ = http.NewResponseController(w).Flush()
	}
	for want, bad := range map[string]http.HandlerFunc{
		"404": http.NotFound,
		"EOF": cutOff,
		"stopped answering": func(w http.ResponseWriter, r *http.Request) {
			cutOff(w, r)
			<-r.Context().Done()
		},
		"changed": new(pattern).ranged(2 << 20),
		"sent the range": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Range", "bytes 7-9/1048576")
			w.WriteHeader(http.StatusPartialContent)
		},
	} {
		var broken atomic.Bool
		r := mustOpen(t, func(w http.ResponseWriter, r *http.Request) {
			map[bool]http.HandlerFunc{false: good, true: bad}[broken.Load()](w, r)
		})
		broken.Store(true)
		require.ErrorContains(t, r.fetch(blockSize, 10), want)
		broken.Store(false)
		r.check(t, blockSize, 10)
	}
}

func TestRedirectsObeyThePolicy(t *testing.T) {
	other := serve(t, new(pattern).ranged(10))
	first := serve(t, http.RedirectHandler(other, http.StatusFound).ServeHTTP)
	_, err := open(t, first)
	require.ErrorIs(t, err, network.ErrDenied)
	r, err := open(t, first, other[len("http://"):])
	require.NoError(t, err)
	r.check(t, 0, 10)
}
