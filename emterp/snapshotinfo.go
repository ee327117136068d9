package emterp

import (
	"crypto/sha256"
	"io"
	"time"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/state/snapshot"
)

// SnapshotInfo is what a snapshot tells without its program.
type SnapshotInfo struct {
	// Program is the SHA-256 of the program's Source.
	Program [sha256.Size]byte
	// NeedsBase says that it holds only the changes from a [Base].
	NeedsBase bool
	// Deadline is when the guest next has work to do by its wall clock, if it is restored with Config.Clock.
	// It is zero if time alone does not end its wait.
	Deadline time.Time
}

// ReadSnapshotInfo reads only the start of a snapshot, so damage in the rest goes unnoticed.
func ReadSnapshotInfo(source io.Reader) (SnapshotInfo, error) {
	r, err := snapshot.Open(source)
	if err != nil {
		return SnapshotInfo{}, err
	}
	defer r.Close()
	var l savedLineage
	for _, service := range r.Services {
		if service.Name == "lineage" {
			err = lineageFormat.Read(service.Data, l.read)
		}
	}
	return SnapshotInfo{r.Module, r.HasBase(), deadline(r.State.NextDue(), l.epoch)}, err
}

// deadline turns a monotonic time into one of the wall clock.
func deadline(until, epoch int64) time.Time {
	if until == host.Forever {
		return time.Time{}
	}
	return time.Unix(0, epoch).Add(time.Duration(until))
}
