// Package journal records what a guest observes, which is how its imports end. A guest does the same whenever it is
// given the same, so the debugger goes back by replaying events, and a durable job recovers by it.
package journal

import (
	"bytes"
	"slices"

	"github.com/emterp/emterp/internal/host"
)

// Event is the end of one attempt at an import or, if CallsGuest is set, a call that the import has made meanwhile.
type Event struct {
	Func       uint32
	CallsGuest bool
	Status     host.Status
	// Values holds the import's results, or the call's arguments.
	Values []uint64
	// Writes holds what the import had written to memory by then.
	Writes []Write
	// Unfinished is set unless the status is Done.
	Unfinished *Unfinished
}

// Write is a change to guest memory.
type Write struct {
	Start uint32
	Data  []byte
}

// Unfinished is what an attempt that is not Done has left in its Call.
type Unfinished struct {
	Wait     host.Wait
	Callback host.Callback
	ExitCode uint32
	Err      error
}

// Of describes an attempt that has just ended. The import has so many slots of results.
func Of(fn uint32, results int, status host.Status, c *host.Call) Event {
	e := Event{Func: fn, Status: status}
	if status == host.Done {
		e.Values = slices.Clone(c.Stack[:results])
		return e
	}
	e.Unfinished = &Unfinished{*c.Wait, c.Callback, c.ExitCode, c.Err}
	if status == host.Blocked {
		e.Unfinished.Wait.Until = 0 // a replay does not wait
	}
	return e
}

// Contents copies some ranges of a memory.
func Contents(memory []byte, ranges []host.Range) (writes []Write) {
	for _, r := range ranges {
		writes = append(writes, Write{r.Start, bytes.Clone(memory[r.Start:][:r.Length])})
	}
	return writes
}

// ApplyWrites reports whether they all lie in the memory.
func (e *Event) ApplyWrites(c *host.Call) bool {
	for _, w := range e.Writes {
		target, ok := c.Write(w.Start, uint32(len(w.Data)))
		if !ok {
			return false
		}
		copy(target, w.Data)
	}
	return true
}

// End makes an attempt end as the recorded one did, apart from its writes.
func (e *Event) End(c *host.Call) host.Status {
	copy(c.Stack, e.Values)
	if u := e.Unfinished; u != nil {
		*c.Wait, c.Callback, c.ExitCode, c.Err = u.Wait, u.Callback, u.ExitCode, u.Err
	}
	return e.Status
}

// Bytes is about what the event takes in memory.
func (e *Event) Bytes() int64 {
	const perEvent, perWrite = 160, 32
	size := perEvent
	for _, w := range e.Writes {
		size += len(w.Data) + perWrite
	}
	return int64(size)
}
