// Package emscripten implements the imports behind <emscripten.h>: sleep, timers, main loops, downloads
// and storage. One event loop serves them all. It has no goroutine: whichever import is waiting runs
// the callbacks that are due. The C side is in internal/frontend/toolchain/runtime/emscripten.
package emscripten

import (
	"math"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/network"
	"github.com/emterp/emterp/internal/host/storage"
	"github.com/emterp/emterp/internal/wasm"
)

// Config says what a guest may reach. With the zero Config the network is closed and storage is in memory.
type Config struct {
	// Network holds the allowed hosts, the base URL and the HTTP client.
	Network network.Policy
	// Storage, if not nil, is the folder for idb data.
	Storage *storage.Folder
	// Warn, if not nil, is told why a download or a storage operation failed; the guest learns only
	// that it did. It is called on the goroutine that runs the guest.
	Warn func(error)
}

// Service is one instance's event loop.
type Service struct {
	env    *host.Env
	config Config

	// sequence numbers timers and transfers, so that those due at once run in the order they were made.
	sequence int64
	timers   timerQueue
	loop     *mainLoop
	burst    burst
	io       *transfers // nil until the first transfer
}

var _ host.Service = (*Service)(nil)

// New returns an event loop with nothing scheduled.
func New(env *host.Env, config Config) *Service { return &Service{env: env, config: config} }

// Close abandons downloads, and waits for the storage operations that the guest has started.
func (s *Service) Close() error {
	if s.io != nil {
		s.io.cancel()
		s.io.awaitStorage()
		s.reportStorage()
	}
	return nil
}

// Funcs are the imports. Those in "env" are Emscripten's own; emterp's C runtime builds the rest on those in "emterp".
var Funcs = []host.Func{
	waiting("env", "emscripten_sleep", "i>", sleep),
	waiting("env", "emscripten_sleep_with_yield", "i>", sleep),
	immediate("env", "emscripten_get_now", ">d", func(s *Service, c *host.Call) host.Status {
		return c.Return(math.Float64bits(float64(s.env.Observe()) / float64(millisecond)))
	}),
	immediate("env", "emscripten_force_exit", "i>", func(_ *Service, c *host.Call) host.Status {
		c.ExitCode = c.U32(0)
		return host.Exited
	}),
	immediate("env", "emscripten_cancel_main_loop", ">", (*Service).cancelMainLoop),
	immediate("env", "emscripten_pause_main_loop", ">", func(s *Service, _ *host.Call) host.Status { return s.setPaused(true) }),
	immediate("env", "emscripten_resume_main_loop", ">", func(s *Service, _ *host.Call) host.Status { return s.setPaused(false) }),
	// emcc's standalone output calls this so that JavaScript can renew its views of the memory.
	immediate("env", "emscripten_notify_memory_growth", "i>", func(*Service, *host.Call) host.Status { return host.Done }),

	// event_loop() runs callbacks and the main loop until nothing is left that could run.
	waiting("emterp", "event_loop", ">", eventLoop),
	// async_call(function, arg, ms)
	immediate("emterp", "async_call", "iii>", (*Service).asyncCall),
	// main_loop_set(function, its number of parameters, arg, fps)
	immediate("emterp", "main_loop_set", "iiii>", (*Service).setMainLoop),
	immediate("emterp", "main_loop_exists", ">i", func(s *Service, c *host.Call) host.Status {
		if s.loop == nil {
			return c.Return(0)
		}
		return c.Return(1)
	}),
	// transfer_start(operation, name, size, key, size, data, size, callback, arg) gives an id, or 0 if refused.
	immediate("emterp", "transfer_start", "iiiiiiiii>i", (*Service).startTransfer),
	// transfer_wait(id) gives the outcome.
	waiting("emterp", "transfer_wait", "i>i", waitForTransfer),
	// transfer_take(id, buffer, size) copies the result and forgets the transfer.
	immediate("emterp", "transfer_take", "iii>", (*Service).takeTransfer),
}

func waiting(module, name, signature string, call func(host.Service, *host.Call) host.Status) host.Func {
	return host.Func{Import: wasm.Import{Module: module, Name: name}, Type: host.Signature(signature), Suspends: true, Call: call}
}

func immediate(module, name, signature string, call func(*Service, *host.Call) host.Status) host.Func {
	f := waiting(module, name, signature, func(s host.Service, c *host.Call) host.Status { return call(s.(*Service), c) })
	f.Suspends = false
	return f
}
