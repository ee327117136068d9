package engine

import (
	"unsafe"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/rewrite"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

// services is an Instance as compiled code sees it.
type services Instance

func (in *services) Memory() []byte { return in.store.Memory }

func (in *services) GuardedMemory() unsafe.Pointer { return in.memory.GuardedStart() }

func (in *services) Table(index uint32) []uint32 { return in.store.Tables[index] }

// Import is callImport with the usual case spelled out, so that it costs little more than the back end's own call.
func (in *services) Import(fn uint32, values []uint64) bool {
	sc := &in.scheduler
	s := sc.running
	if in.Program.intrinsics[fn] != notIntrinsic {
		return in.crossings.returnToCompiled(s, sc.callImport(s, fn, values))
	}
	b := &in.Bindings[fn]
	s.pending.wait = host.Wait{}
	status := b.Call(b.Service, sc.prepareCall(s, values))
	if status == host.Done && in.globals.inCompiled && !in.meter.pause.Load() && in.meter.ctx.Err() == nil {
		return true
	}
	return in.crossings.returnToCompiled(s, sc.afterFirstAttempt(s, fn, values, status))
}

func (in *services) Serve(index uint32, values []uint64) bool {
	c, s := &in.crossings, in.scheduler.running
	service := &c.build.module.Services[index]
	params := values[:service.ParamSlots]
	switch service.Kind {
	case rewrite.Stub:
		return c.returnToCompiled(s, c.callBytecode(s, uint32(params[len(params)-1]), values))
	case rewrite.Poll, rewrite.PollHot:
		return c.returnToCompiled(s, c.poll(s, uint32(params[0]), service.Kind == rewrite.PollHot))
	case rewrite.Spill:
		c.spill.add(params)
	case rewrite.SpillLast:
		id := params[len(params)-1]
		fn, site := uint32(id>>32), uint32(id)
		c.spill.add(params[:len(params)-1])
		c.spill.endFrame(vm.Place{Func: fn}, &c.build.module.Sites(fn)[site])
	case rewrite.Instruction:
		return c.returnToCompiled(s, c.instruction(service.Op, values[:max(len(params), len(service.Type.Results))]))
	}
	return true
}

// returnToCompiled ends a service. Compiled code goes on or unwinds, or else it reports false and is abandoned.
func (c *crossings) returnToCompiled(s *stack, result step) bool {
	if result.kind != proceeds {
		s.topLevel().exit = result
		if result.kind == failed || result.kind == jumped && c.globals.guardCount() > 0 {
			return false
		}
		c.globals.unwinding.Set(1)
	}
	c.globals.toCompiled()
	return true
}

// poll is the end of a slice in compiled function fn.
func (c *crossings) poll(s *stack, fn uint32, atSite bool) step {
	c.compiled.Polled()
	if c.build.Metering.CountsFuel() {
		c.meter.nextSlice(fn)
	} else {
		c.cpu.Lap()
		c.globals.ticks.Set(plan.TicksPerPoll)
	}
	givesWay := c.promotionDue(s)
	if atSite {
		result := c.atSafepoint(fn, true)
		if result.kind == proceeds && givesWay {
			result.kind = waits
		}
		return result
	}
	if err := c.meter.fatalCancellation(); err != nil {
		return failure(err)
	}
	return step{}
}

// instruction runs what compiled code leaves to the store.
func (c *crossings) instruction(op wasm.Opcode, values []uint64) step {
	var v [5]uint32
	for i, value := range values {
		v[i] = uint32(value)
	}
	if op.IsBulk() {
		*c.globals.budget() -= vm.BulkFuel(v[2])
	}
	var err error
	switch s := c.store; op {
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
		return c.trap(err)
	}
	values[0] = uint64(v[0])
	c.meter.expireIfStopWanted()
	return step{}
}
