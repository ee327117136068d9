package network

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestAllowList(t *testing.T) {
	for _, c := range []struct {
		allow, url string
		want       bool
	}{
		{"a.example", "https://A.example:8443/x", true},
		{" A.example\r", "http://a.example", true},
		{"a.example", "http://b.a.example", false},
		{"a.example", "http://a.example@b.example", false},
		{"a.example:443", "https://a.example", true},
		{"a.example:443", "http://a.example", false},
		{"*.a.example", "http://b.a.example", true},
		{"*.a.example", "http://ba.example", false},
		{"::1", "http://[::1]:81", true},
		{"[::1]:80", "http://[::1]:81", false},
		{"*", "http://a.example", true},
		{"*", "file:///a", false},
		{"", "http://a.example", false},
	} {
		target, err := url.Parse(c.url)
		require.NoError(t, err)
		assert.Equal(t, c.want, Policy{Allow: []string{c.allow}}.check(target) == nil, "%q allows %s", c.allow, c.url)
	}
}

func TestRequestsAndRedirects(t *testing.T) {
	closed := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a closed host was reached") }))
	defer closed.Close()
	open := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if to, ok := map[string]string{"/away": closed.URL, "/near": "/data/file", "/loop": "/loop"}[r.URL.Path]; ok {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		_, _ = io.WriteString(w, r.URL.Path+" "+r.Header.Get("Range"))
	}))
	defer open.Close()
	policy := Policy{Allow: []string{open.Listener.Addr().String()}, BaseURL: open.URL + "/data/"}

	for _, address := range []string{"file", "/near", open.URL + "/data/file"} {
		response, err := policy.Do(t.Context(), address, http.Header{"Range": {"bytes=1-"}})
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, "/data/file bytes=1-", string(body))
	}
	for _, address := range []string{closed.URL, "/away", "//" + closed.Listener.Addr().String()} {
		_, err := policy.Do(t.Context(), address, nil)
		assert.ErrorIs(t, err, ErrDenied)
	}
	_, err := policy.Do(t.Context(), "/loop", nil)
	assert.ErrorContains(t, err, "redirects")
	_, err = Policy{BaseURL: closed.URL}.Do(t.Context(), "file", nil)
	assert.ErrorIs(t, err, ErrDenied)
	_, err = Policy{Allow: []string{closed.URL}}.Do(t.Context(), closed.URL, nil)
	assert.ErrorContains(t, err, "without a scheme")
	_, err = Policy{}.Do(t.Context(), "file", nil)
	assert.ErrorContains(t, err, "--base-url")

	policy.Client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return io.ErrNoProgress }}
	_, err = policy.Do(t.Context(), "/near", nil)
	assert.ErrorIs(t, err, io.ErrNoProgress, "the embedder's client keeps its say")
}

func TestTenRedirectsAreFollowed(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if rest, more := strings.CutSuffix(r.URL.Path, "x"); more {
			http.Redirect(w, r, rest, http.StatusFound)
		}
	}))
	defer server.Close()
	policy := Policy{Allow: []string{server.Listener.Addr().String()}, BaseURL: server.URL}
	response, err := policy.Do(t.Context(), strings.Repeat("x", 10), nil)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Equal(t, "/", response.Request.URL.Path)
	_, err = policy.Do(t.Context(), strings.Repeat("x", 11), nil)
	assert.ErrorContains(t, err, "more than 10 redirects")
}

func TestADenialNamesAnEntryWithAWrongPort(t *testing.T) {
	for _, entry := range []string{"8080", ":8080", "localhost:http", "localhost:99999"} {
		assert.ErrorContains(t, Policy{Allow: []string{entry}}.CheckHost("localhost", 8080), `not "`+entry+`"`)
	}
	assert.ErrorContains(t, Policy{Allow: []string{"::1", "[::1]:80", "localhost:80"}}.CheckHost("localhost", 8080), "--allow-net opens it")
}
