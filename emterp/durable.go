package emterp

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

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
// The arguments must be the same too, apart from the first. If the job has ended, the error is an [EndedError].
func (p *Program) InstantiateDurable(dir string, config Config) (*Instance, error) {
	if config.StopAfter != 0 || config.Fuel != 0 {
		return nil, errors.New("a recovery repeats work and suspensions, so a durable run cannot go with Fuel or StopAfter")
	}
	folder, err := jobdir.Open(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	config.Saveable, config.Logged = true, true
	if config.Clock == nil && !config.VirtualTime {
		config.Clock = time.Now
	}
	d := &durableRun{folder: folder}
	if err := d.open(p, config); err != nil {
		if d.in != nil {
			err = errors.Join(err, d.in.Close())
		}
		return nil, errors.Join(fmt.Errorf("%s: %w", dir, err), d.close())
	}
	d.in.durable, d.in.log.onAttempt = d, d.attempt
	d.timer = time.AfterFunc(betweenStops, d.in.engine.Pause)
	return d.in, nil
}

func (d *durableRun) open(p *Program, config Config) (err error) {
	folder := d.folder
	config.resumed = new(d.position())
	switch {
	case folder.Ended:
		return cmp.Or[error](wasi.RefillOutputs(folder.Path, config.Stdout, config.Stderr), &EndedError{folder.Status})
	case folder.Base == 0:
		if d.in, err = p.Instantiate(config); err != nil {
			return err
		}
		return d.checkpoint()
	}
	if d.in, d.base, err = p.replayFolder(folder.Path, &folder.State, config); err != nil {
		return err
	}
	folder.Entries = nil
	if first := afterName(d.in.wasi().Args()); !slices.Equal(first, afterName(config.Args)) {
		return fmt.Errorf("the job was started with the arguments %q: give it those, or use another folder", first)
	}
	if err := d.in.wasi().LogChanges(d.position()); err != nil {
		return err
	}
	d.in.wasi().InheritUnsynced()
	d.unsynced = true
	return nil
}

func afterName(args []string) []string { return args[min(1, len(args)):] }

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
