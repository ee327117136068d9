package vfs

import (
	"strings"

	"github.com/emterp/emterp/internal/host/undo"
)

// The functions here come before each change to a host folder. They note it in the undo log, if
// there is one. A change that the log cannot take fails, as it would on a full disk.

// LogTo makes later changes to host folders go to a log, or to none if it is nil.
func (f *FS) LogTo(log *undo.Log) { f.log = log }

// CanChangeHost reports whether a host folder is mounted for writing.
func (f *FS) CanChangeHost() bool {
	for _, m := range f.mounts {
		if !m.readOnly {
			return true
		}
	}
	return false
}

func (p place) hostPath() undo.Path {
	return undo.Path{Root: p.mount.root, Rel: p.rel, Guest: p.guestPath()}
}

// logLinks gives up a file with several names, which the log cannot tell to be one.
func (f *FS) logLinks(p place) error {
	stat, errno := p.stat()
	if errno != OK || stat.Kind != Regular || stat.Links < 2 {
		return nil
	}
	return f.log.Linked(p.hostPath())
}

func (f *FS) beforeOpen(t target, flags Flags) Errno {
	if f.log == nil || t.readOnly() || t.exists && flags&Truncate == 0 {
		return OK
	}
	if !t.exists {
		errno := f.beforeNaming(t.place, "")
		if errno != OK || flags&(Truncate|Exclusive) == 0 {
			return errno
		}
	}
	if err := f.logLinks(t.place); err != nil {
		return ErrnoOf(err)
	}
	return ErrnoOf(f.log.Resize(t.hostPath(), 0))
}

// beforeNaming is for a file that is made or removed. The link is the target of a new symbolic link.
func (f *FS) beforeNaming(p place, link string) Errno {
	if f.log == nil {
		return OK
	}
	if err := f.logLinks(p); err != nil {
		return ErrnoOf(err)
	}
	return ErrnoOf(f.log.Name(p.hostPath(), link))
}

func (f *FS) beforeSetMode(p place) Errno {
	if f.log == nil {
		return OK
	}
	return ErrnoOf(f.log.SetMode(p.hostPath()))
}

func (f *FS) beforeLink(to place) Errno {
	if f.log == nil {
		return OK
	}
	return ErrnoOf(f.log.Linked(to.hostPath()))
}

func (f *FS) beforeRename(from, to place) Errno {
	if f.log == nil {
		return OK
	}
	for _, p := range [...]place{from, to} {
		if err := f.logLinks(p); err != nil {
			return ErrnoOf(err)
		}
	}
	return ErrnoOf(f.log.Rename(from.hostPath(), to.hostPath()))
}

// logged is the path under which an open file's changes go to a log.
type logged struct {
	log *undo.Log
	undo.Path
}

// loggedPath returns nil if the file's changes need no record.
func (file *File) loggedPath() (*logged, error) {
	log := file.fs.log
	if log == nil || file.host == nil || file.removed {
		return nil, nil
	}
	if file.logged == nil || file.logged.log != log || file.logged.Rel != file.rel {
		if err := file.fs.logLinks(file.place); err != nil {
			return nil, err
		}
		file.logged = &logged{log, file.hostPath()}
	}
	return file.logged, nil
}

func (file *File) beforeWrite(p []byte, offset int64) Errno {
	at, err := file.loggedPath()
	if at == nil {
		return ErrnoOf(err)
	}
	if file.flags&Append != 0 {
		offset = -1
	}
	return ErrnoOf(at.log.Write(at.Path, offset, p))
}

func (file *File) beforeResize(size int64) Errno {
	at, err := file.loggedPath()
	if at == nil {
		return ErrnoOf(err)
	}
	return ErrnoOf(at.log.Resize(at.Path, size))
}

// beforeSync makes sure that no change outlasts a power cut without its record.
func (file *File) beforeSync() Errno {
	if file.fs.log == nil || file.mount == nil {
		return OK
	}
	return ErrnoOf(file.fs.log.Sync())
}

// maxWritten is how many of the host files that the guest has written are remembered for snapshots.
const maxWritten = 1 << 16

// noteWritten remembers a host file as the guest's work, and forgets its fingerprint.
func (f *FS) noteWritten(guest string) {
	if f.writtenOnHost == nil {
		f.writtenOnHost = map[string]*fingerprint{}
	}
	if _, known := f.writtenOnHost[guest]; known || len(f.writtenOnHost) < maxWritten {
		f.writtenOnHost[guest] = nil
	}
}

func (f *FS) noteRenamed(from, to place) {
	old, renamed := from.guestPath(), to.guestPath()
	delete(f.writtenOnHost, old)
	delete(f.writtenOnHost, renamed)
	if from.kind == Regular {
		f.noteWritten(renamed)
	}
	if from.kind != Directory {
		return
	}
	for guest, known := range f.writtenOnHost {
		if below, ok := strings.CutPrefix(guest, old+"/"); ok {
			delete(f.writtenOnHost, guest)
			f.writtenOnHost[renamed+"/"+below] = known
		}
	}
}
