// Package jobdir keeps the files of a durable run, so that a crash at any instant leaves a whole state. docs/formats.md describes them.
package jobdir

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/emterp/emterp/internal/sys/atomicfile"
	"github.com/emterp/emterp/internal/sys/filelock"
)

const (
	lockName    = "lock"
	journalName = "journal"
	undoName    = "undo"
)

// Dir is the folder of one job.
type Dir struct {
	Path string
	State
	lock, journal *os.File
}

// ErrRunning reports a job that another process has open.
var ErrRunning = errors.New("another process is running this job: wait for it to end, or use another folder")

// Open makes the folder if need be, and holds it until Close. If it has no job yet, State.Base is zero.
func Open(path string) (*Dir, error) {
	if err := atomicfile.MakeFolder(path, 0o700); err != nil {
		return nil, err
	}
	if err := refuseOtherFiles(path); err != nil {
		return nil, err
	}
	lock, err := filelock.Open(filepath.Join(path, lockName), os.O_RDWR|os.O_CREATE, 0o600)
	if errors.Is(err, filelock.ErrHeld) {
		return nil, ErrRunning
	} else if err != nil {
		return nil, err
	}
	d := &Dir{Path: path, lock: lock}
	if d.State, err = Read(path); err == nil {
		if err = d.openJournal(); err == nil {
			err = d.journal.Truncate(d.Size) // a torn record goes
		}
	} else if errors.Is(err, fs.ErrNotExist) {
		err = d.refuseLostJournal()
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func refuseOtherFiles(path string) error {
	entries, err := os.ReadDir(path)
	if _, missing := os.Lstat(filepath.Join(path, lockName)); err == nil && missing != nil && len(entries) > 0 {
		if _, missing := os.Lstat(filepath.Join(path, journalName)); missing != nil {
			return errors.New("the folder holds other files: give each job an empty folder of its own")
		}
	}
	return err
}

// refuseLostJournal tells a job that was killed before its first journal from one whose journal is gone.
func (d *Dir) refuseLostJournal() error {
	checkpoints, _ := fs.Glob(os.DirFS(d.Path), "checkpoint-*.snap") // the pattern is valid
	_, noUndo := os.Lstat(d.UndoLog())
	if noUndo == nil || len(checkpoints) > 1 || len(checkpoints) == 1 && checkpoints[0] != checkpointName(1) {
		return errors.New("the job's journal is missing: put it back, or remove the folder to start again")
	}
	return nil
}

func baseName(n uint64) string       { return fmt.Sprintf("base-%d.snap", n) }
func checkpointName(n uint64) string { return fmt.Sprintf("checkpoint-%d.snap", n) }

// Snapshots returns the paths of a job's whole snapshot, and of the changes from it that the entries follow.
func (s *State) Snapshots(dir string) (base, checkpoint string) {
	return filepath.Join(dir, baseName(s.Base)), filepath.Join(dir, checkpointName(s.Checkpoint))
}

// UndoLog returns the path of the log of changes to host files.
func (d *Dir) UndoLog() string { return filepath.Join(d.Path, undoName) }

func (d *Dir) openJournal() (err error) {
	d.journal, err = os.OpenFile(filepath.Join(d.Path, journalName), os.O_WRONLY, 0)
	return err
}

// Restart stores a checkpoint, with a new base unless saveBase is nil, and begins a journal without entries.
func (d *Dir) Restart(saveBase, saveCheckpoint func(io.Writer) error) error {
	next := State{Base: d.Base, Checkpoint: d.Checkpoint + 1}
	if saveBase != nil {
		next.Base++
	}
	base, checkpoint := next.Snapshots(d.Path)
	if saveBase != nil {
		if err := atomicfile.Write(base, 0o600, saveBase); err != nil {
			return err
		}
	}
	header := next.header()
	err := atomicfile.Write(checkpoint, 0o600, saveCheckpoint)
	if err == nil {
		err = atomicfile.SyncFolder(d.Path)
	}
	if err != nil {
		return err
	}
	if d.journal != nil {
		_ = d.journal.Close() // Windows replaces no file that is open, and the checkpoint has all that this one had
		d.journal = nil
	}
	if err := atomicfile.WriteFile(filepath.Join(d.Path, journalName), header, 0o600); err != nil {
		return err
	}
	next.Size = int64(len(header))
	d.State = next
	if err := errors.Join(atomicfile.SyncFolder(d.Path), d.openJournal()); err != nil {
		return err
	}
	d.removeStale()
	return nil
}

func (d *Dir) removeStale() {
	isSnapshot := regexp.MustCompile(`^(base|checkpoint)-\d+\.snap$`).MatchString
	entries, _ := os.ReadDir(d.Path) // what stays only takes room until the next checkpoint
	for _, entry := range entries {
		if name := entry.Name(); isSnapshot(name) && name != baseName(d.Base) && name != checkpointName(d.Checkpoint) {
			_ = os.Remove(filepath.Join(d.Path, name))
		}
	}
}

// Append adds an entry, which from then on outlasts the process. Sync makes it outlast the machine.
func (d *Dir) Append(entry []byte) error { return d.append(entryRecord, entry) }

// End notes that the job is over.
func (d *Dir) End(status uint32) error {
	if err := d.append(endRecord, binary.LittleEndian.AppendUint32(nil, status)); err != nil {
		return err
	}
	return d.Sync()
}

func (d *Dir) append(kind byte, payload []byte) error {
	record := frame(kind, payload)
	if _, err := d.journal.WriteAt(record, d.Size); err != nil {
		_ = d.journal.Truncate(d.Size) // or else the next Open does
		return err
	}
	d.Size += int64(len(record))
	return nil
}

// Sync writes the journal through to its disk.
func (d *Dir) Sync() error { return d.journal.Sync() }

// Close lets another process have the job.
func (d *Dir) Close() (err error) {
	if d.journal != nil {
		err = d.journal.Close()
	}
	return errors.Join(err, d.lock.Close())
}
