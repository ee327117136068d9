package browser

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFolderHandler(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, fstest.MapFS{
		"outside.txt": {Data: []byte("private")}, "web/.git/config": {Data: []byte("private")},
		"web/index.html": {Data: []byte("page")}, "web/a.wasm": {Data: []byte("0123456789")}, "web/a.mjs": {},
	}))
	require.NoError(t, os.Symlink("../outside.txt", filepath.Join(dir, "web/link.txt")))
	root, err := os.OpenRoot(filepath.Join(dir, "web"))
	require.NoError(t, err)
	defer root.Close() //nolint:errcheck // only read
	ask := func(method, address, byteRange string) *httptest.ResponseRecorder {
		request, response := httptest.NewRequest(method, address, nil), httptest.NewRecorder()
		request.Header.Set("Range", byteRange)
		FolderHandler(root).ServeHTTP(response, request)
		return response
	}
	const site = "http://127.0.0.1:8000/"

	assert.Equal(t, "page", ask("GET", site, "").Body.String())
	assert.Contains(t, ask("GET", site+"a.mjs", "").Header().Get("Content-Type"), "text/javascript")
	part := ask("GET", site+"a.wasm", "bytes=2-4")
	assert.Equal(t, http.StatusPartialContent, part.Code)
	assert.Equal(t, "234", part.Body.String())
	assert.Equal(t, "application/wasm", part.Header().Get("Content-Type"))

	for _, path := range []string{"../outside.txt", "%2e%2e/outside.txt", "link.txt", ".git/config"} {
		assert.Equal(t, http.StatusNotFound, ask("GET", site+path, "").Code, path)
	}
	assert.Equal(t, http.StatusForbidden, ask("GET", "http://example.com/", "").Code)
	assert.Equal(t, http.StatusMethodNotAllowed, ask("PUT", site+"a.wasm", "").Code)
}
