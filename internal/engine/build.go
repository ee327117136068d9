package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/cache"
	"github.com/emterp/emterp/internal/native"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
	"github.com/emterp/emterp/whitelist"
)

// build is a program's native part, compiled for one way of running.
type build struct {
	*native.Plan
	image      *vm.Image
	hasHot     bool
	hasGuards  bool
	generated  *native.Module
	runtime    wazero.Runtime // nil if every function is bytecode
	cacheDir   string         // empty if machine code is not kept
	main       compiledCode
	loops      sync.Map // loopKey to *loop
	background sync.WaitGroup
	// compilers has a place for each loop's copy that may be compiled at once, and copyRoom is the size
	// that further copies may have together.
	compilers chan struct{}
	copyRoom  atomic.Int64
}

type compiledCode struct {
	*native.Code
	compiled wazero.CompiledModule
}

// cachedSize is the size from which a module's machine code is worth keeping on disk.
const cachedSize = 16 << 10

func newBuild(p *Program, key buildKey) (*build, error) {
	options := native.Options{Modes: slices.Clone(p.Modes), Suspends: p.Suspends, Metering: key.metering}
	for _, kind := range p.intrinsics {
		options.Jumps = append(options.Jumps, kind == setjmp || kind == longjmp)
	}
	if key.listAll { // the guest must be able to stop in an import that otherwise waits in place
		options.Suspends = slices.Clone(p.Suspends)
		for fn, kind := range p.intrinsics {
			options.Suspends[fn] = p.Suspends[fn] || kind == notIntrinsic
		}
	}
	defined := options.Modes[len(p.intrinsics):]
	for i, mode := range defined {
		if key.listAll && mode == whitelist.Native {
			defined[i] = whitelist.Hot
		}
	}
	b := &build{Plan: native.NewPlan(p.Graph, options, p.memo), image: p.image, hasHot: slices.Contains(defined, whitelist.Hot)}
	if !b.hasHot && !slices.Contains(defined, whitelist.Native) {
		return b, nil
	}
	b.hasGuards = slices.Contains(b.Guarded[:len(p.Modes)], true)
	b.generated, b.main.Code = native.Generate(b.Plan, p.callsSetjmp)
	b.compilers = make(chan struct{}, copiesAtOnce)
	b.copyRoom.Store(baseCopyRoom + copiesPerByte*int64(len(b.main.Wasm)))
	lowerings := map[uint32]bytecode.Options{}
	for fn, interpreted := range b.generated.Interpreted {
		if interpreted && options.Modes[fn] == whitelist.Hot {
			lowerings[uint32(fn)] = bytecode.Options{}
		}
	}
	if len(lowerings) > 0 {
		b.image = b.image.With(lowerings)
		for fn, reaches := range p.Graph.Reaching(func(fn uint32) bool { return b.generated.Interpreted[fn] }, nil) {
			b.MayReenter[fn] = b.MayReenter[fn] || reaches
		}
	}
	err := b.start(p, len(b.main.Wasm) >= cachedSize)
	if err != nil && b.cacheDir != "" {
		// The cache may be unreadable.
		_ = os.RemoveAll(b.cacheDir)
		b.cacheDir = ""
		err = b.start(p, false)
	}
	if err != nil {
		return nil, fmt.Errorf("compiling the native functions: %w", err)
	}
	return b, nil
}

func (b *build) start(p *Program, cached bool) (err error) {
	ctx := context.Background()
	config := wazero.NewRuntimeConfig().WithMemoryLimitPages(MaxPages)
	if cached {
		// wazero's checksum covers the code, but not where its functions begin.
		if dir, err := cache.SealedDir("machine-code", b.main.Wasm); err == nil {
			if disk, err := wazero.NewCompilationCacheWithDir(dir); err == nil {
				config, b.cacheDir = config.WithCompilationCache(disk), dir
			}
		}
	}
	b.runtime = wazero.NewRuntimeWithConfig(ctx, config)
	provided := make(chan error)
	go func() { provided <- b.provideServices(ctx, p) }()
	b.main.compiled, err = b.compile(b.main.Code)
	if err = errors.Join(err, <-provided); err != nil {
		_ = b.runtime.Close(ctx)
	}
	return err
}

func (b *build) compile(code *native.Code) (compiled wazero.CompiledModule, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("wazero failed: %v", failure)
		}
	}()
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	if compiled, err = b.runtime.CompileModule(ctx, code.Wasm); b.cacheDir == "" {
		return compiled, err
	}
	if err != nil { // wazero fails if the folder is full or gone, but keeps the code in memory for a second call
		return b.runtime.CompileModule(ctx, code.Wasm)
	}
	cache.Seal(b.cacheDir)
	return compiled, nil
}

func (b *build) provideServices(ctx context.Context, p *Program) error {
	builder := b.runtime.NewHostModuleBuilder(native.HostModule)
	for i, s := range b.generated.Services {
		builder.NewFunctionBuilder().WithGoFunction(p.service(uint32(i), s), valueTypes(s.Type.Params), valueTypes(s.Type.Results)).
			Export(native.Name(native.ServiceName, i))
	}
	if slices.Contains(b.MayPark, true) {
		ctx = experimental.WithFunctionListenerFactory(ctx, experimental.FunctionListenerFactoryFunc(b.listenerFor))
	}
	_, err := builder.Instantiate(ctx)
	return err
}

func valueTypes(types []wasm.ValType) []api.ValueType {
	converted := make([]api.ValueType, len(types))
	for i, t := range types {
		converted[i] = api.ValueType(t)
	}
	return converted
}
