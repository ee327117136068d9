package wazero

import (
	"context"
	"math"
	"slices"

	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/rewrite"
	"github.com/emterp/emterp/internal/wasm"
)

func (c *code) provideServices(ctx context.Context) error {
	builder := c.runtime.NewHostModuleBuilder(rewrite.HostModule)
	for i, s := range c.module.Services {
		builder.NewFunctionBuilder().WithGoFunction(service(uint32(i), s), valueTypes(s.Type.Params), valueTypes(s.Type.Results)).
			Export(rewrite.ServiceName(i))
	}
	if p := c.module.Plan; p.Metering == plan.Profiled || slices.Contains(p.MayPark, true) {
		ctx = experimental.WithFunctionListenerFactory(ctx, experimental.FunctionListenerFactoryFunc(c.listenerFor))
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

// service returns the Go function behind a service. A panic is wazero's only way to abandon frames.
//
// It clears the upper half of i32 results. On amd64 wazero takes all 64 bits of one, checks the lower
// half against the memory's size, and uses the whole as an address.
func service(index uint32, s rewrite.Service) api.GoFunction {
	var narrow []int
	for i, t := range s.Type.Results {
		if t == wasm.I32 {
			narrow = append(narrow, wasm.Slots(s.Type.Results[:i]))
		}
	}
	if s.Kind == rewrite.Import && len(s.Type.Results) <= 1 {
		return &simpleImport{index, narrow != nil}
	}
	return api.GoFunc(func(ctx context.Context, values []uint64) {
		in, goesOn := ctx.(*instance), true
		switch s.Kind {
		case rewrite.Import:
			goesOn = in.host.Import(index, values)
		case rewrite.Fill:
			in.filling = in.filling[copy(values[:s.Type.Results[0].Slots()], in.filling):]
		default:
			goesOn = in.host.Serve(index, values)
		}
		if !goesOn {
			panic(backend.ErrAbandoned)
		}
		for _, slot := range narrow {
			values[slot] &= math.MaxUint32
		}
	})
}

// simpleImport is the usual service spelled out, so that it costs little more than wazero's own call.
type simpleImport struct {
	fn     uint32
	narrow bool
}

func (s *simpleImport) Call(ctx context.Context, values []uint64) {
	if !ctx.(*instance).host.Import(s.fn, values) {
		panic(backend.ErrAbandoned)
	}
	if s.narrow {
		values[0] &= math.MaxUint32
	}
}
