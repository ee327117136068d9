// Package storage is the folder in which a guest's idb data and preferences outlast it. Every change
// goes through here, so that the undo log has it.
package storage

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/emterp/emterp/internal/host/undo"
	"github.com/emterp/emterp/internal/sys/atomicfile"
)

const (
	// idPrefix begins the name of an empty file by which a snapshot knows the folder, or a copy of it.
	idPrefix = "id-"
	// logPrefix begins the folder's paths in an undo log, where a guest's own begin with a slash.
	logPrefix = "storage/"
)

// Folder is one instance's use of a storage folder, which is made at the first change. Names in it are
// relative, with the system's separator. A nil Folder is no storage, and has only the methods for snapshots.
type Folder struct {
	Dir string
	// Pending counts the operations that other goroutines have yet to finish.
	Pending sync.WaitGroup

	used atomic.Bool
	id   string
	log  *undo.Log

	opening sync.Mutex
	root    *os.Root // for the log
}

// New returns the storage in dir, or nil if that is empty.
func New(dir string) *Folder {
	if dir == "" {
		return nil
	}
	return &Folder{Dir: dir}
}

// Use notes that the guest depends on what the folder holds.
func (f *Folder) Use() { f.used.Store(true) }

// IsUsed reports whether the guest has read or changed the folder.
func (f *Folder) IsUsed() bool { return f != nil && f.used.Load() }

// ID returns what a snapshot knows the folder by. It is empty if the guest needs nothing in it.
func (f *Folder) ID() string {
	if f == nil {
		return ""
	}
	f.Pending.Wait()
	if f.id == "" && f.IsUsed() {
		f.id = f.findID()
	}
	return f.id
}

func (f *Folder) findID() string {
	found, _ := fs.Glob(os.DirFS(f.Dir), idPrefix+"*")
	if len(found) > 0 {
		return strings.TrimPrefix(found[0], idPrefix)
	}
	id := rand.Text()
	if err := os.WriteFile(filepath.Join(f.Dir, idPrefix+id), nil, 0o600); err != nil {
		return "" // nothing has been stored, or can be
	}
	// A snapshot that names the ID must not outlast it. Where a folder cannot be synced, the ID still serves.
	_, _ = atomicfile.SyncFolder(f.Dir), atomicfile.SyncFolder(filepath.Dir(f.Dir))
	return id
}

// Check fails unless this is the folder that had the ID.
func (f *Folder) Check(id string) error {
	if id == "" {
		return nil
	}
	const remedy = "give the folder that it had, or a copy, with --storage"
	if f == nil {
		return errors.New("the program had a storage folder: " + remedy)
	}
	name := idPrefix + filepath.Base(id)
	if _, err := os.Stat(filepath.Join(f.Dir, name)); err != nil {
		return fmt.Errorf("%s is not the storage that the program has used, which holds the file %q: %s", f.Dir, name, remedy)
	}
	return nil
}

// Adopt goes on from a snapshot that had this ID, in the same folder or in another.
func (f *Folder) Adopt(id string) {
	if f != nil && id != "" {
		f.Use()
	}
}

// LogTo makes later changes go to a log, or to none if it is nil.
func (f *Folder) LogTo(log *undo.Log) {
	if f != nil {
		f.Pending.Wait()
		f.log = log
	}
}

// Find returns the place of a path in an undo log, if it lies in the folder.
func (f *Folder) Find(logged string) (undo.Path, bool) {
	name, inside := strings.CutPrefix(logged, logPrefix)
	if f == nil || !inside || !filepath.IsLocal(name) {
		return undo.Path{}, false
	}
	// The temporary file of a killed Write would pass for someone else's work.
	atomicfile.Sweep(filepath.Dir(filepath.Join(f.Dir, name)))
	path, err := f.logPath(name)
	return path, err == nil
}

func (f *Folder) logPath(name string) (_ undo.Path, err error) {
	f.opening.Lock()
	defer f.opening.Unlock()
	if f.root == nil {
		f.root, err = os.OpenRoot(f.Dir)
	}
	name = filepath.ToSlash(name)
	return undo.Path{Root: f.root, Rel: name, Guest: logPrefix + name}, err
}

// before comes before each change, and lets record note it if there is a log.
func (f *Folder) before(name string, record func(*undo.Log, undo.Path) error) error {
	f.Use()
	if f.log == nil {
		return nil
	}
	path, err := f.logPath(name)
	if err != nil {
		return err
	}
	return record(f.log, path)
}

func logName(log *undo.Log, path undo.Path) error { return log.Name(path, "") }

// MkdirAll makes a directory and those above it.
func (f *Folder) MkdirAll(name string) error {
	path := filepath.Join(f.Dir, name)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil
	}
	if name != "." {
		if err := f.MkdirAll(filepath.Dir(name)); err != nil {
			return err
		}
		if err := f.before(name, logName); err != nil {
			return err
		}
	}
	return os.MkdirAll(path, 0o700)
}

// Write replaces a file in one step with what fill writes, which it may ask for twice.
func (f *Folder) Write(name string, fill func(io.Writer) error) error {
	if err := f.MkdirAll(filepath.Dir(name)); err != nil {
		return err
	}
	err := f.before(name, func(log *undo.Log, path undo.Path) error { return log.Replace(path, fill) })
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(f.Dir, name), 0o600, fill)
}

// Remove removes a file or an empty directory.
func (f *Folder) Remove(name string) error {
	path := filepath.Join(f.Dir, name)
	if _, err := os.Lstat(path); err != nil {
		return err
	}
	if err := f.before(name, logName); err != nil {
		return err
	}
	return os.Remove(path)
}

// RemoveAll removes a directory with the files in it, if it is there.
func (f *Folder) RemoveAll(name string) error {
	files, _ := os.ReadDir(filepath.Join(f.Dir, name)) // removing the directory reports what is wrong
	for _, file := range files {
		if err := f.Remove(filepath.Join(name, file.Name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := f.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Close follows the end of the log.
func (f *Folder) Close() {
	if f != nil && f.root != nil {
		_ = f.root.Close() // a directory has nothing to write back
		f.root = nil
	}
}
