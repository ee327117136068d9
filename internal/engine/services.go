package engine

import (
	"context"
	"slices"

	"github.com/tetratelabs/wazero/api"

	"github.com/emterp/emterp/internal/native"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

func instanceOf(ctx context.Context) *Instance { return (*Instance)(ctx.(*callContext)) }

// service returns the Go function behind the service with this index.
func (p *Program) service(index uint32, s native.Service) api.GoFunction {
	if results := s.Type.Results; s.Kind == native.Import && p.intrinsics[index] == notIntrinsic && len(results) <= 1 {
		return &importService{index, slices.Contains(results, wasm.I32)}
	}
	return withCleanResults(rawService(index, s), s.Type.Results)
}

func rawService(index uint32, s native.Service) api.GoFunc {
	params := wasm.Slots(s.Type.Params)
	switch s.Kind {
	case native.Import:
		return func(ctx context.Context, values []uint64) {
			in := instanceOf(ctx)
			in.returnToCompiled(in.callImport(in.stack, index, values))
		}
	case native.Stub:
		return func(ctx context.Context, values []uint64) {
			in := instanceOf(ctx)
			in.returnToCompiled(in.callBytecode(in.stack, uint32(values[params-1]), values))
		}
	case native.Poll, native.PollHot:
		return func(ctx context.Context, values []uint64) {
			in := instanceOf(ctx)
			in.returnToCompiled(in.poll(uint32(values[0]), s.Kind == native.PollHot))
		}
	case native.Spill:
		return func(ctx context.Context, values []uint64) { instanceOf(ctx).spill.add(values[:params]) }
	case native.SpillLast:
		return func(ctx context.Context, values []uint64) {
			in, id := instanceOf(ctx), values[params-1]
			in.spill.add(values[:params-1])
			in.spill.endFrame(vm.Place{Func: uint32(id >> 32)}, &in.build.generated.Sites(uint32(id >> 32))[uint32(id)])
		}
	case native.Fill:
		return func(ctx context.Context, values []uint64) {
			spill := &instanceOf(ctx).spill
			spill.filling = spill.filling[copy(values[:s.Type.Results[0].Slots()], spill.filling):]
		}
	}
	return func(ctx context.Context, values []uint64) {
		in := instanceOf(ctx)
		in.returnToCompiled(in.instruction(s.Op, values[:max(params, len(s.Type.Results))]))
	}
}

// returnToCompiled ends a service: compiled code goes on, unwinds, or is abandoned.
func (in *Instance) returnToCompiled(result step) {
	if result != proceeds {
		in.transfer = result
		if result == failed || result == jumped && in.guards() > 0 {
			panic(errAbandon)
		}
		in.compiled.unwinding.Set(1)
	}
	in.globalsToNative()
}

// instruction runs what compiled code leaves to the store.
func (in *Instance) instruction(op wasm.Opcode, values []uint64) step {
	var v [5]uint32
	for i, value := range values {
		v[i] = uint32(value)
	}
	if op.IsBulk() {
		in.globalsToGo()
		in.meter.budget -= vm.BulkFuel(v[2])
	}
	var err error
	switch s := in.store; op {
	case wasm.OpMemoryGrow:
		v[0] = s.GrowMemory(v[0])
	case wasm.OpMemoryCopy:
		err = s.CopyMemory(v[0], v[1], v[2])
	case wasm.OpMemoryFill:
		err = s.FillMemory(v[0], byte(v[1]), v[2])
	case wasm.OpMemoryInit:
		err = s.InitMemory(v[3], v[0], v[1], v[2])
	case wasm.OpDataDrop:
		s.DroppedData[v[0]] = true
	case wasm.OpElemDrop:
		s.DroppedElems[v[0]] = true
	case wasm.OpRefFunc:
		v[0]++
	case wasm.OpTableSize:
		v[0] = uint32(len(s.Tables[v[0]]))
	case wasm.OpTableGet:
		v[0], err = s.TableGet(v[1], v[0])
	case wasm.OpTableSet:
		err = s.FillTable(v[2], v[0], v[1], 1)
	case wasm.OpTableGrow:
		v[0] = s.GrowTable(v[2], v[0], v[1])
	case wasm.OpTableFill:
		err = s.FillTable(v[3], v[0], v[1], v[2])
	case wasm.OpTableCopy:
		err = s.CopyTable(v[3], v[4], v[0], v[1], v[2])
	case wasm.OpTableInit:
		err = s.InitTable(v[3], v[4], v[0], v[1], v[2])
	}
	if err != nil {
		return in.trap(err)
	}
	values[0] = uint64(v[0])
	in.notice()
	return proceeds
}
