package proc

import (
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
}

// Attach returns an instance as a Process. compiled has the program's own list, and interpreted is
// the same module with every function as bytecode. The instance is of either.
func Attach(in *engine.Instance, compiled, interpreted *engine.Program) Process {
	return &engineProcess{in, compiled, interpreted}
}

func (p *engineProcess) Module() *wasm.Module { return p.compiled.Module }

func (p *engineProcess) Graph() *callgraph.Graph { return p.compiled.Graph }

func (p *engineProcess) StackPointer() (uint32, bool) { return p.compiled.StackPointer() }

func (p *engineProcess) Mode(fn uint32) whitelist.Mode {
	return p.compiled.Plan(engine.Config{}).Modes[fn]
}

func (p *engineProcess) UseBytecode(image *vm.Image) error { return p.Switch(p.interpreted, image) }

func (p *engineProcess) UseCompiledCode() error { return p.Switch(p.compiled, nil) }

func (p *engineProcess) InterceptImports(handle func(fn uint32, live Import, c *host.Call) host.Status) {
	for fn, bound := range p.Bindings {
		live := func(c *host.Call) host.Status { return bound.Call(bound.Service, c) }
		p.Bindings[fn].Call = func(_ host.Service, c *host.Call) host.Status { return handle(uint32(fn), live, c) }
	}
}
