package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/frontend/toolchain"
)

// forDebugging builds sources with lines and, unless the user says otherwise, without optimisation.
func (c *compileFlags) forDebugging() {
	c.debug, c.optimize = true, cmp.Or(c.optimize, "0")
	c.cflags = append(slices.Clip(c.cflags), toolchain.RedZonesFlag)
	// The VM will run every function, so nothing else is worth compiling.
	c.interpretAll = c.interpretAll || c.whitelist == "" && c.blacklist == ""
}

type starter = func(*emterp.Program, emterp.Config) (*emterp.Instance, error)

// checked is start for --check. The optimiser would remove some errors, and move the lines of others.
func (r *runFlags) checked(start starter) starter {
	r.forDebugging()
	return func(p *emterp.Program, config emterp.Config) (*emterp.Instance, error) {
		in, err := start(p, config)
		if err != nil {
			return nil, err
		}
		seesHeap, err := in.CheckMemory()
		if err != nil {
			return nil, errors.Join(err, in.Close())
		}
		if !seesHeap {
			say("warning: the module has no function names, so --check cannot find malloc and looks only for null pointers")
		}
		return in, nil
	}
}

// reportLeaks lists the leaks of a checked guest, if it has run to its end.
func reportLeaks(in *emterp.Instance, err error) {
	if _, exited := errors.AsType[*emterp.ExitError](err); exited || err == nil {
		for _, leak := range in.Leaks() {
			say("%v", leak)
		}
	}
}
