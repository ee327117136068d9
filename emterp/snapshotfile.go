package emterp

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"

	"github.com/emterp/emterp/internal/host/wasi"
	"github.com/emterp/emterp/internal/sys/atomicfile"
)

// undoSuffix makes the name of a snapshot's undo log.
const undoSuffix = ".undo"

// SaveFile is [Instance.Save] to a file that only its owner can read, and that is replaced in one step.
//
// What the guest then does to host files is logged in path.undo, until it ends or is saved
// again. If it is cut short before that, [Program.RestoreFile] takes those changes back.
func (in *Instance) SaveFile(path string) error {
	if err := atomicfile.Write(path, 0o600, in.Save); err != nil {
		return err
	}
	in.logChanges(checkpointAt(path))
	return nil
}

// RestoreFile is [Program.Restore] for a job that goes on where [Instance.SaveFile] left it. It takes
// back what a run that was cut short did to host files after that, and logs changes as SaveFile does.
// The job must be given every mount that it had, and the file that it was reading as standard input.
func (p *Program) RestoreFile(path string, config Config) (*Instance, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	config.resumed = new(checkpointAt(path))
	in, err := p.Restore(bufio.NewReaderSize(f, 1<<16), config)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	in.logChanges(*config.resumed)
	return in, nil
}

func (in *Instance) logChanges(at wasi.Checkpoint) {
	in.ended = false
	err := in.wasi().LogChanges(at)
	if err != nil && in.warn != nil {
		in.warn(fmt.Errorf("if this run is cut short, its changes to files cannot be taken back: %w", err))
	}
}

// checkpointAt knows a snapshot by its size and the checksum at its end. A pipe or a device has no log.
func checkpointAt(path string) (at wasi.Checkpoint) {
	const sumSize = 4
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return at
	}
	f, err := os.Open(path)
	if err != nil {
		return at
	}
	defer f.Close() //nolint:errcheck // only read
	if _, err := f.ReadAt(at.ID[:sumSize], info.Size()-sumSize); err == nil {
		binary.LittleEndian.PutUint64(at.ID[sumSize:], uint64(info.Size()))
		at.Log = path + undoSuffix
	}
	return at
}
