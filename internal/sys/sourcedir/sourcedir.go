// Package sourcedir keeps a build's paths out of its module, and finds the sources again. Debug
// information names them relative to one folder, the root, which the module does not record.
package sourcedir

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Root stands for the root as a unit's DW_AT_comp_dir, or at its start. Debian's libc has a plain ".".
const Root = "././."

// Under reports whether a unit's DW_AT_comp_dir is relative to the root.
func Under(compDir string) bool { return compDir == Root || strings.HasPrefix(compDir, Root+"/") }

// Relative returns the name of dir as seen from root, with forward slashes. A folder that has only
// the top of the file system in common with root does not move with it, so its name is absolute.
func Relative(root, dir string) string {
	root, dir = physical(root), physical(dir)
	name, err := filepath.Rel(root, dir)
	if err != nil || topmost(root) != topmost(dir) && topmost(root) != "" {
		name = dir
	}
	return filepath.ToSlash(name)
}

// topmost returns the first name in an absolute path.
func topmost(dir string) string {
	names := filepath.ToSlash(dir[len(filepath.VolumeName(dir)):])
	first, _, _ := strings.Cut(strings.TrimPrefix(names, "/"), "/")
	return first
}

// Join is the reverse of Relative.
func Join(root, name string) string {
	if path.IsAbs(name) || filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	if root != "" && !filepath.IsLocal(name) {
		root = physical(root)
	}
	return filepath.Join(root, name)
}

// Of returns the absolute path of the folder that holds a file.
func Of(file string) string {
	dir, _ := filepath.Split(file)
	if strings.Contains(dir, "..") {
		return physical(dir)
	}
	if absolute, err := filepath.Abs(dir); err == nil {
		return absolute
	}
	return dir
}

// physical returns an absolute path without links, in which ".." means what it says.
func physical(dir string) string {
	if cwd, err := os.Getwd(); err == nil && !filepath.IsAbs(dir) {
		dir = cwd + string(filepath.Separator) + dir // Join would drop a link before ".."
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return filepath.Clean(dir)
}
