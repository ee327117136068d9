package emterp

import (
	"iter"

	"github.com/emterp/emterp/internal/host/vfs"
	"github.com/emterp/emterp/internal/host/wasi"
)

// WrittenFile is a file in the guest's memory, with its absolute Path and its Kind. Data is its contents,
// or a link's target, in place: it must not be changed or kept.
type WrittenFile = vfs.WrittenFile

// The values of a WrittenFile's Kind.
const (
	RegularFile = vfs.Regular
	Directory   = vfs.Directory
	Symlink     = vfs.Symlink
)

// WrittenFiles yields what Close would discard: all that the guest has made or changed outside its mounts,
// /tmp and storage, with each directory before its entries. Like Pause, it may be called while the guest runs.
func (in *Instance) WrittenFiles() iter.Seq[WrittenFile] {
	for _, service := range in.services {
		if files, ok := service.(*wasi.Service); ok {
			return files.WrittenFiles
		}
	}
	panic("emterp: the instance has no WASI service")
}
