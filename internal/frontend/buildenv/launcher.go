package buildenv

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/emterp/emterp/internal/frontend/toolchain"
)

// A launcher is a few lines of shell before a module, which let the system execute the file.
// Everything in emterp that reads a program skips them, so they grant nothing to emterp run.
const (
	launcherVariable = "EMTERP_LAUNCHER"
	launcherFile     = "launcher"
	// A program with preloaded files expects to start among them, and not in the host's working folder.
	preloadedSuffix = "-preloaded"
)

func (b *Build) writeLauncher() error {
	launcher := func(flags ...string) string {
		return "#!/bin/sh\nexec " + quote(slices.Concat([]string{b.emterp, "run"}, flags)...) + ` "$0" -- "$@"` + "\n"
	}
	flags := []string{"--inherit"}
	for _, dir := range append([]string{b.Root, b.prefix}, b.Sources...) {
		flags = append(flags, "--inherit-dir="+dir)
	}
	if err := b.write(launcherFile, launcher(flags...)); err != nil {
		return err
	}
	return b.write(launcherFile+preloadedSuffix, launcher())
}

// Launcher returns what goes before a program that a build's compiler has linked. Outside a build that is nothing.
func Launcher(program toolchain.Linked) ([]byte, error) {
	path := os.Getenv(launcherVariable)
	switch extension := filepath.Ext(program.Path); {
	case path == "" || extension == ".wasm" || extension == ".emt":
		return nil, nil
	case len(program.Preload) > 0:
		path += preloadedSuffix
	}
	return os.ReadFile(path)
}
