package wasi

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/storage"
	"github.com/emterp/emterp/internal/host/vfs"
)

const (
	// prefsName is the directory in the root that SDL_GetPrefPath leads into.
	prefsName = "prefs"
	// maxPrefs bounds its entries, which are all looked at whenever a file is closed.
	maxPrefs = 4096
)

// prefs mirrors /prefs in a host folder. The guest uses a copy in memory, so the files are in
// snapshots and within the size limit, and the folder never holds half of one.
type prefs struct {
	folder *storage.Folder
	stored map[string]version // by guest path: what the folder has been given
	loaded bool               // until it is, nothing may be stored or removed
	failed bool               // the last store did, and the embedder has been told
}

func (p *prefs) dir() string { return filepath.Join(p.folder.Dir, prefsName) }

// version tells one state of a file from the next.
type version struct {
	inode   uint64
	changed int64
	size    int64
}

func versionOf(file vfs.WrittenFile) version {
	if file.Kind == vfs.Directory {
		return version{}
	}
	return version{file.Inode, file.Changed, file.Data.Size()}
}

func (s *Service) mirrorsPrefs() bool {
	return s.prefs.loaded && s.fs != nil && s.fs.InMemory(prefsName)
}

// loadPrefs copies in the folder's files. They replace those of a snapshot, unless the guest has one open.
func (s *Service) loadPrefs() error {
	if s.storage == nil {
		return nil
	}
	s.prefs.folder, s.prefs.stored = s.storage, map[string]version{}
	if _, err := os.Stat(s.prefs.dir()); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		s.prefs.loaded = true
		return nil
	}
	if !s.files().InMemory(prefsName) {
		return nil
	}
	root := s.fs.Root()
	defer root.Close()
	open, loaded := map[string]bool{}, map[string]bool{}
	for file := range s.fs.WrittenIn(prefsName) {
		open[file.Path] = file.IsOpen
	}
	folder := os.DirFS(s.prefs.dir())
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.ToSlash(filepath.Join("/", prefsName, name))
		loaded[path] = true
		switch {
		case err != nil || open[path]:
			return err
		case entry.IsDir():
			if errno := root.Mkdir(path); errno != vfs.EEXIST {
				return errno.Err()
			}
		case entry.Type().IsRegular():
			data, err := fs.ReadFile(folder, name)
			if err != nil {
				return err
			}
			return root.WriteFile(path, data).Err()
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("loading /%s from %s: %w", prefsName, s.prefs.dir(), err)
	}
	s.prefs.loaded = true
	for file := range s.fs.WrittenIn(prefsName) {
		switch {
		case !loaded[file.Path]:
		case file.IsOpen && file.Kind == vfs.Regular:
			s.prefs.stored[file.Path] = version{size: -1} // the folder may lack its latest writes
		default:
			s.prefs.stored[file.Path] = versionOf(file)
		}
	}
	return nil
}

// Which files storePrefs takes.
const (
	closedFiles = false
	allFiles    = true
)

// storing makes a call that can finish a change to a file pass that on to the folder.
func storing(evenOpen bool, handle handler) handler {
	return func(s *Service, c *host.Call) errno {
		result := handle(s, c)
		s.storePrefs(evenOpen)
		return result
	}
}

// storePrefs brings the folder up to date, and reports whether it now holds /prefs.
func (s *Service) storePrefs(evenOpen bool) bool {
	if !s.mirrorsPrefs() {
		return false
	}
	err := s.prefs.store(s.fs, evenOpen)
	if err != nil && !s.prefs.failed {
		s.warn(fmt.Errorf("storing /%s in %s: %w", prefsName, s.prefs.dir(), err))
	}
	s.prefs.failed = err != nil
	return err == nil
}

func (p *prefs) store(from *vfs.FS, evenOpen bool) (failure error) {
	gone := maps.Clone(p.stored)
	count := 0
	for file := range from.WrittenIn(prefsName) {
		if count++; count > maxPrefs {
			return fmt.Errorf("it has more than %d files and folders", maxPrefs)
		}
		delete(gone, file.Path)
		last, known := p.stored[file.Path]
		if known && last == versionOf(file) || file.IsOpen && file.Kind == vfs.Regular && !evenOpen {
			continue
		}
		failure = cmp.Or(failure, p.put(file))
	}
	if failure != nil {
		return failure // a renamed file keeps its old name until it has the new one
	}
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(gone))) {
		name, _ := storedName(path) // it was stored
		// A directory stays if another run has put files in it.
		if err := p.folder.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) && gone[path] != (version{}) {
			return err
		}
		delete(p.stored, path)
	}
	return nil
}

func storedName(guest string) (string, error) {
	local, err := filepath.Localize(guest[1:])
	if err != nil {
		return "", fmt.Errorf("%q cannot be a path on this system", guest)
	}
	return local, nil
}

func (p *prefs) put(file vfs.WrittenFile) error {
	name, err := storedName(file.Path)
	if err != nil {
		return err
	}
	if info, err := os.Stat(filepath.Join(p.folder.Dir, name)); err == nil && info.IsDir() != (file.Kind == vfs.Directory) {
		_ = p.folder.Remove(name) // if it stays, what follows fails
	}
	switch file.Kind {
	case vfs.Directory:
		err = p.folder.MkdirAll(name)
	case vfs.Regular:
		err = p.folder.Write(name, func(w io.Writer) error {
			_, err := file.Data.WriteTo(w)
			return err
		})
	default:
		err = fmt.Errorf("%s is a symbolic link", file.Path)
	}
	if err != nil {
		return err
	}
	p.stored[file.Path] = versionOf(file)
	return nil
}
