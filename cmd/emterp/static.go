package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/browser"
	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/host/bundle"
	"github.com/emterp/emterp/internal/state/container"
)

// staticFlags are the flags of emterp compile for a page or an ES module.
type staticFlags struct {
	shell     string
	lazyFiles []string
}

// write makes the static files that run a program in a browser.
func (s *staticFlags) write(p *emterp.Program, c *compileFlags, input, output string) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	program, err := s.program(p, options, c.debug, input)
	if err != nil {
		return err
	}
	return writeStatic(program, output)
}

func (s *staticFlags) program(p *emterp.Program, options *emterp.CompileOptions, debug bool, input string) (program *browser.Program, err error) {
	program = &browser.Program{
		Module: p.Source(), Name: strings.TrimSuffix(filepath.Base(input), filepath.Ext(input)), Suspends: p.Suspends,
		Whitelist: options.Whitelist, Blacklist: options.Blacklist, Debug: debug,
	}
	if program.Bundles, err = bundlesOf(p); err != nil {
		return nil, err
	}
	for _, text := range s.lazyFiles {
		spec, err := bundle.ParseSpec(text)
		if err != nil {
			return nil, err
		}
		program.LazyFiles = append(program.LazyFiles, spec)
	}
	if s.shell != "" {
		if program.Shell, err = os.ReadFile(s.shell); err != nil {
			return nil, err
		}
	}
	return program, nil
}

func writeStatic(program *browser.Program, output string) error {
	files, err := browser.Build(program, filepath.Base(output))
	if err != nil {
		return err
	}
	for _, warning := range files.Warnings {
		say("warning: %s", warning)
	}
	return files.Write(filepath.Dir(output))
}

// writeLinked does for emterp cc what write does for emterp compile.
func writeLinked(linked toolchain.Linked) error {
	if linked.Shell != "" && sameFile(linked.Shell, linked.Path) {
		return fmt.Errorf("the output %s is also the shell file", linked.Path)
	}
	p, err := emterp.Compile(linked.Module, &emterp.CompileOptions{Preload: linked.Preload})
	if err != nil {
		return err
	}
	var flags staticFlags
	if filepath.Ext(linked.Path) == ".html" {
		flags.shell = linked.Shell
	}
	return errors.Join(flags.write(p, &compileFlags{debug: linked.Debug}, linked.Input, linked.Path), p.Close())
}

// bundlesOf returns a program's preloaded files.
func bundlesOf(p *emterp.Program) (bundles []*bundle.Bundle, err error) {
	var stored bytes.Buffer
	if _, err := p.WriteTo(&stored); err != nil {
		return nil, err
	}
	file, err := container.Read(stored.Bytes())
	if err != nil {
		return nil, err
	}
	for _, data := range file.Bundles {
		b, err := bundle.Open(data, "the preloaded files")
		if err != nil {
			return nil, err
		}
		bundles = append(bundles, b)
	}
	return bundles, nil
}
