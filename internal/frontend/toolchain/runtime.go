package toolchain

import (
	"bytes"
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/sys/parallel"
)

//go:embed all:include runtime
var embedded embed.FS

// runtimeLibrary is a folder of C files under runtime/. It is built on first use, and linked, ahead of
// libc, when a program refers to a symbol with one of the prefixes. -lNAME is accepted for it.
type runtimeLibrary struct {
	name     string
	prefixes []string // none means always
	needs    []string // libraries further down the list, whose private headers it may include
}

var jobSymbols = []string{"emterp_job_", "emterp_tool_", "emterp_signal_"}

var runtimeLibraries = []runtimeLibrary{
	{name: "base"},
	{name: "emscripten", prefixes: []string{"emscripten_"}},
	{name: "job", prefixes: jobSymbols},
	{name: "SDL", prefixes: []string{"SDL1_", "SDL_SetVideoMode", "SDL_GetVideoInfo", "SDL_WM_", "SDL_CD", "SDL_Linked_Version"}, needs: []string{"SDL2"}},
	{name: "SDL2_mixer", prefixes: []string{"Mix_"}, needs: []string{"SDL2"}},
	{name: "SDL2_image", prefixes: []string{"IMG_"}, needs: []string{"SDL2"}},
	{name: "SDL2_ttf", prefixes: []string{"TTF_"}, needs: []string{"SDL2"}},
	{name: glesLibrary, prefixes: glPrefixes, needs: []string{"SDL2"}},
	{name: "SDL2", prefixes: []string{"SDL_"}},
	{name: "readline", prefixes: []string{"readline", "rl_", "add_history", "using_history", "clear_history"}},
}

// librariesFor returns the runtime libraries that objects with these symbols need.
func librariesFor(found *symbols) (libraries []runtimeLibrary) {
	var needed []string
	for _, library := range runtimeLibraries {
		if library.prefixes == nil || found.refersTo(library.prefixes...) || slices.Contains(needed, library.name) {
			libraries = append(libraries, library)
			needed = append(needed, library.needs...)
		}
	}
	return libraries
}

func isRuntimeLibrary(name string) bool {
	return slices.ContainsFunc(runtimeLibraries, func(l runtimeLibrary) bool { return l.name == name })
}

// eachEmbedded visits the embedded files under dir, in a fixed order.
func eachEmbedded(dir string, visit func(name string, data []byte) error) error {
	return fs.WalkDir(embedded, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := embedded.ReadFile(name)
		if err != nil {
			return err
		}
		return visit(strings.TrimPrefix(name, dir+"/"), data)
	})
}

// digestOf changes with the embedded files for which keep is true.
func digestOf(dir string, keep func(name string) bool) string {
	parts := [][]byte{[]byte(strings.Join(slices.Concat(commonFlags, runtimeFlags), " "))}
	_ = eachEmbedded(dir, func(name string, data []byte) error {
		if keep(name) {
			parts = append(parts, []byte(name), data)
		}
		return nil
	})
	return cache.KeyOf(parts...).String()[:16]
}

// headersID changes with the headers, and with the flags that everything is built with.
var headersID = sync.OnceValue(func() string { return digestOf("include", func(string) bool { return true }) })

// id changes with the files that the library is built from.
func (l runtimeLibrary) id() string {
	usesSDL := strings.HasPrefix(l.name, "SDL")
	return digestOf(".", func(name string) bool {
		parts := strings.Split(name, "/")
		if parts[0] == "include" {
			return usesSDL || !strings.HasPrefix(parts[1], "SDL")
		}
		return parts[1] == l.name || slices.Contains(l.needs, parts[1]) && strings.HasSuffix(name, ".h")
	})
}

// installHeaders returns a folder with emterp's headers. It is the build's own, since the cache may go at any time.
func (b *builder) installHeaders() (string, error) {
	dir, err := b.scratch("emterp")
	if err != nil {
		return "", err
	}
	if kept, err := keptHeaders(); err == nil && os.Symlink(kept, dir) == nil {
		return dir, nil
	}
	return dir, extract("include", dir)
}

