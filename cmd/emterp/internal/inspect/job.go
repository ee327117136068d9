package inspect

import (
	"fmt"
	"io"
	"os"

	"github.com/emterp/emterp/internal/state/jobdir"
)

// Job describes the folder of a durable run. ExitStatus is absent until the job has ended.
type Job struct {
	ExitStatus   *uint32   `json:"exitStatus,omitempty"`
	Checkpoints  uint64    `json:"checkpoints"`
	Entries      int       `json:"logEntries"`
	JournalBytes int64     `json:"journalBytes"`
	BaseBytes    int64     `json:"usedBaseBytes"`
	Checkpoint   *Snapshot `json:"checkpoint"`
}

// ReadJob verifies and describes a job's folder, and changes nothing.
func ReadJob(dir string) (*Job, error) {
	state, err := jobdir.Read(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	basePath, checkpointPath := state.Snapshots(dir)
	base, err := ReadSnapshotFile(basePath)
	if err != nil {
		return nil, err
	}
	d := &Job{Checkpoints: state.Checkpoint, Entries: len(state.Entries), JournalBytes: state.Size, BaseBytes: base.UsedBytes}
	if state.Ended {
		d.ExitStatus = &state.Status
	}
	d.Checkpoint, err = ReadSnapshotFile(checkpointPath)
	return d, err
}

// ReadSnapshotFile is ReadSnapshot of a path.
func ReadSnapshotFile(path string) (*Snapshot, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	report, err := ReadSnapshot(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return report, nil
}

// Print writes the description as text.
func (d *Job) Print(w io.Writer) {
	status := "not ended"
	if d.ExitStatus != nil {
		status = fmt.Sprint("ended with status ", *d.ExitStatus)
	}
	PrintRows(w, [][2]string{
		{"job", status},
		{"base", size(d.BaseBytes) + " of memory in use"},
		{"log", fmt.Sprintf("%d entries in %s, since checkpoint %d", d.Entries, size(d.JournalBytes), d.Checkpoints)},
	})
	fmt.Fprintln(w, "\nAt that checkpoint:")
	d.Checkpoint.Print(w)
}
