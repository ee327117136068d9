// Package buildenv makes a project's own build system, such as configure, make or CMake, build for emterp.
//
// It writes a folder of tools and settings into the build's folder. The build system records their paths,
// so a later make needs nothing from the environment. docs/builds.md describes the result.
package buildenv

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/sys/atomicfile"
)

// Build is one build of a project.
type Build struct {
	// Root is the folder that the build's outputs go to.
	Root string
	// Sources are the other folders that its programs may reach.
	Sources []string

	emterp, prefix string
	tools          *toolchain.Toolchain
}

// Prepare writes the tools and settings of a build in root. emterp is the path of the command. source
// may be empty, and adds to the source folders of earlier calls.
func Prepare(tools *toolchain.Toolchain, emterp, root, source string) (*Build, error) {
	if runtime.GOOS == "windows" {
		return nil, errors.New("this needs a POSIX shell: on Windows, run it in WSL")
	}
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	b := &Build{Root: root, emterp: emterp, tools: tools}
	if b.prefix, err = toolchain.Prefix(); err != nil {
		return nil, err
	}
	// A program can install files only in a prefix that is there to be mounted.
	if err := os.MkdirAll(b.prefix, 0o777); err != nil {
		return nil, err
	}
	if err := b.recordSources(source); err != nil {
		return nil, err
	}
	err = errors.Join(b.write(".gitignore", "*\n"), b.writeTools(), b.writePackages(), b.writeLauncher(), b.writeSiteFile())
	return b, err
}

// path returns the place of one of the build's tools or settings.
func (b *Build) path(name string) string { return filepath.Join(b.Root, ".emterp", name) }

func (b *Build) recordSources(source string) error {
	var earlier Build
	data, err := os.ReadFile(b.path("build.json"))
	if err == nil && json.Unmarshal(data, &earlier) == nil && earlier.Root == b.Root { // a copy of a build starts anew
		b.Sources = earlier.Sources
	}
	if source != "" {
		if source, err = filepath.Abs(source); err != nil {
			return err
		}
		if source != b.Root && !slices.Contains(b.Sources, source) {
			b.Sources = append(b.Sources, source)
		}
	}
	if data, err = json.Marshal(b); err != nil {
		return err
	}
	return b.write("build.json", string(data)+"\n")
}

// write leaves a file alone if it is right, since a newer one would make CMake configure again.
func (b *Build) write(name, text string) error {
	path := b.path(name)
	old, err := os.ReadFile(path)
	if err == nil && bytes.Equal(old, []byte(text)) {
		return nil
	}
	perm := fs.FileMode(0o666)
	if strings.HasPrefix(text, "#!") && filepath.Dir(name) == "bin" {
		perm = 0o777
	}
	if err == nil { // a make may be using it
		return atomicfile.WriteFile(path, []byte(text), perm)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), perm)
}

// quote makes each word one word for the shell.
func quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
