package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// SyncFolder makes the names in a folder outlast a power cut. Windows has no way to ask for that.
func SyncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// MakeFolder is os.MkdirAll for a folder that must outlast a power cut.
func MakeFolder(path string, perm fs.FileMode) error {
	var parents []string
	for at := filepath.Clean(path); at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, err := os.Stat(at); err == nil {
			break
		}
		parents = append(parents, filepath.Dir(at))
	}
	if err := os.MkdirAll(path, perm); err != nil {
		return err
	}
	for _, parent := range parents {
		if err := SyncFolder(parent); err != nil && !errors.Is(err, fs.ErrPermission) { // it may be closed to readers
			return err
		}
	}
	return nil
}
