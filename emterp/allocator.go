package emterp

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
)

// Allocator makes room for strings and bytes in a guest that exports neither malloc and free nor cabi_realloc.
// Its functions call the guest's own.
type Allocator struct {
	// Allocate returns the address of size bytes, or zero if the guest has no room. size is never zero.
	Allocate func(ctx context.Context, in *Instance, size uint32) (address uint32, err error)
	// Free gives back what Allocate has returned for this size. [Instance.Free] knows no size, and passes zero.
	// If Free is nil, the guest owns the arguments of its exports, and so nothing is copied back from them.
	Free func(ctx context.Context, in *Instance, address, size uint32) error
}

// Allocator replaces the guest's exported allocator for every string and byte slice that crosses.
func (i *Imports) Allocator(a Allocator) {
	if i.allocator = &a; a.Allocate == nil {
		i.problems = append(i.problems, errors.New("an Allocator needs the function Allocate"))
	}
}

var mallocType, freeType, reallocType = host.Signature("i>i"), host.Signature("i>"), host.Signature("iiii>i")

// An allocator that is cut short leaves a broken heap, so it may overrun a context and its fuel by this much.
const (
	allocatorGrace = 20 * time.Millisecond
	allocatorFuel  = 1 << 20
)

func errNeedsExport(name string, t wasm.FuncType) error {
	return fmt.Errorf("passing strings and bytes needs the export %s %s: link with -Wl,--export=malloc,--export=free, "+
		"export cabi_realloc, or set Imports.Allocator", name, t)
}

// exportedAllocator returns the allocator that a module's exports make, or nil.
func exportedAllocator(m *wasm.Module) *Allocator {
	find := func(name string, want wasm.FuncType) (uint32, bool) {
		fn, found := m.Export(name, wasm.ExternFunc)
		return fn, found && m.FuncType(fn).Equal(want)
	}
	malloc, hasMalloc := find("malloc", mallocType)
	free, hasFree := find("free", freeType)
	realloc, hasRealloc := find("cabi_realloc", reallocType)
	switch {
	case hasRealloc && (!hasMalloc || !hasFree):
		// In the Canonical ABI the callee frees its arguments. A new size of zero is no way to free: it may abort.
		return &Allocator{Allocate: func(ctx context.Context, in *Instance, size uint32) (uint32, error) {
			const oldAddress, oldSize, alignment = 0, 0, 1
			return in.callAllocator(ctx, realloc, oldAddress, oldSize, alignment, uint64(size))
		}}
	case !hasMalloc:
		return nil
	}
	return &Allocator{
		Allocate: func(ctx context.Context, in *Instance, size uint32) (uint32, error) {
			return in.callAllocator(ctx, malloc, uint64(size))
		},
		Free: func(ctx context.Context, in *Instance, address, _ uint32) error {
			if !hasFree {
				return errNeedsExport("free", freeType)
			}
			_, err := in.callAllocator(ctx, free, uint64(address))
			return err
		},
	}
}

func (in *Instance) callAllocator(ctx context.Context, fn uint32, values ...uint64) (uint32, error) {
	err := in.bindings().invoke(ctx, fn, values)
	return uint32(values[0]), err
}

// allocator returns nil if there is none.
func (p *Program) allocator(imports *Imports) *Allocator {
	if imports != nil && imports.allocator != nil {
		return imports.allocator
	}
	return p.exportedAllocator()
}

// guestOwnsArguments reports whether strings and bytes are given to the guest's exports, and not lent.
func (b *bindings) guestOwnsArguments() bool {
	a := b.in.program.allocator(b.imports)
	return a != nil && a.Free == nil
}

func (in *Instance) allocate(ctx context.Context, size uint32) (address uint32, err error) {
	err = in.withAllocator(ctx, func(ctx context.Context, a *Allocator) error {
		address, err = a.Allocate(ctx, in, size)
		return err
	})
	return address, err
}

func (in *Instance) free(ctx context.Context, address, size uint32) error {
	if address == 0 {
		return nil
	}
	return in.withAllocator(ctx, func(ctx context.Context, a *Allocator) error {
		if a.Free == nil {
			return nil
		}
		return a.Free(ctx, in, address, size)
	})
}

func (in *Instance) withAllocator(ctx context.Context, use func(context.Context, *Allocator) error) error {
	if in.closed {
		return ErrClosed
	}
	b := in.bindings()
	chosen := in.program.allocator(b.imports)
	if chosen == nil {
		return errNeedsExport("malloc", mallocType)
	}
	if b.metered {
		in.engine.SetFuel(in.engine.Fuel() + allocatorFuel)
		defer func() { in.engine.SetFuel(in.engine.Fuel() - allocatorFuel) }()
	}
	return use(&lenient{Context: ctx}, chosen)
}

// lenient is a context whose end the engine sees late.
type lenient struct {
	context.Context
	noticed time.Time
}

func (l *lenient) Err() error {
	err := l.Context.Err()
	if err != nil && l.noticed.IsZero() {
		l.noticed = time.Now()
	}
	if err == nil || time.Since(l.noticed) < allocatorGrace {
		return nil
	}
	return err
}
