//go:build !linux

package atomicfile

import (
	"io/fs"
	"os"
)

// Only Linux can sync one file system as a whole. Elsewhere, a file that cannot be opened is left to the system.
const canSyncDisks = false

type disks struct{}

func (disks) has(fs.FileInfo) bool    { return false }
func (disks) sync(f *os.File) error   { return SyncFile(f) }
func (disks) syncRoot(*os.Root) error { return nil }
