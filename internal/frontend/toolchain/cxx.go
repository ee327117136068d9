package toolchain

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// sourcesVariable names the folder of libc++'s sources, or is "none".
const sourcesVariable = "EMTERP_LIBCXX"

// These major versions of libc++ are known to build. A later one is used only if sourcesVariable names it.
const oldestLibcxx, newestLibcxx = 20, 20

// cxxProfile returns how to build C++. That is the first there is of the toolchain's own libc++ if it has
// exceptions, one that emterp builds from sources, and the toolchain's own without exceptions.
func (t *Toolchain) cxxProfile(ctx context.Context) (*profile, error) {
	sources, err := findSources(ctx, t.c)
	if err != nil {
		return nil, err
	}
	var compilers [][]string
	if sources.dir != "" {
		compilers = sources.compilers(t.c)
	}
	question := slices.Concat([]string{"c++", t.c.Stamp, sources.dir}, slices.Concat(compilers...), libcxxSettings)
	return remembered(t.cache, question, func() (*profile, error) {
		if !isZig(t.c.Driver) { // which has none, and would take minutes to show that
			if p, err := probe(ctx, t.c.Driver, cxxWithExceptions); err == nil {
				return p, nil
			}
		}
		for _, compiler := range compilers {
			if p, ok := sources.profile(ctx, t.c, compiler); ok {
				return p, nil
			}
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if os.Getenv(sourcesVariable) != "" && sources.dir != "" {
			return nil, fmt.Errorf("%s=%s: libc++ %d needs clang %d or later, or zig", sourcesVariable, sources.dir, sources.version, sources.oldestClang())
		}
		return t.installedProfile(ctx)
	})
}

// installedProfile returns how to build C++ with the toolchain's own libc++, without exceptions.
func (t *Toolchain) installedProfile(ctx context.Context) (*profile, error) {
	p, err := remembered(t.cache, []string{"installed c++", t.c.Stamp}, func() (*profile, error) {
		return probe(ctx, t.c.Driver, cxxWithoutExceptions)
	})
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%s cannot build C++ for WebAssembly: %w\n%s", t.c.Driver[0], err, sourcesAdvice(runtime.GOOS))
	}
	return p, err
}

// libcxxSources is a folder with libcxx and libcxxabi in it: zig's library, or a checkout of LLVM.
type libcxxSources struct {
	dir     string
	version int
}

// findSources returns the zero value if no sources are installed.
func findSources(ctx context.Context, c *profile) (libcxxSources, error) {
	switch dir := os.Getenv(sourcesVariable); dir {
	case "":
	case "none":
		return libcxxSources{}, nil
	default:
		found := sourcesIn(dir)
		if found.version < oldestLibcxx {
			return found, fmt.Errorf("%s=%s: the folder must hold the sources libcxx and libcxxabi of LLVM %d or later", sourcesVariable, dir, oldestLibcxx)
		}
		return found, nil
	}
	for _, dir := range zigLibraries(ctx, c) {
		if found := sourcesIn(dir); found.version >= oldestLibcxx && found.version <= newestLibcxx {
			return found, nil
		}
	}
	return libcxxSources{}, nil
}

var libcxxVersion = regexp.MustCompile(`define _LIBCPP_VERSION (\d+)\d{4}\b`)

func sourcesIn(dir string) libcxxSources {
	dir, err := filepath.Abs(dir)
	if err != nil || !exists(filepath.Join(dir, "libcxx", "src")) || !exists(filepath.Join(dir, "libcxxabi", "src")) {
		return libcxxSources{}
	}
	config, _ := os.ReadFile(configHeader(dir))
	return libcxxSources{dir, numberIn(libcxxVersion, config)}
}

func configHeader(sources string) string {
	return filepath.Join(sources, "libcxx", "include", "__config")
}

// numberIn returns the number that a pattern's group matches, or zero.
func numberIn(pattern *regexp.Regexp, text []byte) (n int) {
	if match := pattern.FindSubmatch(text); match != nil {
		n, _ = strconv.Atoi(string(match[1]))
	}
	return n
}

// zigLibraries lists the folders where the library of an installed zig may be.
func zigLibraries(ctx context.Context, c *profile) (dirs []string) {
	zig := "zig"
	if isZig(c.Driver) {
		zig = c.Driver[0]
	}
	if path, err := exec.LookPath(zig); err == nil {
		dirs = append(dirs, zigLibrary(ctx, path))
	}
	home, _ := os.UserHomeDir()
	const inPython = "lib/python3*/site-packages/ziglang/lib"
	for _, place := range [][2]string{
		{os.Getenv("VIRTUAL_ENV"), inPython}, {os.Getenv("CONDA_PREFIX"), "lib/zig"}, {os.Getenv("PIPX_HOME"), "venvs/ziglang/" + inPython},
		{home, ".local/pipx/venvs/ziglang/" + inPython}, {home, ".local/share/pipx/venvs/ziglang/" + inPython}, {home, ".local/" + inPython},
		{"/usr/local", "lib/python3*/*-packages/ziglang/lib"}, {"/usr", "lib/zig"}, {"/usr", "lib/zig/*/lib"}, {"/snap", "zig/current/lib"},
		{"/opt/homebrew", "opt/zig*/lib/zig"}, {"/usr/local", "opt/zig*/lib/zig"},
	} {
		if place[0] != "" {
			matches, _ := filepath.Glob(filepath.Join(place[0], place[1]))
			dirs = append(dirs, matches...)
		}
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return dir == "" })
}

