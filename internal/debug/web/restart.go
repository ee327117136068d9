package web

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/sdl"
	"github.com/emterp/emterp/internal/wasm"
)

// build is what pages show of the program that runs. It is replaced at a restart, and never changed.
// The sources are read at once, so that they are those of the build and can be had at any time.
type build struct {
	number  int
	digest  [sha256.Size]byte // of the module
	checks  bool
	files   []string
	sources map[string]source
	main    place
}

type source struct {
	lines []string
	err   error
}

// usesSDL reports whether a program imports any of SDL's services.
func usesSDL(program *emterp.Program) bool {
	module, err := wasm.Decode(program.Source())
	return err == nil && slices.ContainsFunc(module.Funcs[:module.ImportedFuncs()], func(f wasm.Func) bool {
		return slices.ContainsFunc(sdl.Funcs, func(service host.Func) bool { return service.Import == *f.Import })
	})
}

// open starts a guest under a debugger of its own, from a snapshot unless that is nil.
func (r *runner) open(program *emterp.Program, checks bool, snapshot io.Reader) (*emterp.Debugger, *build, error) {
	d, err := program.Debug(r.config, emterp.DebugOptions{Check: checks, Native: !checks}, snapshot)
	if err != nil {
		return nil, nil, err
	}
	if d.MissesHeap() {
		r.note("warning: the module has no function names, so memory checks cannot find malloc and look only for null pointers")
	}
	main := d.DefaultPlace()
	b := &build{digest: sha256.Sum256(program.Source()), checks: checks, sources: map[string]source{}, main: place{main.File, main.Line}}
	b.files = append(append([]string{}, d.Files()...), d.Headers()...)
	for _, file := range b.files {
		lines, err := d.Source(file)
		b.sources[file] = source{lines, err}
	}
	return d, b, nil
}

// restart builds the program again and starts it, with memory checks or without. If that fails, the old run goes on.
func (r *runner) restart(ctx context.Context, checks bool) error {
	r.restarting.Lock()
	defer r.restarting.Unlock()
	program, log := r.program, new(bytes.Buffer)
	if r.rebuild != nil {
		var err error
		if program, err = r.rebuild(ctx, log); err != nil {
			return fmt.Errorf("the build failed, so the old run is kept\n%s%w", log, err)
		}
		defer program.Close() //nolint:errcheck // the debugger keeps it, and reports what freeing it does
	}
	return r.interrupt(func(old *emterp.Debugger) error {
		var d *emterp.Debugger
		var b *build
		err := r.view.console.Replace(func() (err error) {
			d, b, err = r.open(program, checks, nil)
			return err
		})
		if err != nil {
			return err
		}
		previous := r.build.Load()
		changed := b.digest != previous.digest
		if log.Len() > 0 && changed {
			r.note("%s", strings.TrimSpace(log.String()))
		}
		r.copyBreakpoints(old, d, changed)
		b.number = previous.number + 1
		r.build.Store(b)
		r.debugger = d
		err = old.Close()
		if changed {
			r.note("restarted with a new build")
		} else {
			r.note("restarted")
		}
		r.begin()
		return err
	})
}

// copyBreakpoints sets each on the line that it had, and tells of those that cannot be kept.
func (r *runner) copyBreakpoints(from, to *emterp.Debugger, isNewBuild bool) {
	for _, b := range from.Breakpoints() {
		old := describeBreakpoint(b)
		var err error
		switch {
		case b.Watch:
			r.note("the watchpoint on %s is deleted, as its memory is gone", b.Location)
		case old.Offset != 0 && isNewBuild:
			err = errors.New("the instructions have changed")
		default:
			_, err = addBreakpoint(to, &arguments{File: old.File, Line: old.Line, Offset: int(old.Offset)})
		}
		if err != nil {
			r.note("the breakpoint in %s is deleted: %v", b.Func, err)
		}
	}
}
