package emterp

import (
	"errors"
	"io"

	"github.com/emterp/emterp/internal/debug/memcheck"
	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/profile"
	"github.com/emterp/emterp/internal/state/pages"
	"github.com/emterp/emterp/whitelist"
)

// Instance is one copy of a program, with its own memory, files and clock. It must be closed.
// Only Pause, Signal, SignalWaits and WriteProfile may be called while another goroutine uses it.
type Instance struct {
	program  *Program
	engine   *engine.Instance
	services []host.Service // by library
	trace    *whitelist.Recorder
	profile  *profile.Recorder
	frozen   *frozen
	checker  *memcheck.Checker
	// startedFrom is the template whose pages the memory was last mapped to, if any. It may have been closed.
	startedFrom *pages.Template
	log         *observations // nil unless Config.Logged
	durable     *durableRun
	// debugJournal takes what the embedder writes during an import that a debugger records.
	debugJournal *[]host.Range
	// started says that main has begun, or that the embedder has chosen another call to drive.
	started, closed bool
	// ended says that the guest itself ended its last call, rather than a trap or a stop.
	ended bool
	// unflushed says that a call has returned since flushStreams.
	unflushed bool
	warn      func(error)
	locals    map[any]any
}

// Instantiate makes an instance. No guest code runs until it is first called; then the module's start
// function and a library's constructors run first.
func (p *Program) Instantiate(config Config) (*Instance, error) {
	return p.instantiate(&config, p.engine.Instantiate)
}

var defaultArgs = []string{"program"}

func (p *Program) instantiate(config *Config, create func(engine.Config) (*engine.Instance, error)) (*Instance, error) {
	funcs, err := resolve(p.engine.Module, config.Imports)
	if err != nil {
		return nil, err
	}
	if len(config.Args) == 0 {
		config.Args = defaultArgs
	}
	in := &Instance{program: p, services: make([]host.Service, len(libraries)), warn: config.OnWarning}
	settings, err := in.engineConfig(config)
	if err != nil {
		return nil, err
	}
	if err := p.acquire(); err != nil {
		return nil, err
	}
	if in.engine, err = create(settings); err != nil {
		return nil, errors.Join(err, p.release())
	}
	for i, l := range libraries {
		service, err := l.start(in, config)
		if err != nil {
			return nil, errors.Join(err, in.Close())
		}
		in.services[i] = service
	}
	for fn, f := range funcs {
		in.engine.Bindings[fn] = engine.Binding{Call: f.Call, Service: in.services[f.library]}
	}
	if config.Logged {
		in.log = observe(in)
	}
	if config.Fuel > 0 {
		in.engine.SetFuel(config.Fuel)
	}
	return in, nil
}

func (in *Instance) engineConfig(c *Config) (engine.Config, error) {
	settings := c.wayOfRunning(in.program)
	settings.VirtualTime, settings.Strict, settings.StopAfter = c.VirtualTime, c.Strict, c.StopAfter
	settings.MaxMemory, settings.OnWake, settings.ScheduleSeed = uint64(c.MaxMemory), c.OnReady, c.ScheduleSeed
	settings.Replayable, settings.Clock = c.Logged, c.Clock
	if c.Clock != nil && c.VirtualTime {
		return settings, errors.New("virtual time is a clock of its own, so it cannot go with Config.Clock")
	}
	if c.MaxMemory < 0 || c.Fuel < 0 {
		return settings, errors.New("MaxMemory and Fuel cannot be negative")
	}
	if c.NoInterrupt && (c.Saveable || c.Fuel > 0 || c.Profile) {
		return settings, errors.New("the options Saveable, Fuel and Profile need the checks that NoInterrupt leaves out")
	}
	m := in.program.engine.Module
	settings.Global = c.Imports.globalValues(m)
	if warn := c.OnWarning; warn != nil {
		settings.OnUnlisted = func(fns []uint32) { warn(&UnlistedError{Names: whitelist.Names(m, fns)}) }
	}
	in.trace, in.profile = settings.Trace, settings.Profile
	return settings, nil
}

// Memory returns the guest's memory in place. It never moves, but a later call may return a longer
// slice. Using the slice after Close crashes the process.
func (in *Instance) Memory() []byte {
	in.thaw()
	in.log.interrupt()
	return in.engine.Memory()
}

// MemoryForReading is Memory for a caller that changes nothing, so that a log can go on.
func (in *Instance) MemoryForReading() []byte { return in.engine.Memory() }

// Local returns the host's own value for this instance under a key, which create makes at the first call.
// Imports that many instances share keep their state there. It is neither saved nor forked.
func (in *Instance) Local(key any, create func() any) any {
	value, found := in.locals[key]
	if !found {
		if value = create(); in.locals == nil {
			in.locals = map[any]any{}
		}
		in.locals[key] = value
	}
	return value
}

// Pause makes the running Run or Resume, or else the next one, return [ErrPaused] at the first place
// where the guest can stop. Unless the instance is Saveable, that is no place under an unlisted function.
func (in *Instance) Pause() {
	if in.durable != nil {
		in.durable.pauseWanted.Store(true)
	}
	in.engine.Pause()
}

// SetFuel lets an instance that was made with Config.Fuel do this much further work. One unit is one
// WebAssembly instruction, or eight bytes or elements of a bulk operation. The guest stops at the
// first loop head or recursive call after it has used more, at the same place under every list.
func (in *Instance) SetFuel(fuel int64) { in.engine.SetFuel(fuel) }

// FuelUsed returns all the fuel that an instance made with Config.Fuel has used, before any snapshot too.
func (in *Instance) FuelUsed() int64 { return in.engine.FuelUsed() }

// WriteTrace writes what an instance made with Config.Trace has recorded, for emterp whitelist.
func (in *Instance) WriteTrace(w io.Writer) error {
	if in.trace == nil {
		return errors.New("the instance was made without Config.Trace")
	}
	_, err := in.trace.WriteTo(w)
	return err
}

// Close abandons any call in progress, and frees the guest's memory and files.
func (in *Instance) Close() error {
	if in.closed {
		return nil
	}
	in.flushStreams()
	err := in.engine.Close()
	if errors.Is(err, ErrBusy) {
		return err
	}
	in.closed = true
	in.thaw()
	if in.durable != nil {
		err = errors.Join(err, in.durable.end())
	} else if in.ended {
		err = errors.Join(err, in.wasi().KeepChanges())
	}
	if in.checker != nil {
		err = errors.Join(err, in.checker.Close())
	}
	for _, service := range in.services {
		if service != nil {
			err = errors.Join(err, service.Close())
		}
	}
	if in.durable != nil { // the next process may have the job only once the services have let go of its files
		err = errors.Join(err, in.durable.close())
	}
	return errors.Join(err, in.program.release())
}
