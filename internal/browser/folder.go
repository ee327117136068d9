package browser

import (
	"io/fs"
	"net"
	"net/http"
	"os"
	"path"
	"strings"
)

// contentTypes are those that a build has. The system's table may lack them, or have them wrong.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".json": "application/json",
	".js": "text/javascript; charset=utf-8", ".mjs": "text/javascript; charset=utf-8", ".wasm": "application/wasm",
}

// FolderHandler serves the files in a folder to this machine's browsers, as a plain file server would.
// It follows no link out of the folder, and leaves out hidden files, such as those of .git.
func FolderHandler(folder *os.Root) http.Handler {
	files := http.FileServerFS(visibleFiles{folder.FS()})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Another site could otherwise read the files, by giving its own name this machine's address.
		if !isLoopback(r.Host) {
			http.Error(w, "the Host header must name 127.0.0.1 or localhost", http.StatusForbidden)
			return
		}
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			w.Header().Set("Allow", "GET, HEAD")
			http.Error(w, "the files can only be read", http.StatusMethodNotAllowed)
			return
		}
		if contentType, known := contentTypes[path.Ext(r.URL.Path)]; known {
			w.Header().Set("Content-Type", contentType)
		}
		w.Header().Set("Cache-Control", "no-store") // a reload shows the newest build
		files.ServeHTTP(w, r)
	})
}

func isLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return host == "127.0.0.1" || host == "localhost"
}

// visibleFiles has only the plain files and folders whose names do not begin with a dot.
type visibleFiles struct{ all fs.FS }

func (v visibleFiles) Open(name string) (fs.File, error) {
	if name != "." && strings.Contains("/"+name, "/.") {
		return nil, fs.ErrNotExist
	}
	info, err := fs.Stat(v.all, name)
	if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	return v.all.Open(name)
}
