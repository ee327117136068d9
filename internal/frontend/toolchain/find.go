// Package toolchain builds C and C++ into wasm modules with an installed clang, emterp's headers and
// its C runtime. It runs the linker itself, because clang's driver would run any wasm-opt it finds.
package toolchain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/sys/cache"
)

// ErrNotFound is the cause when no usable compiler is installed.
var ErrNotFound = errors.New("no C toolchain for WebAssembly found")

// Toolchain is an installed compiler that is known to work. It is safe for concurrent use.
type Toolchain struct {
	c      *profile
	cache  cache.Folder
	finish func(Linked) ([]byte, error)
}

// String names the compiler.
func (t *Toolchain) String() string { return strings.Join(t.c.Driver, " ") }

// Find returns the toolchain that EMTERP_CC names, or else the first that works of wasi-sdk, clang
// with wasi-libc, and zig. It keeps what it builds in folder.
func Find(folder cache.Folder) (*Toolchain, error) {
	if name := strings.TrimSpace(os.Getenv("EMTERP_CC")); name != "" {
		t, err := named(folder, name)
		if err != nil {
			return nil, fmt.Errorf("EMTERP_CC=%s: %w", name, err)
		}
		return t, nil
	}
	var names []string
	for _, sdk := range []string{os.Getenv("WASI_SDK_PATH"), "/opt/wasi-sdk"} {
		if sdk != "" {
			names = append(names, filepath.Join(sdk, "bin", "clang"))
		}
	}
	names = append(names, "clang", "/opt/homebrew/opt/llvm/bin/clang", "/usr/local/opt/llvm/bin/clang")
	for version := 30; version >= 14; version-- {
		names = append(names, fmt.Sprint("clang-", version))
	}
	return firstWorking(folder, append(names, "zig"))
}

// Named returns the toolchain of one clang or zig, given by name or path.
func Named(name string) (*Toolchain, error) { return named(cache.Default, name) }

func named(folder cache.Folder, name string) (*Toolchain, error) {
	name = strings.TrimSuffix(name, " cc")
	if _, err := exec.LookPath(name); err != nil {
		return nil, fmt.Errorf("%w: %w\n%s", ErrNotFound, err, installAdvice(runtime.GOOS))
	}
	return firstWorking(folder, []string{name})
}

func firstWorking(folder cache.Folder, names []string) (*Toolchain, error) {
	var paths []string
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			if path, err = filepath.Abs(path); err == nil {
				paths = append(paths, path)
			}
		}
	}
	found, err := remembered(folder, append([]string{"c", os.Getenv("WASI_SYSROOT")}, paths...), func() (*profile, error) {
		failures := ""
		for _, path := range paths {
			var first error
			for _, driver := range drivers(path) {
				p, err := probe(context.Background(), driver, onlyC)
				if err == nil {
					return p, nil
				}
				first = cmp.Or(first, err)
			}
			failures += fmt.Sprintf("\n  %s: %v", path, first)
		}
		return nil, fmt.Errorf("%w%s\n%s", ErrNotFound, failures, installAdvice(runtime.GOOS))
	})
	if err != nil {
		return nil, err
	}
	return &Toolchain{c: found, cache: folder}, nil
}

// drivers lists the command lines under which a compiler may reach a WASI libc.
func drivers(path string) [][]string {
	if namesZig(path) {
		return [][]string{{path, "cc", "--target=wasm32-wasi"}}
	}
	var list [][]string
	for _, target := range []string{"--target=wasm32-wasi", "--target=wasm32-wasip1"} {
		if sysroot := os.Getenv("WASI_SYSROOT"); sysroot != "" {
			list = append(list, []string{path, target, "--sysroot=" + sysroot})
			continue
		}
		list = append(list, []string{path, target})
		for _, prefix := range []string{"/usr", "/usr/local", "/opt/homebrew"} {
			if sysroot := prefix + "/share/wasi-sysroot"; exists(sysroot) {
				list = append(list, []string{path, target, "--sysroot=" + sysroot})
			}
		}
	}
	return list
}

func namesZig(path string) bool { return strings.Contains(strings.ToLower(filepath.Base(path)), "zig") }

func isZig(driver []string) bool { return namesZig(driver[0]) }

// remembered returns the profile that was found for this question before, if its files are unchanged.
func remembered(folder cache.Folder, question []string, find func() (*profile, error)) (*profile, error) {
	key := cache.KeyOf(slices.Concat([]string{"profile 3"}, question)...)
	known := new(profile)
	if data, ok := folder.Get(key); ok && json.Unmarshal(data, known) == nil && known.Stamp == known.stamp() {
		return known, nil
	}
	found, err := find()
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(found)
	folder.Put(key, data)
	return found, err
}

func installAdvice(goos string) string {
	command := "sudo apt-get install clang lld llvm wasi-libc libclang-rt-dev-wasm32 libc++-dev-wasm32"
	switch {
	case goos == "darwin":
		command = "brew install zig"
	case goos == "windows":
		command = "winget install zig.zig"
	case exists("/etc/arch-release"):
		command = "sudo pacman -S zig"
	case exists("/etc/fedora-release"):
		command = "sudo dnf install zig"
	case exists("/etc/alpine-release"):
		command = "apk add zig"
	}
	return "Install one with:\n  " + command + "\nor unpack wasi-sdk and set WASI_SDK_PATH to its folder."
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
