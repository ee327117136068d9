package toolchain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/emterp/emterp/internal/sys/cache"
)

// profile is how a toolchain builds one language, learnt from watching its driver build a program.
type profile struct {
	Driver                     []string
	Compiler, Linker, Archiver []string // command lines
	Includes                   []string // header folders, without the host's
	Libraries                  []string // archives that every link gets
	Exceptions                 bool     // libc++ has them
	Sources                    string   // the folder that emterp builds libc++ from, or empty if that is among Libraries
	Stamp                      string   // changes when the toolchain's files do
}

func (p *profile) stamp() string {
	parts := slices.Concat(p.Compiler, p.Includes)
	files := slices.Concat(p.Compiler[:1], p.Linker[:1], p.Archiver[:1], p.Libraries)
	if p.Sources != "" {
		files = append(files, configHeader(p.Sources))
	}
	for _, path := range files {
		if info, err := os.Stat(path); err == nil {
			parts = append(parts, fmt.Sprint(path, info.Size(), info.ModTime().UnixNano()))
		}
	}
	return cache.KeyOf(parts...).String()
}

// libc returns the path of the C library, or nothing if it has an unusual name.
func (p *profile) libc() string {
	for _, path := range p.Libraries {
		if filepath.Base(path) == "libc.a" {
			return path
		}
	}
	return ""
}

// hostVariables would bring the host's headers, libraries and flags into a build, unknown to the cache.
var hostVariables = []string{"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "SDKROOT", "CCC_OVERRIDE_OPTIONS"}

func command(ctx context.Context, parts ...[]string) *exec.Cmd {
	line := slices.Concat(parts...)
	cmd := exec.CommandContext(ctx, line[0], line[1:]...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(hostVariables, name)
	})
	cmd.WaitDelay = time.Second
	return cmd
}

// dialect is what a probe's program is written in.
type dialect int

const (
	onlyC dialect = iota
	cxxWithoutExceptions
	cxxWithExceptions
)

