package buildenv

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/frontend/toolchain"
)

// toolPrefix begins the name of each tool that no other program has.
const toolPrefix = "emterp-"

// tool is a shell script in the build's bin folder.
type tool struct {
	name     string
	variable string   // that names it to make and configure
	aliases  []string // for Makefiles that name their tools themselves
	script   string
}

// pinned are the variables that choose a toolchain. All of a build must use one.
var pinned = []string{"EMTERP_CC", "EMTERP_LIBCXX", "WASI_SDK_PATH", "WASI_SYSROOT"}

// ownConfigScripts are not replaced by those of the prefix.
var ownConfigScripts = []string{"pkg-config", "sdl-config", "sdl2-config"}

func (b *Build) toolList() []tool {
	settings := "export EMTERP_PREFIX=" + quote(b.prefix) + " " + launcherVariable + "=" + quote(b.path(launcherFile)) +
		" " + toolchain.HeadersVariable + "=" + quote(b.path(""))
	for _, name := range pinned {
		if value := os.Getenv(name); value != "" {
			settings += " " + name + "=" + quote(value)
		}
	}
	run := func(words ...string) string { return "exec " + quote(words...) + ` "$@"` }
	archiver := b.tools.Archiver()
	// Much C refuses a system that it does not know. C++ cannot claim Linux, since that would change the types of libc++.
	list := []tool{
		{"cc", "CC", []string{"cc", "gcc"}, settings + "\n" + run(b.emterp, "cc", "-D__unix__", "-D__unix", "-D__linux__", "-D__linux")},
		{"c++", "CXX", []string{"c++", "g++"}, settings + "\n" + run(b.emterp, "c++", "-D__unix__", "-D__unix")},
		{"ar", "AR", []string{"ar"}, run(archiver...)},
		{"ranlib", "RANLIB", []string{"ranlib"}, `for file; do case $file in -*) ;; *) ` + quote(archiver...) + ` s "$file" || exit ;; esac; done`},
		{"strip", "STRIP", []string{"strip"}, "# Lists and stack traces need the names of functions, so this leaves them in."},
	}
	dir, name := filepath.Split(archiver[0])
	if nm := filepath.Join(dir, strings.Replace(name, "llvm-ar", "llvm-nm", 1)); nm != archiver[0] && exists(nm) {
		list = append(list, tool{"nm", "NM", []string{"nm"}, run(nm)})
	}
	if program := hostProgram("pkg-config", "pkgconf"); program != "" {
		script := "export PKG_CONFIG_LIBDIR=" + quote(b.packagePath()) + "\nunset PKG_CONFIG_SYSROOT_DIR\n" + run(program, "--static")
		list = append(list, tool{"pkg-config", "PKG_CONFIG", []string{"pkg-config", "pkgconf"}, script})
	}
	if program := hostProgram("install"); program != "" { // with -s, it runs the strip on PATH
		list = append(list, tool{"install", "INSTALL", nil, "PATH=" + quote(b.path("bin")) + ":$PATH\n" + run(program)})
	}
	return append(list, b.configTool(sdl1), b.configTool(sdl2))
}

func (b *Build) writeTools() (err error) {
	script := func(name, text string) {
		err = errors.Join(err, b.write(filepath.Join("bin", name), "#!/bin/sh\n"+text+"\n"))
	}
	for _, t := range b.toolList() {
		for _, name := range append(t.aliases, toolPrefix+t.name) {
			script(name, t.script)
		}
	}
	// The prefix's own bin stays off PATH, or an installed sed or make would replace the host's.
	installed, _ := os.ReadDir(filepath.Join(b.prefix, "bin")) // there may be none
	for _, entry := range installed {
		if name := entry.Name(); strings.HasSuffix(name, "-config") && !slices.Contains(ownConfigScripts, name) {
			script(name, "exec "+quote(filepath.Join(b.prefix, "bin", name))+` "$@"`)
		}
	}
	return err
}

// hostPath returns PATH without the tools of any build, since one emterp configure may run another.
func hostPath() []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return strings.HasSuffix(filepath.Clean(dir), filepath.Join(".emterp", "bin"))
	})
}

// hostProgram returns the path of the first of these programs that the host has, or nothing.
func hostProgram(names ...string) string {
	for _, name := range names {
		for _, dir := range hostPath() {
			if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(path) {
				return path
			}
		}
	}
	return ""
}
