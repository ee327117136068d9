package toolchain

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/emterp/emterp/internal/cache"
)

// commonFlags come before the user's. The macros unlock wasi-libc's declarations of what the runtime defines.
// Without a red zone, every function that takes stack moves the stack pointer, where a fiber's is checked.
var commonFlags = []string{
	"-nostdinc", "-fno-exceptions", "-Xclang", "-disable-red-zone", "-Wno-unknown-warning-option", "-Wno-unused-command-line-argument", "-D__EMTERP__=1",
	"-D_WASI_EMULATED_SIGNAL", "-D_WASI_EMULATED_MMAN", "-D_WASI_EMULATED_GETPID", "-D_WASI_EMULATED_PROCESS_CLOCKS",
}

// compiler prepares a clang command, and returns the header folders that it searches after the user's.
func (b *builder) compiler(cxx bool, args ...[]string) (*exec.Cmd, []string, error) {
	p, err := b.profile(b.ctx, cxx)
	if err != nil {
		return nil, nil, err
	}
	ours, err := b.headers.get(b.installHeaders)
	if err != nil {
		return nil, nil, err
	}
	// Ours add to libc's headers, and libc++'s must wrap both.
	dirs := slices.Clone(p.Includes)
	dirs = slices.Insert(dirs, max(slices.Index(dirs, b.c.Includes[0]), 0), ours, filepath.Join(ours, "SDL2"))
	line := slices.Concat(args...)
	for _, dir := range dirs {
		line = append(line, "-isystem", dir)
	}
	return command(b.ctx, p.Compiler, commonFlags, line), dirs, nil
}

// manifest is what a cached object depends on beyond its key. It is stored as a line before the object.
type manifest struct {
	Files map[string]string // the hash of each file read
	// Absent are the paths at which a new file would be found before a header that was read.
	Absent []string
}

func (m *manifest) holds() bool {
	for path, hash := range m.Files {
		if data, err := os.ReadFile(path); err != nil || cache.KeyOf(data).String() != hash {
			return false
		}
	}
	return !slices.ContainsFunc(m.Absent, exists)
}

// compile returns the object of one source file.
func (b *builder) compile(source item, flags []string) ([]byte, error) {
	text, err := os.ReadFile(source.path)
	if err != nil {
		return nil, err
	}
	p, err := b.profile(b.ctx, isCXX(source.language))
	if err != nil {
		return nil, err
	}
	cwd, _ := os.Getwd()
	key := cache.KeyOf(slices.Concat([]string{"object 1", p.Stamp, embeddedID(), cwd, source.path, source.language, string(text)}, flags)...)
	if entry, ok := cache.Get(key); ok {
		var m manifest
		if line, object, _ := bytes.Cut(entry, []byte("\n")); json.Unmarshal(line, &m) == nil && m.holds() {
			return object, nil
		}
	}

	output, err := b.scratch("object.o")
	if err != nil {
		return nil, err
	}
	path := source.path
	if strings.HasPrefix(path, "-") || strings.HasPrefix(path, "@") {
		path = "./" + path
	}
	cmd, systemDirs, err := b.compiler(isCXX(source.language), flags,
		[]string{"-MD", "-MT", "object", "-MF", output + ".d", "-o", output, "-c", "-x", source.language, path})
	if err != nil {
		return nil, err
	}
	started := time.Now()
	if err := b.run("compiling "+source.path, cmd); err != nil {
		return nil, err
	}
	object, err := os.ReadFile(output)
	if err != nil {
		return nil, err
	}
	if rule, err := os.ReadFile(output + ".d"); err == nil {
		if m, ok := describe(dependencies(string(rule)), searchDirs(flags), systemDirs, started); ok {
			line, _ := json.Marshal(m)
			cache.Put(key, slices.Concat(line, []byte("\n"), object))
		}
	}
	return object, nil
}

// dependencies reads the make rule that -MD writes.
func dependencies(rule string) []string {
	rule = strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "$$", "$").Replace(rule)
	return splitWords(strings.TrimPrefix(rule, "object:"))
}

// describe makes the manifest of a compile that read files. It fails if one changed meanwhile.
func describe(files, userDirs, systemDirs []string, started time.Time) (*manifest, bool) {
	m := &manifest{Files: map[string]string{}}
	names, dirs := map[string]bool{}, slices.Clone(userDirs)
	for _, file := range files {
		system := false
		for i, dir := range slices.Concat(systemDirs, userDirs) {
			if name, err := filepath.Rel(dir, file); err == nil && filepath.IsLocal(name) {
				names[name], system = true, system || i < len(systemDirs)
			}
		}
		if system {
			continue // the key covers the toolchain
		}
		data, err := os.ReadFile(file)
		info, statErr := os.Stat(file)
		if err != nil || statErr != nil || info.ModTime().After(started) && info.ModTime().Before(time.Now()) {
			return nil, false
		}
		m.Files[file] = cache.KeyOf(data).String()
		dirs = append(dirs, filepath.Dir(file))
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		for name := range names {
			if path := filepath.Join(dir, name); !exists(path) {
				m.Absent = append(m.Absent, path)
			}
		}
	}
	return m, true
}
