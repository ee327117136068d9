package engine

import (
	"github.com/emterp/emterp/internal/rewrite/unwind"
	"github.com/emterp/emterp/vm"
)

// spill collects unwinding frames, innermost first, until the VM's stack can take them.
type spill struct {
	frames []spilled
	values []uint64
}

// spilled is a frame whose values end at end. They are the whole frame, or those of its site.
type spilled struct {
	place vm.Place
	site  *unwind.Site
	end   int
}

func (sp *spill) add(values []uint64) { sp.values = append(sp.values, values...) }

func (sp *spill) endFrame(place vm.Place, site *unwind.Site) {
	sp.frames = append(sp.frames, spilled{place, site, len(sp.values)})
}

// cut takes the frames above the barrier at a depth, since compiled frames must go in beneath them.
func (sp *spill) cut(m *vm.Machine, barrier int) {
	for depth := m.Depth(); depth > barrier; depth-- {
		sp.add(m.Live(depth))
		sp.endFrame(m.Place(depth), nil)
	}
}

const keptSpill = 1 << 10

func (sp *spill) reset() {
	sp.frames, sp.values = sp.frames[:0], sp.values[:0]
	if cap(sp.values)+cap(sp.frames) > keptSpill {
		sp.frames, sp.values = nil, nil
	}
}

// restoreUnwound puts the unwound frames on the VM's stack.
func (c *crossings) restoreUnwound(s *stack) step {
	sp := &c.spill
	defer sp.reset()
	for i := len(sp.frames) - 1; i >= 0; i-- {
		f, start := sp.frames[i], 0
		if i > 0 {
			start = sp.frames[i-1].end
		}
		if err := c.pushSpilled(s.machine, f, sp.values[start:f.end]); err != nil {
			return c.trap(err)
		}
	}
	return step{}
}

func (c *crossings) pushSpilled(m *vm.Machine, f spilled, values []uint64) error {
	if f.site != nil {
		point, err := c.image.Point(f.place.Func, f.site.Offset, f.site.Calling)
		if err != nil {
			return err
		}
		f.place.PC = point.PC
		c.Stats.UnwoundFrames++
	}
	slots, err := m.Adopt(f.place)
	if err != nil || f.site == nil {
		copy(slots, values)
		return err
	}
	clear(slots)
	for _, v := range f.site.Values {
		values = values[copy(slots[v.Slot:][:v.Type.Slots()], values):]
	}
	return nil
}
