// Package browser turns a program into static files that run it in a browser or in Node: the module, rewritten by
// package asyncify, and those parts of the JavaScript in runtime/ that serve its imports.
package browser

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/host/bundle"
	"github.com/emterp/emterp/internal/sys/atomicfile"
	"github.com/emterp/emterp/whitelist"
)

// Program is what a page or a module is made from.
type Program struct {
	Module []byte
	// Name is the program's own, as its first argument and as the page's title.
	Name string
	// Suspends says which imports may wait on every host.
	Suspends             func(module, name string) bool
	Whitelist, Blacklist *whitelist.List
	Bundles              []*bundle.Bundle
	// LazyFiles are fetched as they are read. The local ones become part of the output.
	LazyFiles []bundle.Spec
	// Shell, if not nil, is a page of the user's own.
	Shell []byte
	// Bindings, if not nil, are those of a module.
	Bindings *Bindings
	// Debug keeps the names of functions in the module, and the JavaScript readable.
	Debug bool
}

// File is one file of the output.
type File struct {
	Name string
	Data []byte
}

// Output is the files of a build. Each refers only to those before it.
type Output struct {
	Files    []File
	Warnings []string
}

// IsTarget reports whether an output of this name is for a browser.
func IsTarget(path string) bool { return filepath.Ext(path) == ".html" || filepath.Ext(path) == ".mjs" }

// build is one run of Build.
type build struct {
	*Program
	Output
	stem   string // of every file's name
	isPage bool
	tree   fileTree
}

// Build makes a page if name ends in .html, and otherwise an ES module.
func Build(p *Program, name string) (*Output, error) {
	b := &build{Program: p, stem: strings.TrimSuffix(name, filepath.Ext(name)), isPage: filepath.Ext(name) == ".html"}
	m, err := b.rewrite()
	if err != nil {
		return nil, err
	}
	if err := b.addFiles(m); err != nil {
		return nil, err
	}
	names, _ := json.Marshal(m.names) // strings cannot fail
	manifest := manifest{Name: p.Name, ID: digest(slices.Concat(m.binary, []byte(b.tree.source))), Size: len(m.binary), StackTop: m.stackTop, StackFirst: m.stackFirst, Globals: m.globals}
	manifest.Module, manifest.Names = b.addByContent(".wasm", m.binary), b.addByContent(".names.json", names)
	script, err := b.bundleScript(m, &manifest)
	if err != nil {
		return nil, err
	}
	if b.isPage {
		err = b.addPage(m, script)
	} else {
		b.Files = append(b.Files, File{b.stem + ".d.mts", b.declarations(m)}, File{name, script})
	}
	return &b.Output, err
}

const digestLength = 12

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])[:digestLength]
}

// addByContent returns the name of the file. A cached copy of it can never be out of date, or go with another build.
func (b *build) addByContent(extension string, data []byte) string {
	name := b.stem + "-" + digest(data) + extension
	b.Files = append(b.Files, File{name, data})
	return name
}

// Write puts the files in a folder, and then removes those of an earlier build of the same name.
// The file that users open comes last, so a failure leaves the earlier build whole.
func (o *Output) Write(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	current := map[string]bool{}
	for _, f := range o.Files {
		if err := atomicfile.WriteFile(filepath.Join(dir, f.Name), f.Data, 0o644); err != nil {
			return err
		}
		current[f.Name] = true
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	entry := o.Files[len(o.Files)-1].Name
	for _, old := range entries {
		if current[old.Name()] || !isNamedByContent(filepath.Join(dir, old.Name()), strings.TrimSuffix(entry, filepath.Ext(entry))) {
			continue
		}
		if err := os.Remove(filepath.Join(dir, old.Name())); err != nil {
			return fmt.Errorf("removing a file of an earlier build: %w", err)
		}
	}
	return nil
}

// isNamedByContent is true only of files that addByContent has named.
func isNamedByContent(path, stem string) bool {
	rest, found := strings.CutPrefix(filepath.Base(path), stem+"-")
	if !found || strings.Index(rest, ".") != digestLength {
		return false
	}
	data, err := os.ReadFile(path)
	return err == nil && digest(data) == rest[:digestLength]
}
