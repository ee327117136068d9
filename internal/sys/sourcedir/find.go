package sourcedir

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/sys/cache"
)

func keyOf(module []byte) cache.Key { return cache.KeyOf([]byte("source root 1"), module) }

// Remember notes in the cache where a module with debug information was built, for Find.
func Remember(folder cache.Folder, module []byte, root string) {
	if !bytes.Contains(module, []byte(".debug_line")) {
		return
	}
	key := keyOf(module)
	if known, _ := folder.Get(key); string(known) != root {
		folder.Put(key, []byte(root))
	}
}

// Find returns the root of a module whose units have these files, or "" if there is no telling. It is
// where the module was last built here, or else a folder around near or the working directory.
func Find(folder cache.Folder, module []byte, files []string, near string) string {
	files = slices.Compact(slices.Sorted(slices.Values(files)))
	if known, ok := folder.Get(keyOf(module)); ok && countPresent(string(known), files) > 0 {
		return string(known)
	}
	// Failing all of them, most will do: a build may have deleted the sources that it generated.
	best, most := "", len(files)/2
	for _, start := range slices.Compact([]string{cmp.Or(near, Of("")), Of("")}) {
		for _, dir := range upwards(start) {
			n := countPresent(dir, files)
			if n == len(files) {
				return dir
			}
			if n > most {
				best, most = dir, n
			}
		}
		if dir, ok := below(start, files); ok {
			return dir
		}
	}
	return best
}

// countPresent counts the different files that the names lead to.
func countPresent(root string, files []string) int {
	present := map[string]bool{}
	for _, name := range files {
		path := Join(root, name)
		if _, err := os.Stat(path); err == nil {
			present[path] = true
		}
	}
	return len(present)
}

// upwards lists a folder and those that contain it.
func upwards(dir string) []string {
	if parent := filepath.Dir(dir); parent != dir {
		return append([]string{dir}, upwards(parent)...)
	}
	return []string{dir}
}

// maxFolders bounds the search below a folder, which a trap's message waits for.
const maxFolders = 500

// below returns the folder nearest below top that has all the files, unless another as near has them too.
func below(top string, files []string) (string, bool) {
	seen := 0
	for level := []string{top}; len(level) > 0; {
		level = subfolders(level)
		if seen += len(level); seen > maxFolders {
			break
		}
		whole := slices.DeleteFunc(slices.Clone(level), func(dir string) bool { return countPresent(dir, files) < len(files) })
		if len(whole) > 0 {
			return whole[0], len(whole) == 1
		}
	}
	return "", false
}

func subfolders(dirs []string) (found []string) {
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				found = append(found, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return found
}
