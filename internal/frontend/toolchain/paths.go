package toolchain

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/sys/sourcedir"
)

// A module holds no path of the machine that built it. __FILE__ and the debug information name the
// user's files relative to the builder's root, and emterp's own files by these fixed names.
const (
	headersName = "/emterp/include"
	runtimeName = "/emterp/runtime"
	libcxxName  = "/emterp/libc++"
)

const separator = string(filepath.Separator)

// spelling returns the path under which the compiler gets a source.
func (b *builder) spelling(source string) string {
	if source == "-" {
		return source
	}
	if clean := filepath.Clean(source); SameFile(clean, source) {
		source = clean
	}
	// A bare name has no prefix for renaming to replace.
	misnamed := filepath.Dir(source) == "." && !SameFile(b.root, ".")
	if misnamed || strings.HasPrefix(source, "-") || strings.HasPrefix(source, "@") {
		return filepath.Join(sourcedir.Of(source), filepath.Base(source))
	}
	return source
}

// renaming returns the flags that name files relative to the root, and give the root as compDir.
// It gives none if the user renames files, or if the flags cannot express a folder's name.
func (b *builder) renaming(sources, flags []string, compDir string) []string {
	if slices.ContainsFunc(flags, patterns{"-f*-prefix-map=*", "-f*-compilation-dir*"}.match) {
		return nil
	}
	dirs := append(searchDirs(flags), ".")
	for _, file := range slices.Concat(sources, valuesOf(flags, "-include", "-imacros")) {
		dirs = append(dirs, filepath.Dir(file))
	}
	names := map[string]string{sourcedir.Root: sourcedir.Root} // or the renaming of "./" would change it
	for _, dir := range dirs {
		if strings.Contains(dir, "=") {
			return nil
		}
		name := sourcedir.Relative(b.root, dir) + "/"
		names[strings.TrimSuffix(dir, separator)+separator] = strings.TrimPrefix(name, "./")
	}
	// Older clangs take the longest prefix that matches, and newer ones the last.
	prefixes := slices.Sorted(maps.Keys(names))
	renames := []string{"-fdebug-compilation-dir=" + compDir}
	for _, prefix := range prefixes {
		renames = append(renames, rename(prefix, names[prefix]))
	}
	return renames
}

func rename(prefix, name string) string { return "-ffile-prefix-map=" + prefix + "=" + name }

// compDirFrom returns the DW_AT_comp_dir of what was compiled in dir.
func compDirFrom(root, dir string) string {
	name := sourcedir.Relative(root, dir)
	if path.IsAbs(name) || filepath.IsAbs(name) {
		return name
	}
	if name == "." {
		return sourcedir.Root
	}
	return sourcedir.Root + "/" + name
}

// An object of `emterp cc -c` cannot know the root of its link, so it holds the folder that it was
// compiled in. The marks around that leave it a valid path, and leave room for a relative one.
var folderStart, folderEnd = []byte("/./././"), []byte(strings.Repeat("/", 256) + "\x00")

func markedFolder(dir string) string {
	return string(folderStart) + dir + strings.TrimSuffix(string(folderEnd), "\x00")
}

// unmarkFolders makes the marked folders in an object or an archive relative to the root, in place.
// What is left of each is empty strings, which the linker merges away.
func (b *builder) unmarkFolders(data []byte) {
	for {
		end := bytes.Index(data, folderEnd)
		if end < 0 {
			return
		}
		text := data[bytes.LastIndexByte(data[:end], 0)+1 : end+len(folderEnd)]
		data = data[end+len(folderEnd):]
		start := bytes.Index(text, folderStart)
		if start < 0 {
			continue
		}
		marked := text[start:]
		dir := marked[len(folderStart):max(len(marked)-len(folderEnd), len(folderStart))]
		name := compDirFrom(b.root, cmp.Or(string(dir), "/"))
		if len(name) < len(marked) {
			clear(marked)
			copy(marked, name)
		}
	}
}

// SameFile reports whether two paths lead to one existing file.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
