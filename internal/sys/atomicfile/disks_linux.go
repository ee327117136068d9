package atomicfile

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const canSyncDisks = true

// disks is the set of file systems that have been synced as a whole.
type disks map[uint64]bool

func device(info fs.FileInfo) uint64 {
	return uint64(info.Sys().(*syscall.Stat_t).Dev) //nolint:unconvert // its width varies
}

func (d disks) has(info fs.FileInfo) bool { return d[device(info)] }

// sync syncs the file system that a file is on.
func (d disks) sync(f *os.File) error {
	info, err := f.Stat()
	if err != nil || d.has(info) {
		return err
	}
	d[device(info)] = true
	return unix.Syncfs(int(f.Fd()))
}

// syncRoot is the only way to reach a file whose permissions keep it from being opened.
func (d disks) syncRoot(root *os.Root) error {
	f, err := root.Open(".")
	if err != nil {
		unix.Sync() // the guest has closed even the root to readers
		return nil  //nolint:nilerr // that needs no file
	}
	defer f.Close() //nolint:errcheck // only read
	return d.sync(f)
}
