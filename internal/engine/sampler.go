package engine

import (
	"math/rand/v2"
	"time"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/profile"
	"github.com/emterp/emterp/internal/rewrite"
	"github.com/emterp/emterp/vm"
)

// sampler takes the samples of a profile. Fuel says when to look at the clock, since that works alike in every engine
// and at every instruction. Each activity keeps an account of its time, and is sampled when it is owed a period.
type sampler struct {
	*crossings
	current activity
	owed    [activities]time.Duration
	counted time.Duration // the CPU time that has gone into owed
	// interval is the mean fuel between looks, and looked is what counted was at the last.
	interval int64
	looked   time.Duration
	jitter   rand.PCG
	frames   []profile.Frame
}

type activity uint8

const (
	interpreting activity = iota
	runningCompiled
	inImport
	activities
)

const (
	// The time since the last look goes to the code that runs at the next. So looks come sooner in slow code,
	// such as code that misses the cache, which would otherwise pass much of its time on to what follows it.
	shortestInterval, longestInterval = 1 << 9, 1 << 14
	looksPerPeriod                    = 128

	sampledFrames = 128
)

func (in *Instance) startSampling() {
	in.sampler = &sampler{crossings: &in.crossings, interval: shortestInterval}
	in.cpu.TimesAll = true
	in.crossings.host = sampledServices{(*services)(in)}
	in.sampler.schedule()
}

// schedule varies the interval, so as not to fall in step with a loop.
func (p *sampler) schedule() {
	p.meter.lookAt = p.meter.fuelUsed() + p.interval/2 + int64(p.jitter.Uint64()%uint64(p.interval))
}

func (p *sampler) switchTo(next activity) {
	if next != p.current {
		p.count()
		p.current = next
	}
}

func (p *sampler) count() {
	now := p.cpu.Total()
	p.owed[p.current] += now - p.counted
	p.counted = now
}

func (p *sampler) isOwedSample() bool { return p.owed[p.current] >= p.config.Profile.Period() }

// look reports whether to sample the guest's code now.
func (p *sampler) look() bool {
	if p.meter.fuelUsed() <= p.meter.lookAt {
		return false
	}
	p.count()
	wanted, taken := p.config.Profile.Period()/looksPerPeriod, max(p.counted-p.looked, 1)
	p.interval, p.looked = min(max(p.interval*int64(wanted)/int64(taken), shortestInterval), longestInterval), p.counted
	p.schedule()
	return p.isOwedSample()
}

// runMachine is [vm.Machine.Run].
func (p *sampler) runMachine(s *stack) vm.Event {
	m := s.machine
	p.switchTo(interpreting)
	event := m.Run()
	if event == vm.Trapped {
		return event
	}
	*p.globals.budget() = m.Budget
	if !p.look() {
		return event
	}
	depth, calling := m.Depth(), event == vm.Calls
	if event == vm.Expired && m.Top().PC == 0 { // the work was the caller's
		depth, calling = depth-1, true
	}
	p.frames = p.frames[:0]
	p.record(s, depth, calling, "vm")
	return event
}

// runImport is an attempt at an import.
func (p *sampler) runImport(s *stack, fn uint32, call *host.Call) host.Status {
	b, caller := &p.Bindings[fn], p.current
	p.switchTo(inImport)
	status := b.Call(b.Service, call)
	p.count()
	if p.isOwedSample() {
		p.frames = append(p.frames[:0], profile.Frame{Func: fn})
		p.record(s, s.machine.Depth(), true, "import")
	}
	p.current = caller
	return status
}

// record adds to frames those of a stack from a depth down, and makes a sample of them. calling is about the first.
func (p *sampler) record(s *stack, depth int, calling bool, engine string) {
	for levels := s.levels; depth >= 0 && len(p.frames) < sampledFrames; depth, calling = depth-1, true {
		if last := len(levels) - 1; last >= 0 && levels[last].depth == depth {
			l := &levels[last]
			levels = levels[:last]
			p.addCompiled(l)
			if l.loop != nil {
				continue // the VM's frame is the same call
			}
		}
		if s.machine.Func(depth) != vm.Barrier {
			place := s.machine.Place(depth)
			p.frames = append(p.frames, profile.Frame{Func: place.Func, Offset: p.origin(place, calling)})
		}
	}
	if depth > 0 {
		p.omitFrames()
	}
	if len(p.frames) == 0 {
		return
	}
	// The rest is carried over, as a timer would. Otherwise the code that follows a sample would never get the next.
	rest := p.owed[p.current] % max(p.config.Profile.Period(), 1)
	p.config.Profile.Add(profile.Sample{Frames: p.frames, Engine: engine, Thread: p.scheduler.threadID(), Time: p.owed[p.current] - rest})
	p.owed[p.current], p.counted = rest, p.cpu.Total() // the time that this took is not the guest's
	p.looked = p.counted
}

func (p *sampler) addCompiled(l *level) {
	frames, truncated := l.callers(sampledFrames)
	for _, f := range frames {
		if !p.Program.isImport(f.Func) {
			p.frames = append(p.frames, profile.Frame(f))
		}
	}
	if truncated {
		p.omitFrames()
	}
}

func (p *sampler) omitFrames() {
	if last := len(p.frames) - 1; last >= 0 && p.frames[last] != profile.Omitted {
		p.frames = append(p.frames, profile.Omitted)
	}
}

// sampledServices is the host of compiled code in an instance that has a sampler.
type sampledServices struct{ *services }

func (in sampledServices) noteCallers() *stack {
	s := in.scheduler.running
	l := s.topLevel()
	l.callers = in.crossings.compiled.Callers(l.loop)
	return s
}

func (in sampledServices) Import(fn uint32, values []uint64) bool {
	s := in.noteCallers()
	goesOn := in.crossings.returnToCompiled(s, in.scheduler.callImport(s, fn, values))
	in.sampler.switchTo(runningCompiled)
	return goesOn
}

func (in sampledServices) Serve(index uint32, values []uint64) bool {
	p := in.sampler
	switch kind := p.build.module.Services[index].Kind; {
	case kind == rewrite.Stub:
		in.noteCallers()
	case (kind == rewrite.Poll || kind == rewrite.PollHot) && p.look():
		s := in.noteCallers()
		p.frames = p.frames[:0]
		p.record(s, s.machine.Depth(), true, p.build.backend)
	}
	goesOn := in.services.Serve(index, values)
	p.switchTo(runningCompiled)
	return goesOn
}
