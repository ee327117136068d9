package adapter

import (
	"net/url"
	"path/filepath"
	"strings"
)

// hostPath turns a file URI into a path, and leaves a path as it is.
func hostPath(name string) string {
	uri, err := url.Parse(name)
	if err != nil || uri.Scheme != "file" {
		return name
	}
	path := uri.Path
	if uri.Host != "" && uri.Host != "localhost" {
		path = "//" + uri.Host + path
	} else if withDrive := strings.TrimPrefix(path, "/"); filepath.IsAbs(withDrive) {
		path = withDrive
	}
	return filepath.FromSlash(path)
}

// clientPath spells a path in the format that the client has asked for.
func (s *server) clientPath(path string) string {
	if !s.usesURIs {
		return path
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return uri.String()
}

// convertPaths lets a client that speaks in URIs use them in its launch configuration too.
func (l *Launch) convertPaths() {
	for _, name := range []*string{&l.Program, &l.Cwd, &l.Stdin, &l.From} {
		*name = hostPath(*name)
	}
	for i, name := range l.Sources {
		l.Sources[i] = hostPath(name)
	}
}
