package emterp

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"io"
	"sync"

	"github.com/emterp/emterp/internal/debug/debuginfo"
	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/host/bundle"
	"github.com/emterp/emterp/internal/state/container"
	"github.com/emterp/emterp/internal/state/snapshot"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/sys/mapfile"
	"github.com/emterp/emterp/internal/wasm"
)

// Program is a compiled module. Its native part is compiled when it is first instantiated, once for
// each combination of Config's NoInterrupt, Saveable, Fuel, and Trace or Profile that is used.
type Program struct {
	file     *container.File
	engine   *engine.Program
	cache    cache.Folder
	preloads *bundle.Plan
	mapped   *mapfile.File
	stored   []*bundle.Bundle // those in file
	bundles  func() ([]*bundle.Bundle, error)
	// debugInfo is read when a trap or a debugger first needs it.
	debugInfo func() *debuginfo.Info
	sources   debuginfo.Whereabouts
	// exportedAllocator gives nil for a program that exports none.
	exportedAllocator func() *Allocator
	// builtFrom identifies the sources, if there were any. carried is nil unless snapshots hold the program.
	builtFrom [sha256.Size]byte
	carried   func() (*snapshot.Program, error)

	mu        sync.Mutex
	instances int
	closed    bool
}

func newProgram(file *container.File) *Program {
	p := &Program{file: file}
	p.sources.Module = file.Source
	p.bundles = sync.OnceValues(p.openBundles)
	p.debugInfo = sync.OnceValue(func() *debuginfo.Info { return debuginfo.Read(p.engine.Module, p.sources) })
	p.exportedAllocator = sync.OnceValue(func() *Allocator { return exportedAllocator(p.engine.Module) })
	return p
}

// Source returns the plain module that the program was made from. The caller must not change it.
func (p *Program) Source() []byte { return p.file.Source }

// WriteTo writes the program as a .emt file.
func (p *Program) WriteTo(w io.Writer) (n int64, err error) {
	if err := p.acquire(); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, p.release()) }()
	var further []container.Bundle
	if p.preloads != nil {
		further = append(further, p.preloads)
	}
	err = mapfile.Guard(func() (err error) {
		n, err = p.file.Write(w, further...)
		return err
	})
	// Checking afterwards also finds a file that was overwritten meanwhile.
	return n, cmp.Or(p.verifyBundles(), err)
}

// verifyBundles reads the preloaded files that the program was loaded with.
func (p *Program) verifyBundles() error {
	for _, b := range p.stored {
		if err := b.Verify(); err != nil {
			return err
		}
	}
	return nil
}

// Close frees the program's machine code and files, once its last instance is closed.
func (p *Program) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil
	}
	p.closed = true
	return p.freeIfUnused()
}

func (p *Program) acquire() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return ErrClosed
	}
	p.instances++
	return nil
}

func (p *Program) release() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.instances--
	return p.freeIfUnused()
}

func (p *Program) freeIfUnused() error {
	if !p.closed || p.instances > 0 {
		return nil
	}
	err := p.engine.Close()
	if p.mapped != nil {
		err = errors.Join(err, p.mapped.Close())
	}
	return err
}

// Suspends reports whether an import of the program may hand control back, as its list assumes.
func (p *Program) Suspends(module, name string) bool {
	for fn, suspends := range p.engine.Suspends {
		if *p.engine.Module.Funcs[fn].Import == (wasm.Import{Module: module, Name: name}) {
			return suspends
		}
	}
	return false
}
