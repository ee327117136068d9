package debugger

import (
	"bytes"
	"errors"

	"github.com/emterp/emterp/internal/debug/proc"
	"github.com/emterp/emterp/internal/host"
	imports "github.com/emterp/emterp/internal/host/journal"
	"github.com/emterp/emterp/internal/wasm"
)

// event is how an import ended. Waiting leaves none, unless the guest has threads: then others run meanwhile.
type event struct {
	imports.Event
	// services holds the states of the services afterwards, or nil where saving them cost too much.
	services [][]byte
}

// journal is the record of imports. Events are numbered from the guest's start.
type journal struct {
	events []event
	first  int // the number of events[0]
	next   int // and of the next import; below first+len(events), the guest is in the past
	bytes  int64
	// blocked is the wait of an import that has not ended. Its service remembers it, so a replay must go on with it.
	blocked *host.Wait
	ranges  []host.Range
	// initial holds the states of the services before events[0].
	initial [][]byte
	// credit is how many more bytes of those states may be saved.
	credit, credited int64
}

func (j *journal) replaying() bool { return j.next < j.first+len(j.events) }

func (j *journal) forgetBefore(number int) {
	gone := j.events[:number-j.first]
	for i := range gone {
		j.bytes -= gone[i].Bytes() + newBytes(gone[i].services, j.initial)
		j.initial = gone[i].services
	}
	clear(gone)
	j.events, j.first = j.events[len(gone):], number
}

// newBytes counts the states that are not shared with the previous ones.
func newBytes(states, previous [][]byte) (size int64) {
	for i, state := range states {
		if len(state) > 0 && (previous == nil || len(previous[i]) == 0 || &state[0] != &previous[i][0]) {
			size += int64(len(state))
		}
	}
	return size
}

// servicesAt returns the states of the services before an event.
func (j *journal) servicesAt(number int) [][]byte {
	if number == j.first {
		return j.initial
	}
	return j.events[number-j.first-1].services
}

// servicesNow returns nil if the services' own states are the right ones.
func (j *journal) servicesNow() ([][]byte, error) {
	if !j.replaying() {
		return nil, nil
	}
	if states := j.servicesAt(j.next); states != nil {
		return states, nil
	}
	return nil, errors.New("the program's files were too large to be recorded at this point of the past: go forwards to the newest moment, and save there")
}

const (
	// moveCredit is the credit that each Move begins with, so that stepping by hand misses no state.
	moveCredit = 16 << 20
	// fuelPerCredit is the work that earns one more byte.
	fuelPerCredit = 16
	// bytesReadPerCredit is how much of the host's files a service may read in place of saving one byte.
	bytesReadPerCredit = 4
)

// saveServices returns their states while that costs little, and shares those that have not changed.
func (d *Debugger) saveServices(previous [][]byte) [][]byte {
	j, earned := &d.journal, d.in.FuelUsed()/fuelPerCredit
	if j.credit, j.credited = j.credit+max(earned-j.credited, 0), earned; j.credit < 0 {
		return nil
	}
	states, changed := make([][]byte, len(d.guest.Services)), previous == nil
	for i, service := range d.guest.Services {
		parts, err := service.Save()
		if err != nil {
			return nil // Save reports it at the newest moment
		}
		state := parts.Join()
		if costly, ok := service.(interface{ SaveCost() int64 }); ok {
			j.credit -= costly.SaveCost() / bytesReadPerCredit
		}
		if j.credit -= int64(len(state)); previous != nil && bytes.Equal(state, previous[i]) {
			states[i] = previous[i]
		} else {
			states[i], changed = state, true
		}
	}
	if !changed {
		return previous
	}
	return states
}

var (
	fdRead  = wasm.Import{Module: "wasi_snapshot_preview1", Name: "fd_read"}
	fdWrite = wasm.Import{Module: "wasi_snapshot_preview1", Name: "fd_write"}
)

// errAborted ends a run whose state will be thrown away, before it has any effect on the host.
var errAborted = errors.New("the run was aborted")

func (d *Debugger) interceptImports() {
	d.journal.initial = d.saveServices(nil)
	d.in.InterceptImports(d.callImport)
}

func (d *Debugger) callImport(fn uint32, live proc.Import, c *host.Call) host.Status {
	p, j := d.current, &d.journal
	switch {
	case p.nested:
		return live(c)
	case p.fault != nil || d.settleWrite(false) || !j.replaying() && !p.live:
		return c.Trap(errAborted)
	}
	d.noteWatched(moment{at: before(d.in.FuelUsed()) - 1}, 0, ^uint32(0))
	if !j.replaying() && d.record(fn, live, c) == host.Blocked {
		if d.in.IsThreaded() {
			d.recordWait(fn, c)
		}
		return host.Blocked
	}
	e := &j.events[j.next-j.first]
	if e.Func != fn || !e.ApplyWrites(c) {
		return c.Trap(errors.New("the replay has left the recorded path"))
	}
	j.next++
	for _, w := range e.Writes {
		d.checkWrite(w)
	}
	return e.End(c)
}

func (d *Debugger) recordWait(fn uint32, c *host.Call) {
	j := &d.journal
	e := event{imports.Of(fn, 0, host.Blocked, c), j.servicesAt(j.next)}
	j.blocked, j.events, j.bytes = nil, append(j.events, e), j.bytes+e.Bytes()
	j.next++
}

// record makes one attempt at an import, and adds an event unless the import has to wait.
func (d *Debugger) record(fn uint32, live proc.Import, c *host.Call) host.Status {
	j, module := &d.journal, d.code.module
	name := *module.Funcs[fn].Import
	if name != fdWrite || c.U32(0) != 1 {
		d.showBufferedOutput()
	}
	if d.options.BeforeRead != nil && name == fdRead && c.U32(0) == 0 {
		if d.options.BeforeRead(); c.Context.Err() != nil {
			return c.Block(host.Input, host.Forever)
		}
	}
	if j.blocked != nil {
		*c.Wait = *j.blocked
	}
	j.blocked, j.ranges, c.Journal = nil, j.ranges[:0], &j.ranges
	fuel, left := d.in.FuelUsed(), d.in.Fuel()
	d.in.SetFuel(int64(forever)) // for an embedder's import that calls the guest
	d.current.nested = true
	status := live(c)
	d.current.nested, c.Journal = false, nil
	if d.in.FuelUsed() != fuel { // what it ran cannot be replayed
		d.forgetBefore(len(d.history.checkpoints))
		left = -1
	}
	if j.bytes+d.history.bytes() > d.options.HistoryBytes && len(d.history.checkpoints) > 1 || j.bytes > d.options.HistoryBytes/2 {
		left, d.current.crowded = -1, true
	}
	d.in.SetFuel(left)
	if status == host.Blocked {
		j.blocked = new(*c.Wait)
		j.blocked.Retry = true
		return status
	}
	e := event{imports.Of(fn, wasm.Slots(module.FuncType(fn).Results), status, c), d.saveServices(j.servicesAt(j.next))}
	e.Writes = imports.Contents(d.in.Memory(), j.ranges)
	c.Memory = d.in.Memory()
	j.bytes += e.Bytes() + newBytes(e.services, j.servicesAt(j.next))
	j.events = append(j.events, e)
	return status
}
