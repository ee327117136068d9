package toolchain

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
)

// Makefiles and the scripts of installed libraries name the host's folders freely. Its headers would
// compile, with the wrong sizes and numbers, so they are left out without a word: a warning fails configure's probes.

// SearchFolder ends the path of the copy of emterp's headers that a build system looks at. It may be out of date.
const SearchFolder = ".emterp/system"

var (
	// hostHeaders matches the folders of systems and package managers, and all below them.
	hostHeaders = regexp.MustCompile(`^(/usr(/local|/pkg|/X11\w*)?|/opt/(homebrew|local|X11)|/sw|/home/linuxbrew/\.linuxbrew)` +
		`/((Cellar/[^/]+|opt)/[^/]+/)?(include|lib(32|64)?)(/|$)|^/usr/\w+-linux-\w+/|/MacOSX[\d.]*\.sdk/|/` + regexp.QuoteMeta(SearchFolder) + `/`)
	libraryFile = regexp.MustCompile(`^lib(.+?)(\.a|\.so(\.\d+)*|(\.\d+)*\.dylib|\.tbd)$`)
)

// withoutHostHeaders drops the flags that would search the host's headers, also where another flag passes them on.
func withoutHostHeaders(flags []string) (kept []string) {
	for len(flags) > 0 {
		flag := flags[0]
		if list, ok := strings.CutPrefix(flag, "-Wp,"); ok {
			if rest := withoutHostHeaders(strings.Split(list, ",")); len(rest) > 0 {
				kept = append(kept, "-Wp,"+strings.Join(rest, ","))
			}
			flags = flags[1:]
			continue
		}
		size := 1
		if takesValue.match(flag) && len(flags) > 1 {
			size = 2
		}
		meant := strings.Join(flags[:size], "")
		if size == 2 && (flag == "-Xpreprocessor" || flag == "-Xclang") {
			meant = flags[1]
			if takesValue.match(meant) && len(flags) > 3 && flags[2] == flag {
				size, meant = 4, meant+flags[3]
			}
		}
		if dirs := searchDirs([]string{meant}); len(dirs) == 0 || !isHostFolder(dirs[0]) {
			kept = append(kept, flags[:size]...)
		}
		flags = flags[size:]
	}
	return kept
}

func isHostFolder(dir string) bool {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return false
	}
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		dir = target
	}
	if !hostHeaders.MatchString(filepath.ToSlash(dir)) {
		return false
	}
	// The user may keep the prefix, or the project itself, in such a place.
	prefix, _ := Prefix()
	cwd, _ := os.Getwd()
	inProject := hostHeaders.MatchString(filepath.ToSlash(cwd)) && isBelow(cwd, dir)
	return !inProject && !isBelow(prefix, dir)
}

func isBelow(top, path string) bool {
	rel, err := filepath.Rel(top, path)
	return err == nil && filepath.IsLocal(rel)
}

// findLibrary returns the file that -lNAME stands for. It passes over those of the host, and
// returns the first of them as foreign.
func (in *invocation) findLibrary(name string) (path, foreign string) {
	var files []string
	if file, exact := strings.CutPrefix(name, ":"); exact {
		files = []string{file}
	} else {
		for _, name := range libraryNames(name) {
			files = append(files, "lib"+name+".a", "lib"+name+".so", "lib"+name+".dylib")
		}
	}
	for _, dir := range in.libDirs {
		for _, file := range files {
			switch path := filepath.Join(dir, file); {
			case !exists(path):
			case holdsWasm(path):
				return path, ""
			case foreign == "":
				foreign = path
			}
		}
	}
	return "", foreign
}

func missingLibrary(name, foreign string) error {
	const remedy = "build and install it with `emterp configure` or `emterp cmake`, or name its folder with -L"
	if foreign != "" {
		return fmt.Errorf("cannot find -l%s: %s is not built for WebAssembly; %s", name, foreign, remedy)
	}
	return fmt.Errorf("cannot find -l%s: %s", name, remedy)
}

// byName turns the path of one of the host's libraries into its name, so that emterp's build of it is linked.
func byName(it item) (_ item, foreign string) {
	match := libraryFile.FindStringSubmatch(filepath.Base(it.path))
	if match == nil || it.language != "" || !exists(it.path) || holdsWasm(it.path) {
		return it, ""
	}
	if match[2] == ".a" && !isHostFolder(filepath.Dir(it.path)) && !strings.HasPrefix(it.path, "/lib") {
		return it, "" // left from a native build of the project, as the link will say
	}
	return item{library: match[1]}, it.path
}

// holdsWasm reports whether a file is a WebAssembly object, or an archive that is empty or begins with one.
func holdsWasm(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close() //nolint:errcheck // only read
	read := func(offset int64, size int) []byte {
		data, _ := io.ReadAll(io.NewSectionReader(f, offset, int64(size))) // too little is no match
		return data
	}
	if start := string(read(0, len(archiveMagic))); start != archiveMagic {
		return start == wasm.Header
	}
	const headerSize, longestBSDName = 60, 256
	for offset := int64(len(archiveMagic)); ; {
		member := read(offset, headerSize+longestBSDName+len(wasm.Header))
		if len(member) < headerSize {
			return true
		}
		name := strings.TrimSpace(string(member[:16]))
		if name != "/" && name != "//" && name != "/SYM64/" && !bytes.Contains(member[:min(len(member), 2*headerSize)], []byte("__.SYMDEF")) {
			return bytes.Contains(member, []byte(wasm.Header))
		}
		size, err := strconv.ParseUint(strings.TrimSpace(string(member[48:58])), 10, 32)
		if err != nil {
			return false
		}
		offset += headerSize + int64(size+size%2)
	}
}
