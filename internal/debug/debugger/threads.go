package debugger

import (
	"fmt"
	"math"

	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/state"
)

// Thread is one of the guest's threads.
type Thread struct {
	ID int
	// Status is "running", "ready", "waiting" for time or input, or "blocked" by another thread.
	Status   string
	Selected bool
	// Place is its innermost one in the program's own code, or else its innermost. It is zero if the thread has not begun.
	Place
}

var statusNames = [state.ThreadStatuses]string{state.Running: "running", state.Ready: "ready", state.Waiting: "waiting", state.Blocked: "blocked"}

// Threads lists the threads by ID. The main one has 1.
func (d *Debugger) Threads() (list []Thread) {
	selected := d.in.ViewedThread()
	defer d.in.ViewThread(selected)
	threads := d.in.Threads()
	if threads == nil {
		threads = []engine.Thread{{ID: state.MainThread}}
	}
	for _, t := range threads {
		d.in.ViewThread(t.ID)
		thread := Thread{ID: int(t.ID), Status: statusNames[t.Status], Selected: t.ID == selected}
		for f := range d.frames {
			if f.Own || thread.Func == "" {
				thread.Place = f.Place
			}
			if f.Own {
				break
			}
		}
		list = append(list, thread)
	}
	return list
}

// Thread returns the ID of the selected thread. After a Move that is the one that has stopped.
func (d *Debugger) Thread() int { return int(d.in.ViewedThread()) }

// SelectThread picks the thread whose frames are shown, and that the next motion follows.
func (d *Debugger) SelectThread(id int) error {
	if id < 1 || id > math.MaxUint32 || !d.in.HasThread(uint32(id)) {
		return fmt.Errorf("there is no thread %d", id)
	}
	before := d.in.ViewedThread()
	if d.in.ViewThread(uint32(id)); d.in.Depth() == 0 && before != uint32(id) {
		d.in.ViewThread(before)
		return fmt.Errorf("thread %d has not begun", id)
	}
	return nil
}

// selectBlockedThread leaves a thread whose end has made a deadlock, since it has no frame of the program's own.
func (d *Debugger) selectBlockedThread() {
	for f := range d.frames {
		if f.Own {
			return
		}
	}
	for _, t := range d.in.Threads() {
		if t.Status == state.Blocked {
			d.in.ViewThread(t.ID)
			return
		}
	}
}

// threadLevel puts the frames of other threads deeper than any of the one that a motion follows, so that it passes over them.
func (d *Debugger) threadLevel() int {
	const distinct = 1 << 16
	if id := d.in.ViewedThread(); d.followed != 0 && id != d.followed {
		return (int(id)%distinct + 1) * otherThreadLevel
	}
	return 0
}

const otherThreadLevel = 2 * fiberLevel

// passesOver reports whether a place is in another thread than the one that a motion follows, while that one exists.
func (d *Debugger) passesOver(at *place) bool {
	return at.level >= otherThreadLevel && d.in.HasThread(d.followed)
}
