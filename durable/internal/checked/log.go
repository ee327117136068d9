package checked

import (
	"errors"
	"hash/crc32"
	"io"
	"os"

	"modernc.org/sqlite/vfs"
)

// logState follows what SQLite writes to its log.
type logState struct {
	mark *mark
	salt uint64
	// sums has the checksum of each frame's page, since SQLite checks frames only when it opens the log.
	sums []uint32
	// committing is the end of the commit that the next sync makes durable, or zero.
	committing int64
	// damage ends all writing, since a recovery could not reach what follows it.
	damage error
}

// recover checks the log, and marks all that SQLite will find in it.
func (l *logState) recover(path string) error {
	found, err := checkLog(path, l.mark)
	if err != nil {
		return err
	}
	if found.end > 0 { // a kill may have come between the last commit's write and its sync
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		if err := errors.Join(syncData(f), f.Close()); err != nil {
			return err
		}
	}
	l.salt, l.sums = found.salt, found.sums
	return l.mark.store(found.salt, found.end)
}

func frameAt(offset int64) (index, within int) {
	return int((offset - logHeaderSize) / frameSize), int((offset - logHeaderSize) % frameSize)
}

// follow notes a write. SQLite writes each header and each page by itself, and splits one only at a sync.
func (l *logState) follow(p []byte, offset int64) {
	if offset == 0 {
		l.salt, l.sums, l.committing = be.Uint64(p[logSaltAt:]), l.sums[:0], 0
		return
	}
	index, within := frameAt(offset)
	for len(l.sums) <= index {
		l.sums = append(l.sums, 0)
	}
	switch {
	case within == 0 && len(p) == frameHeaderSize && endsCommit(p) && l.committing == 0:
		l.committing = offset + frameSize
	case within == frameHeaderSize:
		l.sums[index] = crc32.Checksum(p, castagnoli)
	case within > frameHeaderSize:
		l.sums[index] = crc32.Update(l.sums[index], castagnoli, p)
	}
}

// logFile is the write-ahead log.
type logFile struct {
	file
	*logState
}

func (f *logFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.File.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, f.fail(err)
	}
	index, within := frameAt(offset)
	isPage := len(p) == PageSize && within == frameHeaderSize
	if isPage && (n < PageSize || index >= len(f.sums) || crc32.Checksum(p, castagnoli) != f.sums[index]) {
		f.damage = Damaged("%s was altered or cut short near byte %d while the store was open", logName, offset)
		return 0, f.fail(f.damage)
	}
	return n, err
}

func (f *logFile) WriteAt(p []byte, offset int64) (int, error) {
	if f.damage != nil {
		return 0, f.fail(f.damage)
	}
	if err := f.mark.retreat(offset); err != nil {
		return 0, f.fail(err)
	}
	if n, err := f.File.WriteAt(p, offset); err != nil {
		return n, f.fail(err)
	}
	f.follow(p, offset)
	return len(p), nil
}

func (f *logFile) Truncate(size int64) error {
	if err := f.mark.retreat(size); err != nil {
		return f.fail(err)
	}
	return f.file.Truncate(size)
}

func (f *logFile) Sync(vfs.SyncFlag) error {
	end := f.committing
	f.committing = 0
	if err := syncData(f.File); err != nil || end == 0 {
		return f.system.note(err)
	}
	return f.system.note(f.mark.advance(f.salt, end))
}

// fail gives up the commit under way, as SQLite will.
func (f *logFile) fail(err error) error {
	f.committing = 0
	return f.system.note(err)
}
