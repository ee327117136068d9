package emterp

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/wasi"
	"github.com/emterp/emterp/internal/state/jobdir"
)

const (
	// betweenStops is how often the guest is stopped, to sync its journal or to take a checkpoint.
	betweenStops = 2 * time.Second
	// workPerCost keeps checkpoints to a small share of the time.
	workPerCost = 20
	// maxJournalBytes is about the most that a recovery reads.
	maxJournalBytes = 32 << 20
	// shortWait is not worth an entry.
	shortWait = 10 * time.Millisecond
)

// durableRun stores an instance as it runs. Nothing leaves the process until all that led to it follows
// from the journal, so whatever a recovery does again is the same as before.
type durableRun struct {
	in     *Instance
	folder *jobdir.Dir
	base   *Base
	// sinceBase is how much memory the checkpoints against the base have held together.
	sinceBase int64

	timer       *time.Timer
	pauseWanted atomic.Bool // by the owner

	work time.Duration // since the last checkpoint, as sampled at the stops
	cost time.Duration // of the last checkpoint
	// unstored says that the guest has called an import since the last entry, and undetermined that a recovery might get another result.
	unstored, undetermined bool
	unsynced               bool
	failure                error   // after which nothing more is stored
	status                 *uint32 // once the guest has exited
}

func (d *durableRun) position() wasi.Checkpoint {
	return wasi.Checkpoint{Log: d.folder.UndoLog(), ID: d.folder.Position(), Folder: d.folder.Path, IsStart: d.folder.Base == 0}
}

// checkpoint takes a new base too once that costs less than the changes from the old one have.
func (d *durableRun) checkpoint() error {
	began := time.Now()
	if err := d.in.wasi().PrepareToStore(); err != nil {
		return err
	}
	if err := d.sync(); err != nil {
		return err
	}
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
	d.sinceBase += c.Size()
	d.work, d.cost = 0, time.Since(began)
	d.unstored, d.undetermined = false, false
	return d.in.wasi().LogChanges(d.position())
}

func (d *durableRun) storeEntry() error {
	if err := d.in.wasi().PrepareToStore(); err != nil {
		return err
	}
	entry, err := d.in.log.cut()
	if err == nil {
		err = d.folder.Append(entry)
	}
	if err != nil {
		return err
	}
	d.unstored, d.undetermined, d.unsynced = false, false, true
	return d.in.wasi().LogChanges(d.position())
}

// sync makes the journal outlast a power cut, and first the host's files, on which it relies.
func (d *durableRun) sync() error {
	if err := d.in.wasi().SyncOutside(); err != nil || !d.unsynced {
		return err
	}
	d.unsynced = false
	return d.folder.Sync()
}

func (d *durableRun) fail(err error) error {
	d.failure = fmt.Errorf("%s: %w; the job can go on from its last stored state", d.folder.Path, err)
	return d.failure
}

func (d *durableRun) attempt(fn uint32, c *host.Call, attempt func() host.Status) host.Status {
	if d.failure != nil {
		return c.Trap(d.failure)
	}
	var toFile, leaves bool
	switch d.in.program.engine.Module.Funcs[fn].Import.Name {
	case "fd_write", "fd_send", "sock_send":
		toFile, leaves = d.in.wasi().WritesToFile(c.U32(0)), d.in.wasi().LeavesProcess(c.U32(0))
	case "fd_sync", "fd_datasync":
		// The undo log belongs to the last entry. Without that on the disk, the synced file could not be put back.
		if d.unsynced {
			if err := d.sync(); err != nil {
				return c.Trap(d.fail(err))
			}
		}
	}
	// A recovery passes over what a file has already, so only other outputs need an entry for every write.
	if leaves && (d.undetermined || d.unstored && !toFile) {
		if err := d.storeEntry(); errors.Is(err, ErrNeedsCheckpoint) {
			d.in.engine.Pause()
			return c.Block(host.Output, 0)
		} else if err != nil {
			return c.Trap(d.fail(err))
		}
	}
	isFirst, status := !c.Wait.Retry, attempt()
	isNews := isFirst || status != host.Blocked || c.Wait.Kind == host.Output
	isCertain := toFile && status == host.Done && uint32(c.Stack[0]) == 0
	d.unstored, d.undetermined = d.unstored || isNews, d.undetermined || !isCertain
	if status == host.Blocked && d.unstored && isWorthAnEntry(c) || d.in.wasi().CannotTakeBack() {
		if err := d.storeEntry(); errors.Is(err, ErrNeedsCheckpoint) {
			d.in.engine.Pause()
		} else if err != nil {
			return c.Trap(d.fail(err))
		}
	}
	return status
}

// isWorthAnEntry reports whether a blocked import may wait long.
func isWorthAnEntry(c *host.Call) bool {
	if c.Wait.Kind == host.Output || c.Env.Virtual && c.Wait.Until != host.Forever {
		return false
	}
	return time.Duration(c.Wait.Until-c.Env.Now()) >= shortWait
}

// stopped follows each stop of the engine, and reports whether it was only for the run's own sake.
func (d *durableRun) stopped(outcome engine.Outcome, failure error) (again bool, err error) {
	if d.failure != nil {
		return false, d.failure
	}
	if outcome == engine.Paused && failure == nil {
		again = !d.pauseWanted.Swap(false)
		d.timer.Reset(betweenStops)
		if _, waiting := d.in.engine.Waiting(); again && !waiting {
			d.work += betweenStops
		}
	}
	if err := d.storeAtStop(again || outcome == engine.Suspended); err != nil {
		return false, d.fail(err)
	}
	if exit, exited := errors.AsType[*engine.ExitError](failure); exited {
		d.status = &exit.Code
	} else if failure == nil && outcome == engine.Finished {
		d.status = new(uint32)
	}
	return again, failure
}

// storeAtStop leaves out a costly checkpoint if the guest is about to go on, which isBrief says.
func (d *durableRun) storeAtStop(isBrief bool) error {
	in := d.in
	if in.log.isReplaying() {
		return nil
	}
	_, waiting := in.engine.Waiting()
	isBroken := in.log.following == 0
	isDue := d.work >= max(betweenStops, workPerCost*d.cost) || d.folder.Size > maxJournalBytes
	// No entry holds a computation, so a run that is cut into short slices would never get on without this.
	losesWork := !isBrief && !waiting
	if in.InProgress() && !in.Torn() && (isBroken || isDue || losesWork) {
		return d.checkpoint()
	}
	if !isBroken && (d.unstored || !isBrief) {
		if err := d.storeEntry(); err != nil {
			return err
		}
	}
	return d.sync()
}

// end marks an exit only at Close, so that the owner has first had its chance to take the guest's files.
func (d *durableRun) end() error {
	d.timer.Stop()
	if d.status == nil {
		return nil
	}
	err := d.in.wasi().PrepareToStore()
	if err == nil {
		err = d.in.wasi().SyncOutside()
	}
	if err == nil {
		err = d.folder.End(*d.status)
	}
	if err != nil {
		return d.fail(err)
	}
	return d.in.wasi().KeepChanges()
}

func (d *durableRun) close() (err error) {
	if d.base != nil {
		err = d.base.Close()
	}
	return errors.Join(err, d.folder.Close())
}
