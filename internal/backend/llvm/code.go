//go:build linux && (amd64 || arm64)

package llvm

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/backend/llvm/abi"
	"github.com/emterp/emterp/internal/backend/llvm/image"
	"github.com/emterp/emterp/internal/backend/llvm/machine"
	"github.com/emterp/emterp/internal/backend/llvm/translate"
	"github.com/emterp/emterp/internal/rewrite"
	"github.com/emterp/emterp/internal/wasm"
)

// code is a module's machine code, in place.
type code struct {
	module *rewrite.Module
	funcs  []uintptr // by rewritten index, and then the helpers
	calls  []call    // by source function
	// services says how to serve each one.
	services []service

	// resumable supplies the image that continues a source function at its loops.
	resumable func(ctx context.Context, fn uint32) (*image.Image, error)
	resumes   sync.Map // source function to func() (uintptr, error)
	// texts holds the main image, and those that have been added since.
	texts  atomic.Pointer[[]text]
	adding sync.Mutex
	tables sync.Map // index to the *table that the first instance had
}

// call is how Go calls a function.
type call struct {
	entry, code     uintptr
	params, results int
}

type service struct {
	isImport bool
	slots    int
}

// text is an image that has been loaded. It no longer has its own copy of the code.
type text struct {
	machine.Text
	*image.Image
	size uintptr
}

func newCode(m *rewrite.Module, im *image.Image, resumable func(context.Context, uint32) (*image.Image, error)) (backend.Code, error) {
	c := &code{module: m, resumable: resumable, funcs: make([]uintptr, len(m.Outline.Funcs)+translate.Helpers)}
	c.texts.Store(new([]text))
	start, err := c.load(im)
	if err != nil {
		return nil, err
	}
	entries := make([]uintptr, len(m.Source.Types))
	for _, s := range im.Symbols {
		switch address := start + uintptr(s.Offset); {
		case s.Is(abi.Func):
			c.funcs[s.Index] = address
		case s.Is(abi.Entry):
			entries[s.Index] = address
		case s.Is(abi.Resume):
			c.resumes.Store(s.Index, func() (uintptr, error) { return address, nil })
		}
	}
	c.calls = make([]call, len(m.Source.Funcs))
	for fn := uint32(len(m.Plan.Imports)); int(fn) < len(c.calls); fn++ {
		t := m.Source.FuncType(fn)
		c.calls[fn] = call{entries[m.Source.TypeIDs[m.Source.Funcs[fn].Type]], c.funcs[m.Entry(fn)], wasm.Slots(t.Params), wasm.Slots(t.Results)}
	}
	for _, s := range m.Services {
		c.services = append(c.services, service{s.Kind == rewrite.Import, max(s.ParamSlots, wasm.Slots(s.Type.Results))})
	}
	return c, nil
}

// lacks reports whether a symbol is of a function or a type that the module does not have.
func (c *code) lacks(s image.Symbol) bool {
	return s.Is(abi.Func) && int(s.Index) >= len(c.funcs) || s.Is(abi.Entry) && int(s.Index) >= len(c.module.Source.Types)
}

// load places an image, and returns its address.
func (c *code) load(im *image.Image) (uintptr, error) {
	isStray := func(s image.Symbol) bool { return !s.Is(abi.Func) || c.lacks(s) }
	if slices.ContainsFunc(im.Symbols, c.lacks) || slices.ContainsFunc(im.Imports, isStray) {
		return 0, errors.New("the machine code is of another module")
	}
	placed, err := machine.Load(len(im.Text), func(code []byte) {
		copy(code, im.Text)
		for _, s := range im.Imports {
			binary.LittleEndian.PutUint64(code[s.Offset:], uint64(c.funcs[s.Index]))
		}
	})
	if err != nil {
		return 0, unable(err)
	}
	tables := &image.Image{Symbols: slices.Clone(im.Symbols), Frames: slices.Clone(im.Frames), Lines: slices.Clone(im.Lines)}
	c.adding.Lock()
	defer c.adding.Unlock()
	c.texts.Store(new(append(slices.Clip(*c.texts.Load()), text{placed, tables, uintptr(len(im.Text))})))
	return placed.Address(), nil
}

func (c *code) Module() *rewrite.Module { return c.module }

// loop is a way into a resumable function.
type loop struct {
	fn    uint32
	entry uintptr
	site  int
}

// CompileLoop compiles the function once for all its loops.
func (c *code) CompileLoop(ctx context.Context, fn uint32, site int) (backend.Loop, error) {
	resume, _ := c.resumes.LoadOrStore(fn, sync.OnceValues(func() (uintptr, error) {
		im, err := c.resumable(ctx, fn)
		if err != nil {
			return 0, err
		}
		start, err := c.load(im)
		return start + uintptr(im.Symbols[slices.IndexFunc(im.Symbols, func(s image.Symbol) bool { return s.Is(abi.Resume) })].Offset), err
	}))
	entry, err := resume.(func() (uintptr, error))()
	if err != nil {
		return nil, err
	}
	return &loop{fn, entry, site}, nil
}

func (c *code) Close() error {
	for _, t := range *c.texts.Swap(new([]text)) {
		t.Free()
	}
	return nil
}
