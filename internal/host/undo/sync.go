package undo

// The methods here are for a log from Reuse, which remembers the changed files across each Reset.

// AddUnsynced names a file that an earlier process may have changed without syncing it.
func (l *Log) AddUnsynced(p Path) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unsynced.Add(p.Root, p.Rel)
}

// SyncChanges makes all changes so far outlast a power cut, and first the records that take them back.
func (l *Log) SyncChanges() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.syncChanges()
}

// A failure is final, since the system may drop what it could not write and report success next time.
func (l *Log) syncChanges() error {
	if l.err == nil && l.used {
		l.err = l.file.Sync()
	}
	if l.err == nil {
		l.err = l.unsynced.Sync()
	}
	return l.err
}
