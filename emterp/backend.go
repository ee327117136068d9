package emterp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/emterp/emterp/internal/backend/llvm"
	"github.com/emterp/emterp/internal/backend/wazero"
	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/wasm"
)

// Backend says what compiles the functions that are not bytecode.
type Backend string

// The choices of back end. LLVM and Auto run a compiler, and install a signal handler that stays.
const (
	// Wazero needs nothing installed, and is the default. A large program starts on the VM while it compiles.
	Wazero Backend = "wazero"
	// LLVM makes code about twice as fast, with the llc or clang on the machine. Instances wait for it.
	LLVM Backend = "llvm"
	// Auto starts as Wazero does. Where LLVM can run, it uses that code from the cache, or compiles it in
	// the background once guests have run long enough, and moves them to it.
	Auto Backend = "auto"
)

func (o *CompileOptions) cache() cache.Folder { return cache.Folder(o.CacheDir) }

func (o *CompileOptions) strategy(m *wasm.Module) (engine.Strategy, error) {
	s := engine.Strategy{Backend: wazero.Backend{Cache: o.cache()}, Cache: o.cache()}
	if log := o.Log; log != nil {
		s.OnFailure = func(err error) { fmt.Fprintln(log, "emterp: warning: the program goes on more slowly:", err) }
	}
	switch optimiser := (llvm.Backend{Cache: o.cache()}); {
	case o.Backend != "" && o.Backend != Wazero && o.Backend != LLVM && o.Backend != Auto:
		return s, fmt.Errorf("there is no back end %q: choose auto, wazero or llvm", o.Backend)
	case o.Precompiled != "" && o.Backend == Wazero:
		return s, errors.New("precompiled code is LLVM's, so it cannot go with the wazero back end")
	case o.Precompiled != "":
		precompiled, err := openPrecompiled(o.Precompiled, m)
		s.Backend, s.Waits = precompiled, true
		return s, err
	case o.Backend == LLVM:
		s.Backend, s.Waits = optimiser, true
	case o.Backend == Auto && llvm.Supported() == nil && llvm.Installed():
		s.Faster = optimiser
	}
	return s, nil
}

func openPrecompiled(path string, m *wasm.Module) (*llvm.Precompiled, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	precompiled, err := llvm.OpenPrecompiled(file, m)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return precompiled, nil
}

// Prepare compiles the program now, so that instances with a Config like this one run at full speed from
// their first instruction. Only Config's NoInterrupt, Saveable, Fuel, Trace and Profile matter.
func (p *Program) Prepare(ctx context.Context, config Config) (err error) {
	if err := p.acquire(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.release()) }()
	for _, way := range config.waysOfRunning(p) {
		if err := p.engine.Compile(ctx, way); err != nil {
			return err
		}
	}
	return nil
}

// Precompile writes machine code that CompileOptions.Precompiled can load on a machine without LLVM. It
// serves instances with Configs like the given ones, as in [Program.Prepare], or else with the zero Config.
func (p *Program) Precompile(ctx context.Context, w io.Writer, configs ...Config) error {
	if len(configs) == 0 {
		configs = []Config{{}}
	}
	optimiser := llvm.Backend{Cache: p.cache}
	var plans []*plan.Plan
	for _, config := range configs {
		for _, way := range config.waysOfRunning(p) {
			planned := p.engine.PlanOn(optimiser, way)
			if !slices.ContainsFunc(plans, func(other *plan.Plan) bool { return other.Key() == planned.Key() }) {
				plans = append(plans, planned)
			}
		}
	}
	return optimiser.Precompile(ctx, w, plans)
}
