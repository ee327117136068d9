package emterp

import (
	"io"
	"iter"

	"github.com/emterp/emterp/internal/host/vfs"
)

// WrittenFile is a file, directory or symbolic link in memory that the guest has made or changed.
type WrittenFile struct {
	// Path is absolute.
	Path string
	Kind FileKind
	// Inode identifies the file. One with several names appears under each, with the same Inode.
	Inode uint64
	// Data is the contents, or a link's target. It is read in place, and must not be kept.
	Data FileContents
	// Changed is the time of the last change, in nanoseconds since 1970.
	Changed int64
	// IsOpen says that the guest has the file open.
	IsOpen bool
}

// FileKind says what a [WrittenFile] is.
type FileKind uint8

// The values of a WrittenFile's Kind.
const (
	RegularFile = FileKind(vfs.Regular)
	Directory   = FileKind(vfs.Directory)
	Symlink     = FileKind(vfs.Symlink)
)

// FileContents is the bytes of a [WrittenFile].
type FileContents interface {
	// Size returns the number of bytes.
	Size() int64
	// WriteTo writes all the bytes to w.
	WriteTo(w io.Writer) (int64, error)
	// String returns a copy of the bytes.
	String() string
}

// WrittenFiles yields what Close would discard: all that the guest has made or changed outside its mounts,
// /tmp and storage, with each directory before its entries. Like Pause, it may be called while the guest runs.
func (in *Instance) WrittenFiles() iter.Seq[WrittenFile] {
	service := in.wasi()
	return func(yield func(WrittenFile) bool) {
		service.WrittenFiles(func(f vfs.WrittenFile) bool {
			return yield(WrittenFile{Path: f.Path, Kind: FileKind(f.Kind), Inode: f.Inode, Data: &f.Data, Changed: f.Changed, IsOpen: f.IsOpen})
		})
	}
}
