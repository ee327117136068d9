package host

// Idle is how long a guest has waited, which its processor time leaves out.
type Idle struct {
	// Total is the nanoseconds of the waits that have ended.
	Total int64
	// Since is the monotonic time at which the current wait began, if Waiting.
	Since   int64
	Waiting bool
}

// BeginWait notes that an import has blocked. A wait that is over already costs no look at the clock.
func (e *Env) BeginWait(w *Wait) {
	if !e.Idle.Waiting && w.Until > 0 {
		e.Idle.Since, e.Idle.Waiting = e.Now(), true
	}
}

// EndWait notes that the guest runs again.
func (e *Env) EndWait() {
	if e.Idle.Waiting {
		e.Idle = Idle{Total: e.Idle.Total + max(e.Now()-e.Idle.Since, 0)}
	}
}

// ProcessorTime is Observe without the time spent waiting.
func (e *Env) ProcessorTime() int64 {
	e.EndWait() // a call from Go may run while another waits
	return max(e.Observe()-e.Idle.Total, 0)
}
