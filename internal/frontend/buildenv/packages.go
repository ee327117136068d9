package buildenv

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/frontend/toolchain"
)

// builtIn are the libraries that a build system may look for as files. The linker has their functions anyway.
var builtIn = []string{"c", "m", "dl", "pthread", "rt", "util", "GLESv2"}

// system returns a path in the folder that stands for /usr.
func (b *Build) system(name string) string {
	return filepath.Join(b.Root, toolchain.SearchFolder, name)
}

func (b *Build) writeSystem(name, text string) error {
	return b.write(filepath.Join(filepath.Base(toolchain.SearchFolder), name), text)
}

// packagePath is where pkg-config looks.
func (b *Build) packagePath() string {
	dirs := []string{filepath.Join(b.prefix, "lib", "pkgconfig"), filepath.Join(b.prefix, "share", "pkgconfig"), b.system("lib/pkgconfig")}
	return strings.Join(dirs, string(filepath.ListSeparator))
}

// writePackages tells pkg-config of SDL and OpenGL ES, and of an installed curses under each of its names.
func (b *Build) writePackages() error {
	var err error
	describe := func(name, version, library, cflags string) {
		text := fmt.Sprintf("Name: %s\nDescription: %[1]s for emterp\nVersion: %s\nLibs: -l%s\nCflags: %s\n", name, version, library, cflags)
		err = errors.Join(err, b.writeSystem("lib/pkgconfig/"+name+".pc", text))
	}
	for _, p := range sdlPackages {
		describe(p.pkgConfigName, p.version(), p.library, p.cflags(strings.ReplaceAll(b.system(""), " ", `\ `)))
	}
	describe("glesv2", "2.0", "GLESv2", "")
	for _, dir := range []string{"ncursesw", "ncurses", "."} {
		header, missing := os.ReadFile(filepath.Join(b.prefix, "include", dir, "curses.h"))
		if missing != nil {
			continue
		}
		version := versionIn(header, "NCURSES_VERSION_MAJOR", "NCURSES_VERSION_MINOR", "NCURSES_VERSION_PATCH")
		for _, name := range toolchain.CursesNames {
			describe(name, version, name, "")
		}
		break
	}
	return err
}

// versionIn joins the numbers that a header defines under these names.
func versionIn(header []byte, macros ...string) string {
	parts := slices.Repeat([]string{"0"}, len(macros))
	for i, macro := range macros {
		if match := regexp.MustCompile(`#define\s+` + macro + `\s+(\d+)`).FindSubmatch(header); match != nil {
			parts[i] = string(match[1])
		}
	}
	return strings.Join(parts, ".")
}

// writeSearchFolder lays out headers and libraries for a build system that looks for files. The compiler never reads these headers.
func (b *Build) writeSearchFolder() error {
	headers := toolchain.Headers()
	err := fs.WalkDir(headers, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(headers, name)
		if err != nil {
			return err
		}
		return b.writeSystem("include/"+name, string(text))
	})
	for _, name := range slices.Concat(builtIn, toolchain.SDLLibraries) {
		err = errors.Join(err, b.writeSystem("lib/lib"+name+".a", "!<arch>\n"))
	}
	return errors.Join(err, b.linkCurses())
}

// linkCurses gives an installed curses the other names that a search may be for.
func (b *Build) linkCurses() error {
	for _, installed := range toolchain.CursesNames {
		target := filepath.Join(b.prefix, "lib", "lib"+installed+".a")
		if !exists(target) {
			continue
		}
		for _, name := range toolchain.CursesNames {
			if err := os.Symlink(target, b.system("lib/lib"+name+".a")); err != nil && !errors.Is(err, fs.ErrExist) {
				return err
			}
		}
		break
	}
	return nil
}
