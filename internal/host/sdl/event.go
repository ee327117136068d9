package sdl

import (
	"cmp"
	"sync"
	"time"

	"github.com/emterp/emterp/internal/host"
)

// Kind says what an Event is. The C side's struct input has the same numbers.
type Kind int32

// The kinds of events, with the fields that each uses.
const (
	KeyDown    Kind = iota + 1 // Code, and Character if the layout is not the US one
	KeyUp                      // Code
	Text                       // Character
	Move                       // X and Y, in the window's pixels
	MoveBy                     // X and Y
	ButtonDown                 // Code
	ButtonUp                   // Code
	Wheel                      // X and Y
	Release                    // lets go of every key and button
	Quit
	PadAttach // Pad
	PadDetach // Pad
	PadDown   // Pad and Code
	PadUp     // Pad and Code
	PadAxis   // Pad, Code, and the position in X
)

// MaxPads is the number of the last gamepad. The first is 1.
const MaxPads = 8

// Event is something that the user did.
type Event struct {
	// At is when a script plays the event, by the guest's clock.
	At   time.Duration `json:"-"`
	Kind Kind
	// Code is an SDL scancode, a mouse button from 1 to 5, or a game controller's button or axis.
	Code      int32 `json:",omitzero"`
	Character rune  `json:",omitzero"`
	X, Y      int32 `json:",omitzero"`
	Pad       int32 `json:",omitzero"`
}

// fields returns an event as the guest receives it, and as it is saved. A pad's number takes the place of the character.
func (e Event) fields() [5]int32 {
	if e.Kind >= PadAttach {
		e.Character = e.Pad
	}
	return [...]int32{int32(e.Kind), e.Code, e.Character, e.X, e.Y}
}

func eventOf(fields [5]int32) Event {
	e := Event{Kind: Kind(fields[0]), Code: fields[1], Character: fields[2], X: fields[3], Y: fields[4]}
	if e.Kind >= PadAttach {
		e.Pad, e.Character = e.Character, 0
	}
	return e
}

func (e Event) compareTime(t time.Duration) int { return cmp.Compare(e.At, t) }

// maxPending limits the events that wait for the guest in a Queue, and those in a Service.
const maxPending = 1024

// Queue carries events to one running guest. Its zero value is ready, and any goroutine may use it.
type Queue struct {
	mu     sync.Mutex
	events []Event
	reader *host.Env
}

// Push adds an event. It never blocks: if the guest has left 1,024 unread, they are dropped for a Release.
func (q *Queue) Push(e Event) {
	q.mu.Lock()
	switch n := len(q.events); {
	case n > 0 && e.Kind == Move && q.events[n-1].Kind == Move:
		q.events = q.events[:n-1]
	case n == maxPending:
		q.events = append(q.events[:0], Event{Kind: Release})
	}
	q.events = append(q.events, e)
	reader := q.reader
	q.mu.Unlock()
	if reader != nil {
		reader.Wake()
	}
}

// moveTo appends as many events as there is room for, and has reader woken by the next.
func (q *Queue) moveTo(pending []Event, reader *host.Env) []Event {
	q.mu.Lock()
	defer q.mu.Unlock()
	n := min(len(q.events), maxPending-len(pending))
	pending, q.events, q.reader = append(pending, q.events[:n]...), q.events[n:], reader
	return pending
}
