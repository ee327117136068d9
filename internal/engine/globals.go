package engine

import (
	"github.com/emterp/emterp/internal/backend"
	"github.com/emterp/emterp/vm"
)

// globals keeps the guest's mutable globals where they are needed: in the store for Go and the VM, or in
// compiled code's own. They are copied only when the other side asks for them.
//
// While inCompiled is set the store's copies are stale, and so is fuel if compiled code counts it.
// Nothing else may read either but through inGo and budget.
type globals struct {
	store *vm.Store
	fuel  int64 // what is left of the current slice; negative once it is spent

	// The rest is zero until compiled code is first called.
	inCompiled bool
	sharesFuel bool
	shared     []sharedGlobal
	// These are the rewritten module's own. guards is nil if no function is guarded.
	ticks, unwinding, guards backend.Global
	// thrown is the lowered module's, if that is among the shared.
	thrown backend.Global
}

type sharedGlobal struct {
	backend.Global
	slot uint32
}

// connect gives a new compiled instance the globals.
func (g *globals) connect(compiled backend.Instance, b *build) {
	m := b.module
	for _, slot := range m.Shared {
		g.shared = append(g.shared, sharedGlobal{compiled.Global(slot), slot})
		if m.Source.Lowering != nil && slot == m.Thrown {
			g.thrown = compiled.Global(slot)
		}
	}
	for _, slot := range m.Preset {
		compiled.Global(slot).Set(g.store.Globals[slot])
	}
	g.ticks, g.unwinding, g.sharesFuel = compiled.Global(m.Ticks), compiled.Global(m.Unwinding), b.Metering.CountsFuel()
	if b.hasGuards {
		g.guards = compiled.Global(m.Guards)
	}
}

// disconnect takes the globals back for good.
func (g *globals) disconnect() { *g = globals{store: g.inGo(), fuel: *g.budget()} }

// inGo returns the store with current globals. They stay there until toCompiled.
func (g *globals) inGo() *vm.Store {
	if g.inCompiled {
		g.fetch()
	}
	return g.store
}

// budget returns the place of the current slice's fuel, which is valid until toCompiled.
func (g *globals) budget() *int64 {
	if g.inCompiled {
		g.fetch()
	}
	return &g.fuel
}

func (g *globals) fetch() {
	g.inCompiled = false
	for _, shared := range g.shared {
		g.store.Globals[shared.slot] = shared.Get()
	}
	if g.sharesFuel {
		g.fuel = int64(g.ticks.Get())
	}
}

// toCompiled must come before compiled code runs.
func (g *globals) toCompiled() {
	if !g.inCompiled {
		g.send()
	}
}

func (g *globals) send() {
	g.inCompiled = true
	for _, shared := range g.shared {
		shared.Set(g.store.Globals[shared.slot])
	}
	if g.sharesFuel {
		g.ticks.Set(uint64(g.fuel))
	}
}

// guardCount counts the unlisted frames on the running stack that lie beneath a possible stop.
func (g *globals) guardCount() uint32 {
	if g.guards == nil {
		return 0
	}
	return uint32(g.guards.Get())
}

func (g *globals) setGuardCount(count uint32) {
	if g.guards != nil {
		g.guards.Set(uint64(count))
	}
}
