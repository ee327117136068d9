package emterp

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
)

// Allocator makes room for strings and bytes in a guest that does not export malloc and free. Its functions call the guest's own.
type Allocator struct {
	// Allocate returns the address of size bytes, or zero if the guest has no room. size is never zero.
	Allocate func(ctx context.Context, in *Instance, size uint32) (address uint32, err error)
	// Free gives back what Allocate has returned.
	Free func(ctx context.Context, in *Instance, address uint32) error
}

// Allocator replaces the guest's malloc and free for every string and byte slice that crosses.
func (i *Imports) Allocator(a Allocator) {
	if i.allocator = &a; a.Allocate == nil || a.Free == nil {
		i.problems = append(i.problems, errors.New("an Allocator needs both Allocate and Free"))
	}
}

var mallocType, freeType = host.Signature("i>i"), host.Signature("i>")

// An allocator that is cut short leaves a broken heap, so it may overrun a context and its fuel by this much.
const (
	allocatorGrace = 20 * time.Millisecond
	allocatorFuel  = 1 << 20
)

func allocator(m *wasm.Module, name string, want wasm.FuncType) (uint32, error) {
	fn, found := m.Export(name, wasm.ExternFunc)
	if !found || !m.FuncType(fn).Equal(want) {
		return 0, fmt.Errorf("passing strings and bytes needs the export %s %s: link with -Wl,--export=malloc,--export=free, or set Imports.Allocator", name, want)
	}
	return fn, nil
}

func (in *Instance) allocate(ctx context.Context, size uint32) (address uint32, err error) {
	err = in.withAllocator(ctx, func(ctx context.Context, a *Allocator) error {
		address, err = a.Allocate(ctx, in, size)
		return err
	})
	return address, err
}

func (in *Instance) withAllocator(ctx context.Context, use func(context.Context, *Allocator) error) error {
	if in.closed {
		return ErrClosed
	}
	b, chosen := in.bindings(), &exportedMalloc
	if b.imports != nil && b.imports.allocator != nil {
		chosen = b.imports.allocator
	}
	if b.metered {
		in.engine.SetFuel(in.engine.Fuel() + allocatorFuel)
		defer func() { in.engine.SetFuel(in.engine.Fuel() - allocatorFuel) }()
	}
	return use(&lenient{Context: ctx}, chosen)
}

var exportedMalloc = Allocator{
	Allocate: func(ctx context.Context, in *Instance, size uint32) (uint32, error) {
		return in.callAllocator(ctx, "malloc", mallocType, size)
	},
	Free: func(ctx context.Context, in *Instance, address uint32) error {
		_, err := in.callAllocator(ctx, "free", freeType, address)
		return err
	},
}

func (in *Instance) callAllocator(ctx context.Context, name string, want wasm.FuncType, arg uint32) (uint32, error) {
	fn, err := allocator(in.program.engine.Module, name, want)
	if err != nil {
		return 0, err
	}
	values := []uint64{uint64(arg)}
	err = in.bindings().invoke(ctx, fn, values)
	return uint32(values[0]), err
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