// HeadersVariable names a folder in which a build keeps emterp's headers, so that its hundreds of compiles need not each write them.
const HeadersVariable = "EMTERP_HEADERS"

// keptHeaders returns this version's headers in that folder.
func keptHeaders() (string, error) {
	top := os.Getenv(HeadersVariable)
	if !filepath.IsAbs(top) {
		return "", fs.ErrNotExist
	}
	dir := filepath.Join(top, "headers-"+headersID())
	if exists(dir) {
		return dir, nil
	}
	partial, err := os.MkdirTemp(top, "partial-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(partial) //nolint:errcheck // it is left only if a parallel compile was first
	if err := extract("include", partial); err != nil {
		return "", err
	}
	return dir, os.Rename(partial, dir)
}

// extract copies an embedded folder.
func extract(from, to string) error {
	return eachEmbedded(from, func(name string, data []byte) error {
		path := filepath.Join(to, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		return os.WriteFile(path, data, 0o600)
	})
}

var runtimeFlags = []string{"-O2", "-D_GNU_SOURCE", "-Wall"}

// exceptionsLibrary is the folder under runtime/ that goes with a libc++ that has exceptions. C++'s compiler builds it.
const exceptionsLibrary = "exceptions"

// compileRuntime compiles one of emterp's own files, and returns the path of the object.
func (b *builder) compileRuntime(cxx bool, source string, flags ...string) (string, error) {
	standard := flagsFor(languages[filepath.Ext(source)], []string{"-std=gnu11", "-std=gnu++17"})
	if text, _ := os.ReadFile(source); bytes.Contains(text, []byte("_Thread_local")) {
		flags = slices.Concat(flags, threadFlags)
	}
	cmd, _, err := b.compiler(cxx, runtimeFlags, standard, flags, []string{rename(filepath.Dir(source), runtimeName), "-c", source, "-o", source + ".o"})
	if err != nil {
		return "", err
	}
	return source + ".o", b.run("compiling emterp's "+filepath.Base(source), cmd)
}

// compileEmbedded is compileRuntime for a C file that belongs to no library.
func (b *builder) compileEmbedded(name string, flags ...string) (string, error) {
	text, err := embedded.ReadFile("runtime/" + name)
	if err != nil {
		return "", err
	}
	source, err := b.scratchFile(name, text)
	if err != nil {
		return "", err
	}
	return b.compileRuntime(false, source, flags...)
}

// runtimeArchive returns the path of a runtime library, built for this toolchain.
func (b *builder) runtimeArchive(library runtimeLibrary) (string, error) {
	name := library.name
	cxx := name == exceptionsLibrary
	p, err := b.profile(cxx)
	if err != nil {
		return "", err
	}
	key := cache.KeyOf("runtime 1", p.Stamp, library.id(), name)
	if archive, ok := b.cache.Get(key); ok {
		return b.scratchFile(name+".a", archive)
	}
	top, err := b.scratch(name)
	if err != nil {
		return "", err
	}
	for _, folder := range append([]string{name}, library.needs...) {
		if err := extract("runtime/"+folder, filepath.Join(top, folder)); err != nil {
			return "", err
		}
	}
	dir := filepath.Join(top, name)
	sources, _ := fs.Glob(os.DirFS(dir), "*.c*")
	objects := make([]string, len(sources))
	err = parallel.Each(len(sources), func(_ *struct{}, i int) (err error) {
		objects[i], err = b.compileRuntime(cxx, filepath.Join(dir, sources[i]))
		return err
	})
	if err != nil {
		return "", err
	}
	return b.archive(name+".a", objects, key)
}

// archive joins objects into an archive, caches that under key, and returns its path.
func (b *builder) archive(name string, objects []string, key cache.Key) (string, error) {
	path, err := b.scratch(name)
	if err != nil {
		return "", err
	}
	if err := b.run("archiving "+name, command(b.ctx, b.c.Archiver, []string{"rcs", path}, objects)); err != nil {
		return "", err
	}
	archive, err := os.ReadFile(path)
	if err == nil {
		b.cache.Put(key, archive)
	}
	return path, err
}
