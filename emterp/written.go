package emterp

import (
	"iter"

	"github.com/emterp/emterp/internal/host/vfs"
)

// WrittenFile is a file in the guest's memory, with its absolute Path and its Kind. Data is its contents,
// or a link's target, with the methods Size, WriteTo and String. It is read in place, and must not be kept.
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
	return in.wasi().WrittenFiles
}
