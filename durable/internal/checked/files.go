// Package checked gives SQLite files in which damage is noticed. By itself SQLite checks no page's contents, and takes
// damage in its write-ahead log for the log's end. docs/formats.md describes the files.
package checked

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite/vfs"

	"github.com/emterp/emterp/internal/sys/atomicfile"
)

// The files of a store.
const (
	DatabaseName = "jobs.db"
	// Under its usual name, another program that looked at the database would fold the log into it without checksums.
	logName  = "jobs.wal"
	markName = "acknowledged"
)

// ErrDamaged is wrapped by every report of damage.
var ErrDamaged = errors.New("the store is damaged: restore its folder from a backup or, if only a job is damaged, remove that")

// Damaged returns ErrDamaged with a cause.
func Damaged(format string, args ...any) error {
	return fmt.Errorf("%w (%s)", ErrDamaged, fmt.Sprintf(format, args...))
}

// Files are those of one store, for one connection in exclusive locking mode.
type Files struct {
	// VFS is the name by which SQLite knows them.
	VFS        string
	dir        string
	registered *vfs.FS
	log        logState
	failure    error
}

// Exist reports whether a folder has, or has had, a database that Seal made.
func Exist(dir string) bool {
	_, noLog := os.Lstat(filepath.Join(dir, logName))
	mark, _ := os.ReadFile(filepath.Join(dir, markName)) // Seal leaves an empty one before the database
	return noLog == nil || len(mark) > 0 || isSealed(filepath.Join(dir, DatabaseName))
}

// Open changes nothing if the log lacks a commit that was acknowledged. Pages are checked as they are read.
func Open(dir string) (*Files, error) {
	info, err := os.Stat(filepath.Join(dir, DatabaseName))
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() < PageSize {
		return nil, Damaged("%s is missing or cut short", DatabaseName)
	}
	f := &Files{dir: dir}
	if f.log.mark, err = openMark(filepath.Join(dir, markName)); err != nil {
		return nil, err
	}
	if err = f.log.recover(filepath.Join(dir, logName)); err == nil {
		f.VFS, f.registered, err = vfs.Register((*system)(f))
	}
	if err != nil {
		return nil, errors.Join(err, f.log.mark.file.Close())
	}
	return f, nil
}

// Failure returns the cause of the last I/O error, of which SQLite gives only a code.
func (f *Files) Failure() error { return f.failure }

// Close follows that of the connection. It reports damage that SQLite has passed over in its last checkpoint.
func (f *Files) Close() error {
	return errors.Join(f.log.damage, f.registered.Close(), f.log.mark.file.Close())
}

// system is Files as SQLite sees them.
type system Files

func (s *system) note(err error) error {
	if err != nil {
		s.failure = err
	}
	return err
}

func isLog(name string) bool { return strings.HasSuffix(name, "-wal") }

func (s *system) FullPathname(name string) (string, error) { return name, nil }

func (s *system) Open(name string, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	if flags&vfs.OpenMainDB != 0 {
		f, err := os.OpenFile(filepath.Join(s.dir, DatabaseName), os.O_RDWR, 0)
		if err != nil {
			return nil, 0, s.note(err)
		}
		return &pageFile{file: file{f, s}}, flags, nil
	}
	if !isLog(name) {
		return nil, 0, s.note(Damaged("%s is not in write-ahead mode", DatabaseName))
	}
	f, err := os.OpenFile(filepath.Join(s.dir, logName), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, 0, s.note(err)
	}
	if err := atomicfile.SyncFolder(s.dir); err != nil {
		return nil, 0, s.note(errors.Join(err, f.Close()))
	}
	return &logFile{file{f, s}, &s.log}, flags, nil
}

func (s *system) Access(name string, _ vfs.AccessFlag) (bool, error) {
	if !isLog(name) {
		return false, nil
	}
	_, err := os.Lstat(filepath.Join(s.dir, logName))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, s.note(err)
}

// Delete needs no sync: a log that comes back holds only what the database has.
func (s *system) Delete(name string, _ bool) error {
	if !isLog(name) {
		return fs.ErrNotExist
	}
	if err := s.log.mark.retreat(0); err != nil {
		return s.note(err)
	}
	return s.note(os.Remove(filepath.Join(s.dir, logName)))
}

// file is what the database and its log have in common.
type file struct {
	*os.File
	system *system
}

func (f file) Size() (int64, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, f.system.note(err)
	}
	return info.Size(), nil
}

func (f file) Truncate(size int64) error { return f.system.note(f.File.Truncate(size)) }
func (f file) Sync(vfs.SyncFlag) error   { return f.system.note(syncData(f.File)) }
