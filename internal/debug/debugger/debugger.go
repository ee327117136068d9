// Package debugger steps a guest forwards and backwards. The terminal, the debug adapter and the
// browser page are thin layers over it.
//
// Fuel is its clock. Going back is restoring a checkpoint and running forwards again, while the
// recorded results of imports stand in for the host, whose services stay at the newest moment.
package debugger

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/emterp/emterp/internal/debug/debuginfo"
	"github.com/emterp/emterp/internal/debug/memcheck"
	"github.com/emterp/emterp/internal/debug/proc"
	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

// DefaultHistoryBytes is the default of Options.HistoryBytes.
const DefaultHistoryBytes = 256 << 20

// Options says how a guest is debugged.
type Options struct {
	// Check stops the guest at memory errors, and lists its leaks when it exits.
	Check bool
	// Native lets Continue and its reverse run the program under its own list, compiled code included, apart from
	// the functions that hold a breakpoint, and while there is no watchpoint. It cannot go with Check.
	Native bool
	// HistoryBytes bounds the checkpoints and the record of imports. The oldest history goes first.
	HistoryBytes int64
	// BeforeRead, if not nil, is called during Move before the guest reads its standard input, unless
	// the read is a replay. If Move's context has ended when it returns, the read is put off.
	BeforeRead func()
}

// Guest is a process that counts fuel, with its call begun, and what the debugger needs of its owner.
type Guest struct {
	Process  proc.Process
	Services []host.Service
	// Save writes a snapshot in which the services have these states or, if that is nil, their own.
	Save  func(w io.Writer, services [][]byte) error
	Close func() error
}

// Target is a program to debug.
type Target struct {
	Module *wasm.Module
	// Bytecode has every function of the module, without stops.
	Bytecode *vm.Image
	Info     *debuginfo.Info
	Stdout   io.Writer
	// Start makes a guest on Bytecode that writes to stdout, from a snapshot unless that is nil.
	Start func(snapshot io.Reader, stdout io.Writer) (*Guest, error)
	// Close follows the closing of the last guest.
	Close func() error
}

// Debugger controls one guest. Only one goroutine may use it at a time: to act on a running guest, end
// Move's context and wait for it to return.
type Debugger struct {
	target  Target
	options Options
	info    *debuginfo.Info
	code    *code
	sources map[string][]string
	warming sync.WaitGroup

	breakpoints []*breakpoint
	lastID      int

	*session
}

// session is what Restart and Load replace.
type session struct {
	guest   *Guest
	in      proc.Process
	checker *memcheck.Checker
	output  *output
	history history
	journal journal
	current *forwardRun // the one under way
	stop    Stop
	// unfinished goes on with the motion that has been paused, if one has.
	unfinished func(context.Context) (Stop, error)
	// end is the tick after the guest's last, while it is stopped there.
	end      tick
	restored bool // from a snapshot
	// followed is the thread that the motion under way follows, and lastFollowed that of the last one.
	followed, lastFollowed uint32
}

// New starts a guest, from a snapshot unless that is nil. It takes over the target, even if it fails.
func New(target Target, options Options, snapshot io.Reader) (*Debugger, error) {
	options.HistoryBytes = cmp.Or(options.HistoryBytes, DefaultHistoryBytes)
	d := &Debugger{target: target, options: options, info: target.Info, code: newCode(target), sources: map[string][]string{}}
	err := errors.New("memory checks need the VM, so Check cannot go with Native")
	if !options.Check || !options.Native {
		err = d.Load(snapshot)
	}
	if err != nil {
		return nil, errors.Join(err, target.Close())
	}
	d.warming.Go(func() { d.code.fine() })
	return d, nil
}

// Load replaces the guest by one from a snapshot of the same program, or by a new one if that is nil.
// Breakpoints stay, watchpoints go, and history begins anew. If it fails, the guest is as it was.
func (d *Debugger) Load(snapshot io.Reader) error {
	s := &session{output: &output{to: d.target.Stdout}, stop: Stop{Reason: Entry}, restored: snapshot != nil}
	var err error
	if s.guest, err = d.target.Start(snapshot, s.output); err != nil {
		return err
	}
	s.in = s.guest.Process
	s.checker, err = memcheck.New(s.in, memcheck.Options{Errors: d.options.Check, Resumed: snapshot != nil, Info: func() *debuginfo.Info { return d.info }})
	if err != nil {
		return errors.Join(err, s.guest.Close())
	}
	old := d.session
	d.session, d.code.hooks = s, s.checker.Stops()
	s.in.Intercept(engine.Hooks{
		OnStop:      func() (bool, error) { return d.onStop(), nil },
		OnAccess:    func(a vm.Access) (bool, error) { return d.onAccess(a), nil },
		KeepTrapped: true,
	})
	d.interceptImports()
	if err := d.checkpoint(); err != nil {
		d.session = old
		return errors.Join(err, s.close())
	}
	d.dropWatchpoints()
	return old.close()
}

// Restart is Load of a new guest.
func (d *Debugger) Restart() error { return d.Load(nil) }

func (s *session) close() error {
	if s == nil {
		return nil
	}
	return errors.Join(s.checker.Close(), s.guest.Close(), s.in.Release())
}

// Close ends the guest and frees its history. Nothing else may be called afterwards.
func (d *Debugger) Close() error {
	s := d.session
	if d.session = nil; s == nil {
		return nil
	}
	d.warming.Wait()
	return errors.Join(s.close(), d.target.Close())
}

var errExited = errors.New("the program has exited: go backwards, or restart it")

// Save writes the guest as it is now, also in the past, as a snapshot that resumes without a debugger.
func (d *Debugger) Save(w io.Writer) error {
	if d.stop.Reason == Exited {
		return errExited
	}
	services, err := d.journal.servicesNow()
	if err != nil {
		return err
	}
	return d.guest.Save(w, services)
}

// Damage returns why some of the program's debug information could not be read, or nil.
func (d *Debugger) Damage() error { return d.info.Damage }

// MissesHeap reports that Options.Check cannot find the program's allocator, for want of function names.
func (d *Debugger) MissesHeap() bool { return d.options.Check && !d.checker.SeesHeap() }

// Timeline says where the guest is in its history. Times count executed instructions.
type Timeline struct {
	// Oldest is as far back as it can go. Newest is as far as it has been.
	Oldest, Now, Newest int64
	// Bytes is the memory that the history takes.
	Bytes int64
}

// Timeline returns where the guest is in its history.
func (d *Debugger) Timeline() Timeline {
	now := d.in.FuelUsed()
	t := Timeline{now, now, max(now, d.history.newest), d.history.bytes() + d.journal.bytes}
	if len(d.history.checkpoints) > 0 {
		t.Oldest = d.history.checkpoints[0].state.FuelUsed
	}
	return t
}
