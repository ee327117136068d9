package undo

import (
	"errors"
	"io"
	"os"

	"github.com/emterp/emterp/internal/sys/atomicfile"
	"github.com/emterp/emterp/internal/sys/filelock"
)

// Reuse is Create in a folder that holds only the job's files. A log that is there never ceases to exist.
func Reuse(path string, id ID) (*Log, error) {
	file, err := filelock.Open(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	l := &Log{path: path, file: file, files: map[string]*tracked{}, unsynced: atomicfile.Unsynced{}}
	if err := l.Reset(id); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return l, nil
}

// Reset lets the changes so far stand, and makes this the empty log of a later snapshot.
func (l *Log) Reset(id ID) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	start := header(id)
	// The records go first, so that they are never taken for the new snapshot's.
	if size := int64(len(start)); l.err == nil && l.size != size {
		_, seek := l.file.Seek(size, io.SeekStart)
		l.size, l.err = size, errors.Join(seek, l.file.Truncate(size))
	}
	if l.err == nil {
		_, l.err = l.file.WriteAt(start, 0)
	}
	l.closeReader()
	clear(l.files)
	l.pending, l.cached, l.used, l.tookInput, l.lost = l.pending[:0], nil, false, false, false
	return l.err
}

// Err returns the failure after which the log takes no more records.
func (l *Log) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

// HasLost reports whether the log holds a change that cannot be taken back.
func (l *Log) HasLost() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lost
}
