package browser_test

import (
	"bytes"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/browser/browsertest"
)

// letters returns text that does not compress well.
func letters(size int) []byte {
	random, text := rand.New(rand.NewPCG(1, 2)), make([]byte, size)
	for i := range text {
		text[i] = byte('a' + random.IntN(26))
	}
	return text
}

// otherSite serves data by range, without ranges, and with a failure after its start. It exposes none of its headers.
func otherSite(data []byte) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "Range")
		w.Header().Set("Cache-Control", "no-store")
		switch wanted := r.Header.Get("Range"); {
		case r.URL.Path == "/whole":
			_, _ = w.Write(data)
		case r.URL.Path == "/short":
			_, _ = w.Write([]byte("short"))
		case r.URL.Path == "/moved":
			http.Redirect(w, r, "/short", http.StatusFound)
		case r.URL.Path == "/failing" && wanted != "" && !strings.HasPrefix(wanted, "bytes=0-"):
			w.WriteHeader(http.StatusInternalServerError)
		default:
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
		}
	}))
}

func TestFilesAndStorageInBrowsers(t *testing.T) {
	site, large := t.TempDir(), letters(1_500_000)
	remote := otherSite(large)
	defer remote.Close()
	for name, data := range map[string]string{
		"blank.html": "<!doctype html><title>Files</title>", "note": "downloaded", "large": string(large),
		"one.txt": "first build", "two.txt": "second build",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(site, name), []byte(data), 0o600))
	}
	for _, build := range []string{"one", "two"} {
		browsertest.Compile(t, "testdata/files/commands.c", "-o", filepath.Join(site, build, "commands.mjs"),
			"--preload-file", filepath.Join(site, "large")+"@/assets/", "--preload-file", filepath.Join(site, build+".txt")+"@/assets/sub/note",
			"--lazy-file", filepath.Join(site, "large")+"@/local", "--lazy-file", remote.URL+"/ranges@/ranges",
			"--lazy-file", remote.URL+"/whole@/whole", "--lazy-file", remote.URL+"/failing@/failing")
	}
	browsertest.RunUnder(t, browsertest.StrictPolicy+"; connect-src 'self' "+remote.URL, "testdata/files/site.test.mjs", site, "REMOTE="+remote.URL)
}
