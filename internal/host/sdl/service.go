// Package sdl is the host's side of SDL: it takes presented frames, and hands over input. All else,
// the screen's pixels too, is in guest memory, and is the work of internal/frontend/toolchain/runtime/SDL2.
package sdl

import (
	"encoding/binary"
	"errors"
	"time"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
)

// Config connects a guest to a screen and to input. With the zero Config it has neither.
type Config struct {
	// OnFrame receives each presented frame. An error is a trap.
	OnFrame func(Frame) error
	// OnSound receives what the speaker plays. An error is a trap.
	OnSound func(Sound) error
	// Script holds events in the order of their times.
	Script []Event
	Queue  *Queue
	// Warn is told when the guest begins a wait that nothing can end.
	Warn func(error)
}

// Service is one instance's input that has not been read, and the place of its screen.
type Service struct {
	env    *host.Env
	config Config
	state
	lastCursor encodedCursor
	warned     bool
}

// state is what is saved. Version 1 is this struct as JSON, so its JSON names stay.
type state struct {
	Screen  uint32 // the address of the C side's struct screen
	Pending []Event
	// The script has been played up to the time Played, and Simultaneous of the events at that time.
	Played       time.Duration
	Simultaneous uint
	// NoWaitSinceFrame says that the guest has not waited since its last frame.
	NoWaitSinceFrame bool `json:"Hurried"`
}

var _ host.Service = (*Service)(nil)

// New returns a service with no screen yet.
func New(env *host.Env, config Config) *Service { return &Service{env: env, config: config} }

// Funcs are the imports, which runtime/SDL2/internal.h declares.
var Funcs = []host.Func{
	declare("sdl_now", ">l", false, func(s *Service, c *host.Call) host.Status { return c.Return(uint64(s.env.Observe())) }),
	declare("sdl_wait", "li>", true, (*Service).wait),
	declare("sdl_wake", ">", false, (*Service).wake),
	declare("sdl_poll", "i>i", false, (*Service).poll),
	declare("sdl_present", "i>", false, (*Service).present),
	declare("sdl_play", "iiil>", false, (*Service).play),
}

func declare(name, signature string, suspends bool, call func(*Service, *host.Call) host.Status) host.Func {
	return host.Func{
		Import: wasm.Import{Module: "emterp", Name: name}, Type: host.Signature(signature), Suspends: suspends,
		Call: func(s host.Service, c *host.Call) host.Status { return call(s.(*Service), c) },
	}
}

// gather makes pending what has arrived by now, and returns the time of the script's next event.
func (s *Service) gather(now int64) int64 {
	script := s.config.Script
	for ; len(script) > 0 && int64(script[0].At) <= now && len(s.Pending) < maxPending; script = script[1:] {
		if script[0].At != s.Played {
			s.Played, s.Simultaneous = script[0].At, 0
		}
		s.Pending, s.Simultaneous = append(s.Pending, script[0]), s.Simultaneous+1
	}
	if s.config.Script = script; s.config.Queue != nil {
		s.Pending = s.config.Queue.moveTo(s.Pending, s.env)
	}
	if len(script) == 0 {
		return host.Forever
	}
	return int64(script[0].At)
}

var errNoInput = errors.New("the program waits for an SDL event, and none will come: " +
	"play events with --input FILE, or run it with emterp serve")

// queueStatus reads the C side's struct queue_status. Programs that were built before there was one pass 1.
func queueStatus(c *host.Call, address uint32) (hasEvents, hasThreads bool) {
	status, ok := c.Read(address, 8)
	if !ok || address <= 1 {
		return false, false
	}
	return binary.LittleEndian.Uint32(status) != 0, binary.LittleEndian.Uint32(status[4:]) != 0
}

// wake has the threads that wait for an event look at the queue again.
func (s *Service) wake(*host.Call) host.Status {
	s.env.Wake()
	return host.Done
}

// wait(until, queue) always suspends once. Unless queue is null, input or a queued event ends it.
func (s *Service) wait(c *host.Call) host.Status {
	until, now := int64(c.Stack[0]), s.env.Now()
	s.NoWaitSinceFrame = false
	kind, next := host.Sleep, host.Forever
	hasEvents, hasThreads := queueStatus(c, c.U32(1))
	if c.U32(1) != 0 {
		if kind, next = host.Input, s.gather(now); len(s.Pending) > 0 || hasEvents {
			until = 0
		}
	}
	if c.Wait.Retry && now >= until {
		return host.Done
	}
	until = min(until, next)
	if until == host.Forever && !hasThreads && s.config.Queue == nil && s.config.Warn != nil && !s.warned {
		s.warned = true
		s.config.Warn(errNoInput)
	}
	return c.Block(kind, max(until, 0))
}

// poll(input) fills in a struct input, if there is any. It looks at the clock, so that a guest that
// spins on it under virtual time reaches the script's next event.
func (s *Service) poll(c *host.Call) host.Status {
	if len(s.Pending) == 0 {
		if s.gather(s.env.Observe()); len(s.Pending) == 0 {
			return c.Return(0)
		}
	}
	fields := s.Pending[0].fields()
	out, ok := c.Write(c.U32(0), uint32(4*len(fields)))
	if !ok {
		return c.Trap(host.ErrFault)
	}
	for i, field := range fields {
		binary.LittleEndian.PutUint32(out[4*i:], uint32(field))
	}
	s.Pending = s.Pending[1:]
	return c.Return(1)
}

// minFrameTime is the virtual time that a frame takes in a guest that never waits.
const minFrameTime = time.Millisecond

func (s *Service) present(c *host.Call) host.Status {
	s.Screen = c.U32(0)
	if s.NoWaitSinceFrame && s.env.Virtual {
		s.env.SkipTo(s.env.After(uint64(minFrameTime)))
	}
	s.NoWaitSinceFrame = true
	if s.config.OnFrame == nil {
		return host.Done
	}
	frame, ok := s.Frame(c.Memory)
	if !ok {
		return c.Trap(errors.New("the program has overwritten SDL's screen"))
	}
	if err := s.config.OnFrame(frame); err != nil {
		return c.Trap(err)
	}
	return host.Done
}

// Close has nothing to release.
func (s *Service) Close() error { return nil }
