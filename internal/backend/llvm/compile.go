//go:build linux && (amd64 || arm64)

package llvm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/backend/llvm/compiler"
	"github.com/emterp/emterp/internal/backend/llvm/image"
	"github.com/emterp/emterp/internal/backend/llvm/machine"
	"github.com/emterp/emterp/internal/backend/llvm/translate"
	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/rewrite"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/wasm/memo"
)

// Supported says why this process cannot run the back end's code, if it cannot.
func Supported() error {
	if hostTarget().CPU == "" {
		return errors.New("it needs a processor with SSE 4.2")
	}
	return machine.Supported()
}

// Installed reports whether there seems to be a compiler. It runs none.
func Installed() bool { return compiler.Installed() }

// Compile implements [backend.Backend].
func (b Backend) Compile(ctx context.Context, p *plan.Plan) (backend.Code, error) {
	if err := machine.Prepare(); err != nil {
		return nil, unable(err)
	}
	if code, err := b.Load(p); !errors.Is(err, backend.ErrNotCached) {
		return code, err
	}
	m := rewritten(p)
	im, err := b.build(ctx, m, mainChunks(m))
	if err != nil {
		return nil, err
	}
	b.store(p, "main", im)
	return b.newCode(m, im)
}

// Load implements [backend.Backend]. It needs no compiler.
func (b Backend) Load(p *plan.Plan) (backend.Code, error) {
	if err := Supported(); err != nil {
		return nil, unable(err)
	}
	im := b.stored(p, "main")
	if im == nil {
		return nil, backend.ErrNotCached
	}
	return b.newCode(rewritten(p), im)
}

func (b Backend) newCode(m *rewrite.Module, im *image.Image) (backend.Code, error) {
	return newCode(m, im, func(ctx context.Context, fn uint32) (*image.Image, error) {
		part := fmt.Sprint("resumable ", fn)
		if im := b.stored(m.Plan, part); im != nil {
			return im, nil
		}
		im, err := b.build(ctx, m, chunksOf(m, []uint32{fn}, sourceSize(m), translate.Resumables))
		if err == nil {
			b.store(m.Plan, part, im)
		}
		return im, err
	})
}

// compileWhole compiles a module with every way back into its loops.
func (b Backend) compileWhole(ctx context.Context, p *plan.Plan) (*image.Image, error) {
	if err := Supported(); err != nil {
		return nil, unable(err)
	}
	m := rewritten(p)
	var resumable []uint32
	for fn := range uint32(len(p.Modes)) {
		if p.CanResume(fn) {
			resumable = append(resumable, fn)
		}
	}
	return b.build(ctx, m, append(mainChunks(m), chunksOf(m, resumable, sourceSize(m), translate.Resumables)...))
}

func loadWhole(p *plan.Plan, im *image.Image) (backend.Code, error) {
	return newCode(rewritten(p), im, func(context.Context, uint32) (*image.Image, error) {
		return nil, errors.New("the precompiled code has no way into this loop")
	})
}

func (b Backend) imageKey(p *plan.Plan, part string) (cache.Key, bool) {
	return memo.Key(p.Graph.Module, "llvm image", hostTarget().CPU, b.chosen(), p.Key(), part)
}

func (b Backend) chosen() string { return cmp.Or(b.Compiler, os.Getenv(compiler.Variable)) }

func (b Backend) stored(p *plan.Plan, part string) *image.Image {
	key, usable := b.imageKey(p, part)
	if !usable {
		return nil
	}
	data, _ := b.Cache.Get(key)
	im, _ := image.Read(data) // nothing is no image either
	return im
}

func (b Backend) store(p *plan.Plan, part string, im *image.Image) {
	if key, usable := b.imageKey(p, part); usable {
		b.Cache.Put(key, im.Append(nil))
	}
}

// chunk is what one run of the compiler takes.
type chunk struct {
	size      int // of its wasm
	translate func() ([]byte, error)
}

// chunkSize keeps the compiler's start a small part of its run, and what an exit loses small too.
const chunkSize = 24 << 10

func sourceSize(m *rewrite.Module) func(fn uint32) int {
	return func(fn uint32) int { return len(m.Source.Funcs[fn].Code) }
}

func mainChunks(m *rewrite.Module) []chunk {
	var indices []uint32
	for index := len(m.Services); index < len(m.Outline.Funcs); index++ {
		indices = append(indices, uint32(index))
	}
	size := func(index uint32) int {
		if fn, isFrame := m.SourceOf(index); isFrame {
			return len(m.Source.Funcs[fn].Code)
		}
		return 0
	}
	support := chunk{translate: func() ([]byte, error) { return translate.Support(m, hostTarget()), nil }}
	return append(chunksOf(m, indices, size, translate.Functions), support)
}

func chunksOf(m *rewrite.Module, items []uint32, size func(uint32) int,
	write func(*rewrite.Module, translate.Target, []uint32) ([]byte, error),
) (chunks []chunk) {
	const perFunction = 32 // what even an empty one costs, in bytes of wasm
	for len(items) > 0 {
		count, total := 0, 0
		for ; count < len(items) && (count == 0 || total+size(items[count]) < chunkSize); count++ {
			total += perFunction + size(items[count])
		}
		part := items[:count]
		chunks = append(chunks, chunk{total, func() ([]byte, error) { return write(m, hostTarget(), part) }})
		items = items[count:]
	}
	return chunks
}

// build compiles chunks in parallel, or takes them from the cache, and links them.
func (b Backend) build(ctx context.Context, m *rewrite.Module, chunks []chunk) (*image.Image, error) {
	tool, err := compiler.Find(ctx, b.chosen())
	if err != nil {
		return nil, unable(err)
	}
	objects, order := make([][]byte, len(chunks)), make([]int, len(chunks))
	for i := range order {
		order[i] = i
	}
	// The largest go first, so that none is left to run alone at the end.
	slices.SortStableFunc(order, func(i, j int) int { return chunks[j].size - chunks[i].size })
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(backend.Workers(ctx))
	for _, i := range order {
		group.Go(func() (err error) {
			objects[i], err = b.compileChunk(groupCtx, tool, m, chunks[i])
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return image.Link(objects)
}

func (b Backend) compileChunk(ctx context.Context, tool *compiler.Compiler, m *rewrite.Module, c chunk) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	text, err := c.translate()
	if err != nil {
		return nil, err
	}
	target := hostTarget()
	job := &compiler.Job{IR: text, Triple: target.Triple(), Options: target.Options(m), Background: backend.IsBackground(ctx)}
	key := cache.KeyOf([]byte("llvm object"), []byte(tool.Stamp), []byte(strings.Join(job.Options, " ")), text)
	if object, found := b.Cache.Get(key); found {
		return object, nil
	}
	// Nobody has asked for a compile in the background, so one that has passed a limit is not tried in every run.
	refusal := cache.KeyOf([]byte("llvm refusal"), key[:])
	if why, found := b.Cache.Get(refusal); found && job.Background {
		return nil, errors.New(string(why))
	}
	object, err := tool.Compile(ctx, job)
	switch {
	case err == nil:
		b.Cache.Put(key, object)
	case errors.Is(err, compiler.ErrLimit):
		b.Cache.Put(refusal, []byte(err.Error()))
	}
	return object, err
}
