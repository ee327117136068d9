package emterp

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/wasi"
	"github.com/emterp/emterp/internal/state/jobdir"
)

// EndedError reports that the job in a folder has run to its end already.
type EndedError struct{ Code uint32 }

// Error says how to run the job again.
func (e *EndedError) Error() string {
	return fmt.Sprintf("the job has ended already, with status %d: remove its folder to run it again", e.Code)
}

// InstantiateDurable starts a job that keeps its state in a folder or, if the folder has one, goes on with that.
// The process may be killed at any instant. The guest is Saveable and Logged, and sleeps by the wall clock.
// Only Run and Resume may drive it, and it needs the same mounts and input each time, as with [Program.RestoreFile].
func (p *Program) InstantiateDurable(dir string, config Config) (*Instance, error) {
	folder, err := jobdir.Open(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	config.Saveable, config.Logged = true, true
	if config.Clock == nil && !config.VirtualTime {
		config.Clock = time.Now
	}
	d := &durableRun{folder: folder}
	switch {
	case folder.Ended:
		err = &EndedError{folder.Status}
	case folder.Base == 0:
		if d.in, err = p.Instantiate(config); err == nil {
			err = d.checkpoint()
		}
	default:
		config.resumed = new(d.position())
		if d.in, d.base, err = p.replayFolder(dir, &folder.State, config); err == nil {
			folder.Entries = nil
			d.in.logChanges(d.position())
		}
	}
	if err != nil {
		if d.in != nil {
			err = errors.Join(err, d.in.Close())
		}
		return nil, errors.Join(fmt.Errorf("%s: %w", dir, err), d.close())
	}
	d.in.durable, d.in.log.onAttempt = d, d.attempt
	d.noteWork(true)
	d.timer = time.AfterFunc(workBetweenCheckpoints, d.requestStop)
	return d.in, nil
}

func (p *Program) replayFolder(dir string, state *jobdir.State, config Config) (in *Instance, base *Base, err error) {
	basePath, checkpointPath := state.Snapshots(dir)
	err = readFile(basePath, func(r io.Reader) (err error) {
		base, err = p.OpenBase(r, config.MaxMemory)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	config.Base = base
	err = readFile(checkpointPath, func(r io.Reader) (err error) {
		in, err = p.Replay(r, state.Entries, config)
		return err
	})
	return in, base, err
}

func readFile(path string, read func(io.Reader) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // only read
	return read(bufio.NewReaderSize(f, 1<<16))
}

// A recovery repeats at most about this much work, and reads at most about this much journal.
const (
	workBetweenCheckpoints = 2 * time.Second
	maxJournalBytes        = 32 << 20
	// A shorter wait is not worth an entry, and the journal is synced only before a longer one.
	shortWait, longWait = 10 * time.Millisecond, time.Second
)

// durableRun stores an instance as it runs. Nothing leaves the process until all that led to it is in the journal,
// so whatever a recovery does again is the same as before.
type durableRun struct {
	in     *Instance
	folder *jobdir.Dir
	base   *Base
	// sinceBase is how much memory the checkpoints against the base have held together.
	sinceBase int64

	timer                   *time.Timer
	stopWanted, pauseWanted atomic.Bool

	work         time.Duration // since the last checkpoint
	workingSince time.Time     // zero during a wait
	cost         time.Duration // of the last checkpoint
	unstored     bool          // the guest has observed something since the last entry
	status       *uint32       // once the guest has exited
}

func (d *durableRun) position() wasi.Checkpoint {
	return wasi.Checkpoint{Log: d.folder.UndoLog(), ID: d.folder.Position()}
}

func (d *durableRun) requestStop() {
	d.stopWanted.Store(true)
	d.in.engine.Pause()
}

// checkpoint takes a new base too once that costs less than the changes from the old one have.
func (d *durableRun) checkpoint() (err error) {
	began := time.Now()
	var saveBase func(io.Writer) error
	if d.base == nil || d.sinceBase > d.base.Size() {
		fresh, err := d.in.Freeze()
		if err != nil {
			return err
		}
		if d.base != nil {
			_ = d.base.Close() // it was only read
		}
		d.base, d.sinceBase, saveBase = fresh, 0, fresh.Save
	}
	c, err := d.in.Checkpoint(d.base)
	if err == nil {
		err = d.folder.Restart(saveBase, c.Save)
	}
	if err != nil {
		return err
	}
	d.in.logChanges(d.position())
	d.sinceBase += c.Size()
	d.work, d.cost, d.unstored = 0, time.Since(began), false
	return nil
}

func (d *durableRun) storeEntry(sync bool) error {
	entry, err := d.in.log.cut()
	if err == nil {
		err = d.folder.Append(entry)
	}
	if err != nil {
		return err
	}
	ended := d.in.ended
	d.in.logChanges(d.position())
	if d.in.ended, d.unstored = ended, false; sync {
		return d.folder.Sync()
	}
	return nil
}

// storeError is a failure to keep the job, for which the guest is not to blame.
type storeError struct{ error }

func (d *durableRun) failed(err error) error {
	d.in.log.interrupt()
	return storeError{fmt.Errorf("%s: %w; the job can go on from its last stored state", d.folder.Path, err)}
}

func (e storeError) Unwrap() error { return e.error }

var sendingImports = []string{"fd_write", "fd_send", "sock_send"}

func (d *durableRun) attempt(fn uint32, c *host.Call, attempt func() host.Status) host.Status {
	name := d.in.program.engine.Module.Funcs[fn].Import.Name
	if d.unstored && slices.Contains(sendingImports, name) && d.in.wasi().LeavesProcess(c.U32(0)) {
		if err := d.storeEntry(false); errors.Is(err, ErrNeedsCheckpoint) {
			d.requestStop()
			return c.Block(host.Output, 0)
		} else if err != nil {
			return c.Trap(d.failed(err))
		}
	}
	isFirst, status := !c.Wait.Retry, attempt()
	d.unstored = d.unstored || isFirst || status != host.Blocked
	d.noteWork(status != host.Blocked)
	if status != host.Blocked || !d.unstored || c.Wait.Kind == host.Output {
		return status
	}
	if wait := time.Duration(c.Wait.Until - c.Env.Now()); wait >= shortWait && (!c.Env.Virtual || c.Wait.Until == host.Forever) {
		if err := d.storeEntry(wait >= longWait); errors.Is(err, ErrNeedsCheckpoint) {
			d.requestStop()
		} else if err != nil {
			return c.Trap(d.failed(err))
		}
	}
	return status
}

func (d *durableRun) noteWork(working bool) {
	switch {
	case working && d.workingSince.IsZero():
		d.workingSince = time.Now()
	case !working && !d.workingSince.IsZero():
		d.work, d.workingSince = d.work+time.Since(d.workingSince), time.Time{}
	}
}

// stopped follows each stop of the engine, and reports whether it was only for the run's own sake.
func (d *durableRun) stopped(outcome engine.Outcome, failure error) (again bool, err error) {
	if stored, ok := errors.AsType[storeError](failure); ok {
		return false, stored
	}
	if outcome == engine.Paused && failure == nil {
		isOurs, isCallers := d.stopWanted.Swap(false), d.pauseWanted.Swap(false)
		again = isOurs && !isCallers
		d.timer.Reset(workBetweenCheckpoints)
	}
	if err := d.storeAtStop(again || outcome == engine.Suspended); err != nil {
		return false, d.failed(err)
	}
	if exit, exited := errors.AsType[*engine.ExitError](failure); exited {
		d.status = &exit.Code
	} else if failure == nil && outcome == engine.Finished {
		d.status = new(uint32)
	}
	return again, failure
}

func (d *durableRun) storeAtStop(isBrief bool) error {
	const workPerCost = 20
	in := d.in
	_, waiting := in.engine.Waiting()
	if in.log.isReplaying() {
		return nil
	}
	d.noteWork(false)
	defer d.noteWork(!waiting)
	isBroken := in.log.following == 0
	isCostly := d.work >= max(workBetweenCheckpoints, workPerCost*d.cost) || d.folder.Size > maxJournalBytes
	switch {
	case in.InProgress() && !in.Torn() && (isBroken || isCostly):
		return d.checkpoint()
	case isBroken || isBrief && !d.unstored:
		return nil
	}
	return d.storeEntry(true)
}

// close marks the end only now, so that the owner has first had its chance to take the guest's files.
func (d *durableRun) close() (err error) {
	if d.timer != nil {
		d.timer.Stop()
	}
	if d.status != nil {
		err = d.folder.End(*d.status)
	}
	if d.base != nil {
		err = errors.Join(err, d.base.Close())
	}
	return errors.Join(err, d.folder.Close())
}
