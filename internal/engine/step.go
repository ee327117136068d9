package engine

// Outcome says why control came back without an error.
type Outcome uint8

// The outcomes.
const (
	// Finished: the call returned, and Results holds its values.
	Finished Outcome = iota
	// Suspended: the guest waits in an import.
	Suspended
	// Paused: Pause or StopAfter asked for it.
	Paused
	// OutOfFuel: the guest can go on after SetFuel.
	OutOfFuel
	// Cancelled: the context ended, and the guest is in a state from which it can go on.
	Cancelled
	// Stopped: OnStop or OnAccess asked for it.
	Stopped
)

// step is how a piece of running ended, with what goes with that. The zero value proceeds.
// It has at most four fields, so that Go keeps it in registers.
type step struct {
	kind stepKind
	// detail is the Outcome of stopped, or the value that jumped gives setjmp to return.
	detail uint32
	err    error       // of failed
	target *jumpTarget // of jumped
}

type stepKind uint8

const (
	proceeds    stepKind = iota // the stack can run on
	returned                    // its function returned
	waits                       // its pending call is for the scheduler to serve, or another stack runs next
	stopped                     // control goes back to the embedder
	failed                      // the call is over
	jumped                      // a longjmp is looking for its frame
	needsWorker                 // the stack must go on, on a goroutine that can park
)

func stop(reason Outcome) step { return step{kind: stopped, detail: uint32(reason)} }

func failure(err error) step { return step{kind: failed, err: err} }

func (s step) outcome() Outcome { return Outcome(s.detail) }

// keepsFrames reports whether the stack's frames must come to rest on the VM's stack.
func (s step) keepsFrames() bool { return s.kind == waits || s.kind == stopped }
