package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"syscall"
)

// manyFiles is the number above which one sync of a file system costs less than one for each file.
const manyFiles = 64

// Unsynced is a set of files and folders whose changes a power cut could still take.
type Unsynced map[rooted]struct{}

type rooted struct {
	root *os.Root
	name string
}

// Add notes that a file has been changed, made or removed. Its name has slashes.
func (u Unsynced) Add(root *os.Root, name string) {
	if _, known := u[rooted{root, name}]; !known {
		u[rooted{root, name}] = struct{}{}
		u.Add(root, path.Dir(name))
	}
}

// Sync writes the files through to their disks, with the folders that lead to them, and empties the set.
func (u Unsynced) Sync() error {
	whole := disks{}
	for at := range u {
		if err := at.sync(whole, len(u) > manyFiles); err != nil {
			return fmt.Errorf("syncing %s: %w", filepath.Join(at.root.Name(), at.name), err)
		}
	}
	clear(u)
	return nil
}

func (at rooted) sync(whole disks, isOneOfMany bool) error {
	info, err := at.root.Lstat(at.name)
	if errors.Is(err, fs.ErrPermission) {
		return whole.syncRoot(at.root)
	}
	if err != nil || !info.Mode().IsRegular() && !info.IsDir() || whole.has(info) {
		return nil //nolint:nilerr // a removal, like a link, is a change to the folder
	}
	access := os.O_RDONLY
	if runtime.GOOS == "windows" { // which syncs only what is open for writing, and so no folder
		if info.IsDir() {
			return nil
		}
		access = os.O_WRONLY
	}
	f, err := at.root.OpenFile(at.name, access|syscall.O_NONBLOCK, 0) // a pipe may have taken its place
	switch {
	case errors.Is(err, fs.ErrPermission):
		return whole.syncRoot(at.root)
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	}
	defer f.Close() //nolint:errcheck // nothing was written
	if isOneOfMany && canSyncDisks {
		return whole.sync(f)
	}
	return SyncFile(f)
}

// SyncFile is f.Sync, except that a file system which has no way to sync is no error.
func SyncFile(f *os.File) error {
	err := f.Sync()
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
}

// SyncTree writes a folder through to its disk, with all that it holds and its own name.
func SyncTree(dir string) error {
	root, err := os.OpenRoot(filepath.Dir(dir))
	if err != nil {
		return err
	}
	defer root.Close() //nolint:errcheck // only read
	all := Unsynced{}
	err = fs.WalkDir(root.FS(), filepath.Base(dir), func(name string, _ fs.DirEntry, err error) error {
		all.Add(root, name)
		return err
	})
	if err != nil {
		return err
	}
	return all.Sync()
}
