package emterp

import (
	"image"
	"io"
	"time"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/sdl"
)

// ScreenFrame is what an SDL program's window shows.
type ScreenFrame struct {
	// Number counts the frames presented, from one, across snapshots.
	Number        int
	Width, Height int
	// Pixels holds blue, green, red and an unused byte for each pixel, row by row. It points into the
	// guest's memory, and is valid until the guest runs on.
	Pixels []byte
	// Title is the window's title.
	Title string
	// HidesCursor and CapturesMouse say what the program has asked of the mouse.
	HidesCursor, CapturesMouse bool
	// Cursor is the cursor that it has chosen, as CSS writes it: a shape such as "pointer", or a picture in a data URL.
	Cursor string
}

// Image returns a copy of the frame.
func (f ScreenFrame) Image() *image.RGBA { return sdl.Frame(f).Image() }

// EventKind says what an [Event] is.
type EventKind int32

// The kinds of an Event, with the fields that each uses.
const (
	EventKeyDown    = EventKind(sdl.KeyDown)    // Code, and Character if the layout is not the US one
	EventKeyUp      = EventKind(sdl.KeyUp)      // Code
	EventText       = EventKind(sdl.Text)       // Character
	EventMove       = EventKind(sdl.Move)       // X and Y, in the window's pixels
	EventMoveBy     = EventKind(sdl.MoveBy)     // X and Y, as a distance
	EventButtonDown = EventKind(sdl.ButtonDown) // Code
	EventButtonUp   = EventKind(sdl.ButtonUp)   // Code
	EventWheel      = EventKind(sdl.Wheel)      // X and Y
	EventRelease    = EventKind(sdl.Release)    // lets go of every key and button
	EventQuit       = EventKind(sdl.Quit)       // asks the program to end
	EventPadAttach  = EventKind(sdl.PadAttach)  // Pad
	EventPadDetach  = EventKind(sdl.PadDetach)  // Pad
	EventPadDown    = EventKind(sdl.PadDown)    // Pad and Code
	EventPadUp      = EventKind(sdl.PadUp)      // Pad and Code
	EventPadAxis    = EventKind(sdl.PadAxis)    // Pad, Code, and X from -32768 to 32767, or from 0 for a trigger
)

// Event is input for an SDL program.
type Event struct {
	// At is when Config.EventScript plays the event, by the guest's clock.
	At   time.Duration `json:"-"`
	Kind EventKind
	// Code is an SDL scancode, a mouse button from 1 to 5, an SDL_GameControllerButton or an SDL_GameControllerAxis.
	Code      int32 `json:",omitzero"`
	Character rune  `json:",omitzero"`
	X, Y      int32 `json:",omitzero"`
	// Pad is a gamepad's number, from 1 to 8. Using a pad attaches it.
	Pad int32 `json:",omitzero"`
}

func (e Event) forSDL() sdl.Event {
	return sdl.Event{At: e.At, Kind: sdl.Kind(e.Kind), Code: e.Code, Character: e.Character, X: e.X, Y: e.Y, Pad: e.Pad}
}

func publicEvent(e sdl.Event) Event {
	return Event{At: e.At, Kind: EventKind(e.Kind), Code: e.Code, Character: e.Character, X: e.X, Y: e.Y, Pad: e.Pad}
}

// EventQueue carries events to one running guest. Its zero value is ready, and any goroutine may use it.
type EventQueue struct{ queue sdl.Queue }

// Push adds an event. It never blocks: if the guest has left 1,024 events unread, one EventRelease replaces them.
func (q *EventQueue) Push(e Event) { q.queue.Push(e.forSDL()) }

// ParseEvents reads a script in the form that emterp run --input takes, for Config.EventScript.
func ParseEvents(script io.Reader) ([]Event, error) {
	events, err := sdl.ParseScript(script)
	return convertAll(events, publicEvent), err
}

func startSDL(in *Instance, c *Config) (host.Service, error) {
	config := sdl.Config{Script: convertAll(c.EventScript, Event.forSDL), Warn: c.OnWarning}
	if onFrame := c.OnFrame; onFrame != nil {
		config.OnFrame = func(f sdl.Frame) error { return onFrame(ScreenFrame(f)) }
	}
	if onSound := c.OnSound; onSound != nil {
		config.OnSound = func(s sdl.Sound) error { return onSound(Sound(s)) }
	}
	if c.Events != nil {
		config.Queue = &c.Events.queue
	}
	return sdl.New(in.engine.Env, config), nil
}

// Screen returns the last frame that the stopped guest presented, if it has a window.
func (in *Instance) Screen() (ScreenFrame, bool) {
	for _, service := range in.services {
		if s, ok := service.(*sdl.Service); ok {
			frame, shown := s.Frame(in.engine.Memory())
			return ScreenFrame(frame), shown
		}
	}
	return ScreenFrame{}, false
}
