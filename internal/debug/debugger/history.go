package debugger

import (
	"errors"
	"math"
	"slices"

	"github.com/emterp/emterp/internal/debug/memcheck"
	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/internal/state/pages"
)

// tick is a time: odd before an instruction, and even inside the import that the one before has called.
type tick int64

const forever = tick(math.MaxInt64 / 2)

func before(fuel int64) tick { return tick(2*fuel + 1) }

func (t tick) fuel() int64 { return int64(t / 2) }

// now returns the time of a guest that is at a safepoint.
func (d *Debugger) now() tick {
	if d.stop.Reason == Exited && d.end != 0 {
		return d.end
	}
	if _, pending := d.in.Pending(); pending || d.in.Depth() == 0 {
		return before(d.in.FuelUsed()) - 1
	}
	return before(d.in.FuelUsed())
}

// arenas is the guest's memory and the checker's two.
type arenas [3][]byte

type checkpoint struct {
	at      tick
	state   *state.Instance
	checker memcheck.State
	memory  [len(arenas{})]*pages.Image
	// event is the number of the next import in the journal.
	event int
	bytes int64 // apart from the pages
}

// history holds checkpoints, densely around the present and ever more sparsely away from it.
type history struct {
	checkpoints []*checkpoint // oldest first
	// basis is the checkpoint that was last taken or restored, whose pages the next one may share.
	basis      *checkpoint
	pages      pages.Store
	stateBytes int64 // what the checkpoints take apart from the pages
	newest     int64 // the most fuel that the guest has used
}

const (
	maxCheckpoints = 200
	// minInterval is the fuel between checkpoints: about ten milliseconds of the VM.
	minInterval = 24 << 20
	// frameFuel is the work that is worth saving one more frame for.
	frameFuel = 8 << 10

	frameBytes, valueBytes = 96, 24
)

// interval keeps the time spent on checkpoints to a small share, however large the guest.
func (d *Debugger) interval() int64 {
	return max(minInterval, int64(len(d.in.Memory()))/2, frameFuel*int64(d.in.Depth()))
}

func (d *Debugger) withArenas(use func(arenas)) {
	d.checker.Arenas(func(shadow, records []byte) { use(arenas{d.in.Memory(), shadow, records}) })
}

func (h *history) bytes() int64 { return h.stateBytes + h.pages.Bytes() }

// latest returns the index of the last checkpoint at or before t, or -1.
func (h *history) latest(t tick) int {
	i := len(h.checkpoints) - 1
	for i >= 0 && h.checkpoints[i].at > t {
		i--
	}
	return i
}

// checkpointEvery takes a checkpoint unless there is one within this much fuel before now.
func (d *Debugger) checkpointEvery(fuel int64) error {
	if i := d.history.latest(d.now()); i >= 0 && (d.in.FuelUsed()-d.history.checkpoints[i].at.fuel() < fuel || d.stackIsTooDeep()) {
		return nil
	}
	return d.checkpoint()
}

// stackIsTooDeep keeps a runaway recursion from pushing its own beginning out of the history.
func (d *Debugger) stackIsTooDeep() bool {
	return d.stackBytes() > d.options.HistoryBytes/4 && d.journal.bytes < d.options.HistoryBytes/2
}

// stackBytes is about what the frames take in a checkpoint.
func (d *Debugger) stackBytes() (size int64) {
	for depth := d.in.Depth(); depth > 0; depth-- {
		size += frameBytes + valueBytes*int64(len(d.in.FrameAt(depth).Slots))
	}
	return size
}

func (d *Debugger) checkpoint() error {
	saved, err := d.in.State()
	if err != nil {
		return err
	}
	h := &d.history
	c := &checkpoint{at: d.now(), state: saved, checker: d.checker.State, event: d.journal.next}
	d.withArenas(func(all arenas) {
		for i, data := range all {
			var basis *pages.Image
			if h.basis != nil {
				basis = h.basis.memory[i]
			}
			c.memory[i] = h.pages.Capture(data, basis)
		}
	})
	for stack := range saved.Stacks {
		for _, f := range stack.Frames {
			c.bytes += frameBytes + valueBytes*int64(len(f.Locals)+len(f.Operands))
		}
	}
	for _, table := range saved.Tables {
		c.bytes += 4 * int64(len(table))
	}
	h.checkpoints, h.basis = slices.Insert(h.checkpoints, h.latest(c.at)+1, c), c
	h.stateBytes += c.bytes
	d.trimHistory(c)
	return nil
}

func (h *history) drop(i int) {
	c := h.checkpoints[i]
	h.checkpoints = slices.Delete(h.checkpoints, i, i+1)
	h.stateBytes -= c.bytes
	for _, image := range c.memory {
		h.pages.Release(image)
	}
}

// forgetBefore makes the checkpoint with this index the oldest, and drops them all if there is none.
func (d *Debugger) forgetBefore(index int) {
	for range index {
		d.history.drop(0)
	}
	if len(d.history.checkpoints) == 0 {
		d.journal.forgetBefore(d.journal.next)
	} else {
		d.journal.forgetBefore(d.history.checkpoints[0].event)
	}
}

// trimHistory keeps within the budget. Thinning loses no history, but frees none of the journal.
func (d *Debugger) trimHistory(present *checkpoint) {
	h, budget := &d.history, d.options.HistoryBytes
	for len(h.checkpoints) > maxCheckpoints || h.bytes()+d.journal.bytes > budget {
		switch spare := h.leastMissed(present); {
		case spare > 0 && (d.journal.bytes <= budget/2 || h.checkpoints[0] == present):
			h.drop(spare)
		case h.checkpoints[0] != present:
			d.forgetBefore(1)
		default:
			return
		}
	}
}

// leastMissed picks the checkpoint, not the oldest, that leaves the smallest gap for its distance from the present.
func (h *history) leastMissed(present *checkpoint) (index int) {
	least := math.Inf(1)
	for i := 1; i < len(h.checkpoints); i++ {
		c, following := h.checkpoints[i], before(h.newest)
		if i+1 < len(h.checkpoints) {
			following = h.checkpoints[i+1].at
		}
		gap := float64(max(following, c.at) - h.checkpoints[i-1].at)
		if loss := gap / (math.Abs(float64(present.at-c.at)) + 1); c != present && loss < least {
			index, least = i, loss
		}
	}
	return index
}

var errNoHistory = errors.New("there is no history here: an import has just called back into the program")

// rewind restores the last checkpoint at or before t, or else the oldest.
func (d *Debugger) rewind(t tick) error {
	if len(d.history.checkpoints) == 0 {
		return errNoHistory
	}
	return d.restore(d.history.checkpoints[max(d.history.latest(t), 0)])
}

func (d *Debugger) restore(c *checkpoint) error {
	if err := d.in.Rewind(c.state); err != nil {
		return err
	}
	d.history.basis, d.checker.State, d.journal.next, d.end = c, c.checker, c.event, 0
	d.withArenas(func(all arenas) {
		for i, data := range all {
			c.memory[i].RestoreTo(data)
		}
	})
	d.checker.Rewound()
	return nil
}
