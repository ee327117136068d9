package emterp

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/emterp/emterp/internal/debug/debugger"
	"github.com/emterp/emterp/internal/debug/proc"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/state/record"
)

// Debug starts a guest under a debugger, before its first instruction or, unless snapshot is nil, where
// that was saved. Each restart uses config again, and rewinds its Stdin if that can seek. If config.Args has no more
// than the program's name, a restart takes the arguments of the last snapshot.
func (p *Program) Debug(config Config, options DebugOptions, snapshot io.Reader) (*Debugger, error) {
	rewindInput := rewinder(config.Stdin)
	return p.debug(config, options, snapshot, func(interpreted *Program, snapshot io.Reader, config Config) (*Instance, error) {
		if snapshot != nil {
			return interpreted.Restore(snapshot, config)
		}
		rewindInput()
		return interpreted.Instantiate(config)
	})
}

// debug gets each of its guests from open.
func (p *Program) debug(config Config, options DebugOptions, snapshot io.Reader, open func(*Program, io.Reader, Config) (*Instance, error)) (*Debugger, error) {
	if config.NoInterrupt || config.Fuel != 0 || config.StopAfter != 0 || config.Trace || config.Profile {
		return nil, errors.New("a debugger decides when its guest stops, so it cannot go with no-interrupt, fuel, stop-after, a trace or a profile")
	}
	if err := p.acquire(); err != nil {
		return nil, err
	}
	config.Fuel = math.MaxInt64 // the debugger's clock
	interpreted := p.interpreted()
	asGuest := func(in *Instance, err error) (*debugger.Guest, error) {
		if err != nil {
			return nil, err
		}
		in.journalEmbeddersWrites()
		return in.asGuest(proc.Attach(in.engine, p.engine, interpreted.engine), config.OnGuestEnd)
	}
	hasOwnArgs := len(config.Args) > 1
	start := func(snapshot io.Reader, stdout io.Writer) (*debugger.Guest, error) {
		config.Stdout = stdout
		in, err := open(interpreted, snapshot, config)
		if err == nil && snapshot != nil && !hasOwnArgs {
			config.Args = in.wasi().Args()
		}
		return asGuest(in, err)
	}
	core, err := debugger.New(debugger.Target{
		Module: p.engine.Module, Bytecode: interpreted.engine.Image(), Info: p.debugInfo(),
		Stdout: config.Stdout, Start: start, Close: p.release,
	}, debugger.Options(options), snapshot)
	if err != nil {
		return nil, err
	}
	return &Debugger{core}, nil
}

// journalEmbeddersWrites lets the debugger replay what Go imports write, which does not pass through their host.Call.
func (in *Instance) journalEmbeddersWrites() {
	for fn, live := range in.engine.Bindings {
		if live.Service != in.services[0] {
			continue
		}
		in.engine.Bindings[fn].Call = func(service host.Service, c *host.Call) host.Status {
			outer := in.debugJournal
			in.debugJournal = cmp.Or(c.Journal, outer)
			defer func() { in.debugJournal = outer }()
			return live.Call(service, c)
		}
	}
}

// interpreted returns the program with every function as bytecode. It has nothing of its own to close.
func (p *Program) interpreted() *Program {
	twin := newProgram(p.file)
	twin.engine, twin.bundles, twin.carried = p.engine.Interpreted(), p.bundles, p.carried
	return twin
}

func rewinder(r io.Reader) func() {
	if seeker, ok := r.(io.Seeker); ok {
		if start, err := seeker.Seek(0, io.SeekCurrent); err == nil {
			return func() { _, _ = seeker.Seek(start, io.SeekStart) } // it could seek a moment ago
		}
	}
	return func() {}
}

// asGuest hands the instance over to a debugger, with its main begun. onEnd, if not nil, precedes its closing.
func (in *Instance) asGuest(process proc.Process, onEnd func(*Instance)) (*debugger.Guest, error) {
	var err error
	if !in.started {
		err = in.startMain()
	} else if !in.InProgress() {
		err = errors.New("the snapshot is of a program that has ended")
	}
	if err != nil {
		return nil, errors.Join(err, in.Close())
	}
	end := func() error {
		if onEnd != nil {
			onEnd(in)
		}
		return in.Close()
	}
	return &debugger.Guest{Process: process, Services: in.services, Save: in.saveWith, Close: end}, nil
}

// saveWith is Save as if the services had these states, unless they are nil.
func (in *Instance) saveWith(w io.Writer, states [][]byte) error {
	if in.log != nil && in.log.endsWithLog {
		return errors.New("a job's log does not hold its files at each moment, so this one cannot be saved")
	}
	past := Instance{program: in.program, engine: in.engine, services: slices.Clone(in.services), started: in.started}
	for i, state := range states {
		past.services[i] = savedService{in.services[i], state}
	}
	return past.Save(w)
}

type savedService struct {
	host.Service
	state []byte
}

func (s savedService) Save() (record.Parts, error) {
	if s.state == nil {
		return nil, nil
	}
	return record.Parts{s.state}, nil
}