var zigLibraryEntry = regexp.MustCompile(`lib_dir"?\s*[=:]\s*("(?:[^"\\]|\\.)*")`)

// zigLibrary looks beside the program, and asks it only if it is a version manager's stand-in.
func zigLibrary(ctx context.Context, zig string) string {
	if program, err := filepath.EvalSymlinks(zig); err == nil {
		for _, place := range []string{"lib", "../lib/zig"} {
			if dir := filepath.Join(filepath.Dir(program), place); exists(configHeader(dir)) {
				return dir
			}
		}
	}
	printed, _ := command(ctx, []string{zig, "env"}).Output()
	match := zigLibraryEntry.FindSubmatch(printed)
	if match == nil {
		return ""
	}
	dir, _ := strconv.Unquote(string(match[1]))
	return dir
}

// oldestClang is the oldest compiler that libc++ supports.
func (s libcxxSources) oldestClang() int { return s.version - 2 }

// compilers lists the installed compilers that may be able to build the sources, with the toolchain's own first.
func (s libcxxSources) compilers(c *profile) (list [][]string) {
	names := []string{c.Driver[0]}
	for _, newer := range []int{0, -1, -2, 1, 2} {
		names = append(names, fmt.Sprint("clang-", s.version+newer))
	}
	for _, name := range append(names, filepath.Join(s.dir, "..", "zig"), filepath.Join(s.dir, "..", "..", "bin", "zig"), "zig") {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		if path, err = filepath.Abs(path); err == nil && namesZig(path) {
			list = append(list, []string{path, "clang"})
		} else if err == nil {
			list = append(list, []string{path})
		}
	}
	return list
}

var clangVersion = regexp.MustCompile(`define __clang_major__ (\d+)`)

// profile joins the sources and a compiler to the C toolchain's libc, so that C and C++ link together.
// It fails if the compiler is too old, or cannot build for WebAssembly.
func (s libcxxSources) profile(ctx context.Context, c *profile, compiler []string) (*profile, bool) {
	target := []string{c.Driver[slices.IndexFunc(c.Driver, patterns{"--target=*"}.match)]}
	macros, err := command(ctx, compiler, target, []string{"-E", "-dM", "-x", "c", "-"}).Output()
	if err != nil || numberIn(clangVersion, macros) < s.oldestClang() {
		return nil, false
	}
	if command(ctx, compiler, target, []string{"-S", "-o", "-", "-x", "c", "-"}).Run() != nil {
		return nil, false
	}
	p := &profile{
		Driver: c.Driver, Compiler: slices.Concat(compiler, target, libcxxSettings), Linker: c.Linker, Archiver: c.Archiver,
		Includes:  slices.Concat([]string{filepath.Join(s.dir, "libcxx", "include"), filepath.Join(s.dir, "libcxxabi", "include")}, c.Includes),
		Libraries: c.Libraries, Exceptions: true, Sources: s.dir,
	}
	if compiler[0] != c.Driver[0] && !p.useToolsOf(ctx, compiler) {
		return nil, false
	}
	p.Stamp = p.stamp()
	return p, true
}

// useToolsOf replaces the C compiler's own headers and its linker with those of another compiler.
func (p *profile) useToolsOf(ctx context.Context, compiler []string) bool {
	ask := func(flag string) string {
		answer, _ := command(ctx, compiler, []string{flag}).Output()
		return strings.TrimSpace(string(answer))
	}
	var resources string
	if namesZig(compiler[0]) {
		resources, p.Linker = zigLibrary(ctx, compiler[0]), []string{compiler[0], "wasm-ld"}
	} else {
		resources = ask("-print-resource-dir")
		if path, err := exec.LookPath(ask("-print-prog-name=wasm-ld")); err == nil {
			p.Linker = []string{path}
		}
	}
	isCompilers := func(dir string) bool { return exists(filepath.Join(dir, "__stddef_max_align_t.h")) }
	headers, i := filepath.Join(resources, "include"), slices.IndexFunc(p.Includes, isCompilers)
	if i < 0 || !isCompilers(headers) {
		return false
	}
	p.Includes[i] = headers
	return true
}

// sourcesAdvice gives the command that installs libc++'s sources, and a compiler for them.
func sourcesAdvice(goos string) string {
	command := "pipx install ziglang==0.15.2"
	switch {
	case goos == "darwin":
		command = "brew install zig@0.15"
	case goos == "windows":
		command = "winget install zig.zig --version 0.15.2"
	case exists("/etc/debian_version"):
		command = "sudo apt-get install pipx && " + command
	}
	return "emterp builds libc++ from the sources that come with zig. Install them with:\n  " + command +
		"\nor set " + sourcesVariable + " to a folder that holds LLVM's libcxx and libcxxabi."
}
