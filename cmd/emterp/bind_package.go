package main

import (
	"bytes"
	"cmp"
	"fmt"
	"go/build"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/bind"
	"github.com/emterp/emterp/internal/bind/golang"
	"github.com/emterp/emterp/internal/bind/naming"
	"github.com/emterp/emterp/internal/sys/atomicfile"
)

// checkPackage makes sure that Go will build the output, and that it replaces nothing of the user's.
func (b *bindFlags) checkPackage(inputs []string) error {
	if old, err := os.ReadFile(b.output); err == nil && !bytes.HasPrefix(old, []byte(strings.TrimSpace(golang.Header))) {
		return fmt.Errorf("%s was not written by emterp bind: choose another name with -o", b.output)
	}
	dir, err := filepath.Abs(filepath.Dir(b.output))
	if err != nil {
		return err
	}
	if !isBuiltEverywhere(filepath.Base(b.output)) {
		return usageError("go gives a meaning to the name %s, and would leave the file out: choose another with -o", filepath.Base(b.output))
	}
	existing, _ := build.ImportDir(dir, 0) // the folder may have no package yet
	if foreign := slices.Concat(existing.CFiles, existing.CXXFiles); len(foreign) > 0 && len(existing.CgoFiles) == 0 {
		return fmt.Errorf("go builds no package beside %s: move that to a folder of its own, or choose another with -o", filepath.Join(filepath.Dir(b.output), foreign[0]))
	}
	if slices.ContainsFunc(inputs, func(input string) bool { return sameFile(input, b.programFile()) }) {
		return usageError("the output %s is also an input", b.programFile())
	}
	if b.packageName = cmp.Or(b.packageName, existing.Name, strings.ToLower(naming.Plain(filepath.Base(dir)))); !token.IsIdentifier(b.packageName) || b.packageName == "_" {
		return usageError("%q cannot name a Go package: choose a name with --package", b.packageName)
	}
	return nil
}

// isBuiltEverywhere is false of names such as a_test.go and a_wasm.go.
func isBuiltEverywhere(name string) bool {
	nowhere := build.Context{OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil }}
	matches, _ := nowhere.MatchFile("", name) // the reader cannot fail
	return matches && !strings.HasSuffix(name, "_test.go")
}

func (b *bindFlags) programFile() string { return strings.TrimSuffix(b.output, ".go") + ".emt" }

func (b *bindFlags) writePackage(bound *bind.Program, p *emterp.Program) error {
	source, err := golang.Write(bound, b.packageName, filepath.Base(b.programFile()))
	if err == nil {
		err = os.MkdirAll(filepath.Dir(b.output), 0o755)
	}
	if err == nil {
		err = writeTo(b.programFile(), p)
	}
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(b.output, source, 0o644)
}
