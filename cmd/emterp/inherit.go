package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/emterp/emterp/cmd/emterp/internal/terminfo"
	"github.com/emterp/emterp/emterp"
)

// inheritFlags give a guest part of what a native process has, as the programs of a build need.
type inheritFlags struct {
	all  bool
	dirs []string
}

func (f *inheritFlags) register(flags *pflag.FlagSet) {
	flags.BoolVar(&f.all, "inherit", false, "give the guest your environment, and the working and temporary folders at their own paths")
	flags.StringArrayVar(&f.dirs, "inherit-dir", nil, "mount `DIR` at its own path, if it exists")
}

// apply adds to what the other flags have granted, which takes precedence.
func (f *inheritFlags) apply(c *emterp.Config, program string) error {
	dirs := slices.Clone(f.dirs)
	if f.all {
		cwd, err := os.Getwd()
		if err != nil {
			return err
		}
		dirs = append(dirs, cwd, os.TempDir())
		if c.Cwd == "" {
			c.Cwd = filepath.ToSlash(physical(cwd))
		}
		c.Args[0] = calledAs(program)
		for _, entry := range os.Environ() {
			if name, _, _ := strings.Cut(entry, "="); name != "" && !hasVariable(c.Env, name) {
				c.Env = append(c.Env, entry)
			}
		}
	}
	for _, dir := range outermost(dirs) {
		path := filepath.ToSlash(dir)
		if !slices.ContainsFunc(c.Mounts, func(m emterp.Mount) bool { return m.Path == path }) {
			c.Mounts = append(c.Mounts, emterp.Mount{Path: path, Dir: dir})
		}
	}
	return nil
}

// calledAs returns the name that a native program would find in argv[0]. A launcher is a script, and so is
// told its whole path even when the shell found it on PATH.
func calledAs(program string) string {
	name := filepath.Base(program)
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if dir != "." && strings.TrimSuffix(dir, "/")+"/"+name == program {
			return name
		}
	}
	return program
}

// outermost returns the folders that exist and lie in no other, both as named and without their links.
// A mount inside another would make a rename between the two fail.
func outermost(dirs []string) (kept []string) {
	var all []string
	for _, dir := range dirs {
		if dir, err := filepath.Abs(dir); err == nil && exists(dir) {
			all = append(all, dir, physical(dir))
		}
	}
	slices.Sort(all) // a folder comes before what it holds
	for _, dir := range all {
		holds := func(outer string) bool {
			rel, err := filepath.Rel(outer, dir)
			return err == nil && filepath.IsLocal(rel)
		}
		if !slices.ContainsFunc(kept, holds) {
			kept = append(kept, dir)
		}
	}
	return kept
}

func physical(dir string) string {
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	return dir
}

func hasVariable(env []string, name string) bool {
	return slices.ContainsFunc(env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
}

// describeTerminal gives a program that uses curses the terminal's name and description, unless it has them.
func describeTerminal(c *emterp.Config, p *emterp.Program) {
	describeTerminalNamed(os.Getenv("TERM"), c, p)
}

func describeTerminalNamed(name string, c *emterp.Config, p *emterp.Program) {
	if hasVariable(c.Env, "TERMINFO") || !terminfo.IsUsedBy(p.Source()) {
		return
	}
	for _, entry := range c.Env {
		if given, ok := strings.CutPrefix(entry, "TERM="); ok {
			name = given
		}
	}
	if name != "" && !hasVariable(c.Env, "TERM") {
		c.Env = append(c.Env, "TERM="+name)
	}
	if description, found := terminfo.Inline(name); found {
		c.Env = append(c.Env, "TERMINFO="+description)
	}
}
