package proc

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
	"github.com/emterp/emterp/vm"
	"github.com/emterp/emterp/whitelist"
)

type engineProcess struct {
	*engine.Instance
	compiled, interpreted *engine.Program

	// mixed is compiled with the functions that have stops as bytecode. The guest may still be on one of those retired.
	mixed   *engine.Program
	retired []*engine.Program
	stops   map[uint32][]uint32
	images  map[*vm.Image]*vm.Image // with the stops, by the image without
	// since is the fuel that had been used at the last call of UseCompiledCode.
	since int64
}

// Attach returns an instance as a Process. compiled has the program's own list, and interpreted is
// the same module with every function as bytecode. The instance is of either.
func Attach(in *engine.Instance, compiled, interpreted *engine.Program) Process {
	return &engineProcess{Instance: in, compiled: compiled, interpreted: interpreted, mixed: compiled}
}

func (p *engineProcess) Module() *wasm.Module { return p.compiled.Module }

func (p *engineProcess) Graph() *callgraph.Graph { return p.compiled.Graph }

func (p *engineProcess) StackPointer() (uint32, bool) { return p.compiled.StackPointer() }

func (p *engineProcess) Mode(fn uint32) whitelist.Mode {
	return p.compiled.Plan(engine.Config{}).Modes[fn]
}

func (p *engineProcess) UseBytecode(image *vm.Image) error { return p.Switch(p.interpreted, image) }

func (p *engineProcess) UseCompiledCode(stops map[uint32][]uint32) (bool, error) {
	if p.images == nil || !maps.EqualFunc(stops, p.stops, slices.Equal) {
		p.moveStops(stops)
	}
	// The VM takes about a nanosecond for a unit of fuel.
	work := time.Duration(max(p.FuelUsed()-p.since, 0))
	p.since = p.FuelUsed()
	ready, err := p.SwitchIfCompiled(p.mixed, work, p.withStops)
	if err != nil {
		return false, err
	}
	return ready, p.closeRetired(p.Program)
}

func (p *engineProcess) moveStops(stops map[uint32][]uint32) {
	if !maps.EqualFunc(stops, p.stops, func(_, _ []uint32) bool { return true }) {
		p.retire()
		p.mixed = p.compiled.Interpreting(func(fn uint32) bool { return stops[fn] != nil })
	}
	p.stops, p.images = stops, map[*vm.Image]*vm.Image{}
}

func (p *engineProcess) withStops(plain *vm.Image) *vm.Image {
	if len(p.stops) == 0 {
		return plain
	}
	if p.images[plain] == nil {
		lowerings := map[uint32]bytecode.Options{}
		for fn, offsets := range p.stops {
			lowerings[fn] = bytecode.Options{Stops: func(offset uint32) bool { return slices.Contains(offsets, offset) }}
		}
		p.images[plain] = plain.With(lowerings)
	}
	return p.images[plain]
}

func (p *engineProcess) retire() {
	if p.mixed != p.compiled {
		p.retired, p.mixed = append(p.retired, p.mixed), p.compiled
	}
}

func (p *engineProcess) closeRetired(inUse *engine.Program) (err error) {
	p.retired = slices.DeleteFunc(p.retired, func(old *engine.Program) bool {
		if old != inUse {
			err = errors.Join(err, old.Close())
		}
		return old != inUse
	})
	return err
}

func (p *engineProcess) Release() error {
	p.retire()
	return p.closeRetired(nil)
}

func (p *engineProcess) InterceptImports(handle func(fn uint32, live Import, c *host.Call) host.Status) {
	for fn, bound := range p.Bindings {
		live := func(c *host.Call) host.Status { return bound.Call(bound.Service, c) }
		p.Bindings[fn].Call = func(_ host.Service, c *host.Call) host.Status { return handle(uint32(fn), live, c) }
	}
}
