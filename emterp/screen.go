package emterp

import (
	"io"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/sdl"
)

type (
	// ScreenFrame is what an SDL program's window shows. Its pixels are valid until the guest runs on; Image copies them.
	ScreenFrame = sdl.Frame
	// Event is input for an SDL program: a Kind, with a scancode or a button in Code, a Character, or X and Y.
	Event = sdl.Event
	// EventQueue carries events to one running guest. Any goroutine may Push.
	EventQueue = sdl.Queue
)

// The kinds of an Event.
const (
	EventKeyDown    = sdl.KeyDown
	EventKeyUp      = sdl.KeyUp
	EventText       = sdl.Text
	EventMove       = sdl.Move
	EventMoveBy     = sdl.MoveBy
	EventButtonDown = sdl.ButtonDown
	EventButtonUp   = sdl.ButtonUp
	EventWheel      = sdl.Wheel
	EventRelease    = sdl.Release
	EventQuit       = sdl.Quit
)

// ParseEvents reads a script in the form that emterp run --input takes, for Config.EventScript.
func ParseEvents(script io.Reader) ([]Event, error) { return sdl.ParseScript(script) }

func startSDL(in *Instance, c *Config) (host.Service, error) {
	return sdl.New(in.engine.Env, sdl.Config{OnFrame: c.OnFrame, Script: c.EventScript, Queue: c.Events, Warn: c.OnWarning}), nil
}

// Screen returns the last frame that the stopped guest presented, if it has a window.
func (in *Instance) Screen() (ScreenFrame, bool) {
	for _, service := range in.services {
		if s, ok := service.(*sdl.Service); ok {
			return s.Frame(in.engine.Memory())
		}
	}
	return ScreenFrame{}, false
}