func probe(ctx context.Context, driver []string, language dialect) (*profile, error) {
	work, err := os.MkdirTemp("", "emterp-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(work) }()

	zig := isZig(driver)
	line, source := slices.Clone(driver), "probe.c"
	// The comment keeps zig from answering out of its own cache, silently.
	text := fmt.Sprintf("// %q\n#include <wasi/api.h>\nint main(void) { return 0; }\n", work)
	flags := []string{"-fno-exceptions"}
	if language == cxxWithExceptions {
		text += "__attribute__((used)) static void thrower() { throw 1; }\n"
		flags = []string{"-fwasm-exceptions", "-lunwind"}
	}
	if language != onlyC {
		source, text = "probe.cpp", "#include <cstddef>\n"+text
		if zig {
			line[1] = "c++"
		} else {
			line = append(line, "--driver-mode=g++")
		}
	}
	if err := os.WriteFile(filepath.Join(work, source), []byte(text), 0o600); err != nil {
		return nil, err
	}
	cmd := command(ctx, line, []string{"-v", "-fno-sanitize=undefined", source, "-o", "probe.wasm"}, flags)
	cmd.Dir = work
	output, err := cmd.CombinedOutput()
	if err != nil {
		for line := range strings.Lines(string(output)) {
			if _, cause, ok := strings.Cut(line, "error: "); ok {
				return nil, errors.New(strings.TrimSpace(cause))
			}
		}
		return nil, err
	}

	p := &profile{Driver: driver, Compiler: slices.Clone(driver), Exceptions: language == cxxWithExceptions}
	if zig {
		p.Compiler[1], p.Linker, p.Archiver = "clang", []string{driver[0], "wasm-ld"}, []string{driver[0], "ar"}
	} else if p.Archiver, err = findArchiver(ctx, driver); err != nil {
		return nil, err
	}
	p.readLog(string(output), zig)
	if len(p.Linker) == 0 || len(p.Includes) == 0 || len(p.Libraries) == 0 {
		return nil, errors.New("its -v output shows no linker, headers or libc")
	}
	// emterp's runtime has its own unwinder.
	p.Libraries = slices.DeleteFunc(p.Libraries, func(path string) bool { return filepath.Base(path) == "libunwind.a" })
	p.Stamp = p.stamp()
	return p, nil
}

func findArchiver(ctx context.Context, driver []string) ([]string, error) {
	name, _ := command(ctx, driver, []string{"-print-prog-name=llvm-ar"}).Output()
	path, err := exec.LookPath(strings.TrimSpace(string(name)))
	if err != nil {
		return nil, errors.New("llvm-ar is missing")
	}
	return []string{path}, nil
}

// readLog takes the header folders, libc++'s settings and the link line from a driver's -v output.
func (p *profile) readLog(log string, zig bool) {
	searching := false
	for line := range strings.Lines(log) {
		line = strings.TrimSpace(line)
		words := splitWords(line)
		switch {
		case strings.HasPrefix(line, "#include <...>"):
			searching = true
		case strings.HasPrefix(line, "End of search list"):
			searching = false
		case searching:
			if dir := filepath.Clean(line); dir != "/usr/include" && dir != "/usr/local/include" {
				p.Includes = append(p.Includes, dir)
			}
		case len(words) < 2:
		case words[1] == "-cc1":
			for _, word := range words {
				if strings.HasPrefix(word, "_LIBCPP_") && !slices.Contains(p.Compiler, "-D"+word) {
					p.Compiler = append(p.Compiler, "-D"+word)
				}
			}
		case strings.HasPrefix(filepath.Base(words[0]), "wasm-ld") && zig:
			p.Libraries = unquotedArchives(line)
		case strings.HasPrefix(filepath.Base(words[0]), "wasm-ld"):
			p.readLinkLine(words)
		}
	}
}

func (p *profile) readLinkLine(words []string) {
	if path, err := exec.LookPath(words[0]); err == nil {
		p.Linker = []string{path}
	}
	var dirs []string
	// mmap and strsignal come from wasi-libc's own emulations.
	for _, word := range append(words[1:], "-lwasi-emulated-mman", "-lwasi-emulated-signal") {
		if dir, ok := strings.CutPrefix(word, "-L"); ok {
			dirs = append(dirs, dir)
		} else if name, ok := strings.CutPrefix(word, "-l"); ok {
			if path, ok := findLibrary(name, dirs); ok {
				p.Libraries = append(p.Libraries, path)
			}
		} else if strings.HasSuffix(word, ".a") {
			p.Libraries = append(p.Libraries, word)
		}
	}
}

// unquotedArchives finds the archives in zig's link line, where paths may hold bare spaces.
func unquotedArchives(line string) (archives []string) {
	words := strings.Split(line, " ")
	for end, word := range words {
		for start := end; start >= 0 && strings.HasSuffix(word, ".a"); start-- {
			if path := strings.Join(words[start:end+1], " "); filepath.IsAbs(path) && exists(path) {
				archives = append(archives, path)
				break
			}
		}
	}
	return archives
}

func findLibrary(name string, dirs []string) (string, bool) {
	file, exact := strings.CutPrefix(name, ":")
	if !exact {
		file = "lib" + name + ".a"
	}
	for _, dir := range dirs {
		if path := filepath.Join(dir, file); exists(path) {
			return path, true
		}
	}
	return "", false
}

// splitWords splits at white space outside double quotes, as clang writes command lines and dependency
// files. A backslash escapes only what needs it, so that Windows paths survive.
func splitWords(text string) (words []string) {
	var word []byte
	quoted := false
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text) || !quoted && strings.IndexByte(" \t\r\n", text[i]) >= 0:
			if len(word) > 0 {
				words, word = append(words, string(word)), word[:0]
			}
		case text[i] == '"':
			quoted = !quoted
		case text[i] == '\\' && i+1 < len(text) && strings.IndexByte(`\" #$`, text[i+1]) >= 0:
			i++
			fallthrough
		default:
			word = append(word, text[i])
		}
	}
	return words
}
