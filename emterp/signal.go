package emterp

// Signal is one that a guest can be sent. Its number is the guest's, which is Linux's on every host.
type Signal int

// The signals that a terminal or a supervisor sends.
const (
	SIGHUP   Signal = 1
	SIGINT   Signal = 2
	SIGQUIT  Signal = 3
	SIGUSR1  Signal = 10
	SIGUSR2  Signal = 12
	SIGTERM  Signal = 15
	SIGWINCH Signal = 28
)

// Signal sends a signal to a C or C++ guest that handles, ignores or blocks it, and reports whether the guest
// does. If not, nothing happens. The guest takes the signal when it next waits, reads or looks at the clock.
// Any goroutine may call Signal at any time.
func (in *Instance) Signal(signal Signal) bool {
	sent := in.wasi().Signal(int(signal))
	if sent {
		in.bindings().changed.Store(true) // the next fork must have it too
	}
	return sent
}

// SignalWaits reports whether the guest has yet to take a signal that it was sent. Any goroutine may call it at any time.
func (in *Instance) SignalWaits(signal Signal) bool { return in.wasi().SignalWaits(int(signal)) }
