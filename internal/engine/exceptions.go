package engine

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/ianlancetaylor/demangle"

	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

// ErrUncaught is the cause of the trap that ends a call when an exception leaves it.
var ErrUncaught = errors.New("uncaught exception")

// thrown returns the lowered module's global of that name, or zero.
func (g *guest) thrown() int32 {
	l := g.Program.Module.Lowering
	switch {
	case l == nil:
		return 0
	case g.globals.inCompiled && g.globals.thrown != nil:
		return int32(g.globals.thrown.Get())
	}
	return int32(g.store.Global(l.Thrown)[0])
}

// hasUncaughtHook reports whether the guest itself deals with the exception that has left its call.
func (g *guest) hasUncaughtHook() bool {
	return g.Program.Module.Lowering.HasUncaught && g.thrown() == 1
}

// leftByException ends a stack whose function has returned with an exception under way.
func (sc *scheduler) leftByException(s *stack) step {
	l := sc.Program.Module.Lowering
	if sc.hasUncaughtHook() {
		s.pending.wait = host.Wait{}
		sc.setPending(s, l.Uncaught, nil)
		return step{kind: waits}
	}
	cause := errStaleJump
	if sc.thrown() != wasm.LongJump {
		cause = fmt.Errorf("%w with tag %d", ErrUncaught, uint32(sc.thrown())-1)
	}
	return failure(sc.trapAtSites(cause, uint32(sc.globals.inGo().Global(l.Site)[0])))
}

// trapAtSites makes a trap whose frames have returned, from their sites.
func (sc *scheduler) trapAtSites(cause error, sites ...uint32) *Trap {
	t, m := &Trap{Err: cause}, sc.Program.Module
	if m.Lowering == nil {
		return t
	}
	for _, site := range sites {
		offset := m.Lowering.FromSites.Move(uint64(site))
		if fn, found := m.FuncAt(offset); found && site != 0 {
			addFrame(t, TrapFrame{fn, uint32(offset), sc.crossings.settledPlan().Modes[fn]})
		}
	}
	t.complete = len(t.Frames) > 0
	return t
}

// reportUncaught is the end of C++'s std::terminate. It has the exception's type, its message, and the sites that it has passed.
func (sc *scheduler) reportUncaught(typeName, what, trail, count uint32) step {
	memory := sc.store.Memory
	count = min(count, backend.MaxFrames+1)
	if uint64(trail)+4*uint64(count) > uint64(len(memory)) {
		return sc.trap(vm.ErrOutOfBounds)
	}
	sites := make([]uint32, count)
	for i := range sites {
		sites[i] = binary.LittleEndian.Uint32(memory[int(trail)+4*i:])
	}
	cause := fmt.Errorf("%w of type %s", ErrUncaught, demangledType(guestText(memory, typeName)))
	if what != 0 {
		cause = fmt.Errorf("%w: %s", cause, guestText(memory, what))
	}
	return failure(sc.trapAtSites(cause, sites...))
}

// demangledType spells out what C++'s type_info::name returns. Any other text stays as it is.
func demangledType(name string) string {
	const maxLengthLog2 = 12
	text, err := demangle.ToString("_ZTS"+name, demangle.LLVMStyle, demangle.MaxLength(maxLengthLog2))
	if err != nil {
		return name
	}
	return strings.TrimPrefix(text, "typeinfo name for ")
}

// guestText reads the start of a C string, without the characters that would act on a terminal.
func guestText(memory []byte, address uint32) string {
	const limit = 4 << 10
	text := memory[min(int(address), len(memory)):]
	text, _, _ = bytes.Cut(text[:min(limit, len(text))], []byte{0})
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, string(text))
}

// takeRegisters clears the globals in which a lowered module keeps an exception or a tail call that is under way.
func (g *guest) takeRegisters() (values []vm.Value) {
	m := g.Program.Module
	if m.Lowering == nil {
		return nil
	}
	for _, global := range m.Lowering.Registers {
		slots := g.globals.inGo().Global(global)
		values = append(values, vm.Typed([]wasm.ValType{m.Globals[global].Type}, slots)...)
		clear(slots)
	}
	return values
}

// putRegisters undoes takeRegisters.
func (g *guest) putRegisters(values []vm.Value) {
	for i, v := range values {
		copy(g.globals.inGo().Global(g.Program.Module.Lowering.Registers[i]), []uint64{v.Lo, v.Hi})
	}
}

func (p *Program) registerTypes() (types []wasm.ValType) {
	if l := p.Module.Lowering; l != nil {
		for _, global := range l.Registers {
			types = append(types, p.Module.Globals[global].Type)
		}
	}
	return types
}
