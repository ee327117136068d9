package vfs

import "io/fs"

// Mode is a file's POSIX permission bits.
type Mode uint16

// What may be done with a file, as one digit of a Mode.
const (
	MayExecute Mode = 1 << iota
	MayWrite
	MayRead
)

const (
	everyone Mode = 0o777
	sticky   Mode = 0o1000
	// grantable leaves out the set-user-ID and set-group-ID bits.
	grantable = everyone | sticky

	usualMask Mode = 0o022
)

// Mask returns the permissions that new files lack unless the guest says otherwise. They are the
// host's umask once the guest can write to a host folder.
func (f *FS) Mask() Mode {
	if f.CanChangeHost() {
		return hostMask
	}
	return usualMask
}

func usualMode(kind Kind) Mode {
	switch kind {
	case Directory:
		return 0o755
	case Symlink:
		return 0o777
	}
	return 0o644
}

func (n *node) mode() Mode { return usualMode(n.kind) ^ n.unusual }

func (n *node) setMode(mode Mode) { n.unusual = mode&grantable ^ usualMode(n.kind) }

func (mode Mode) system() fs.FileMode {
	system := fs.FileMode(mode & everyone)
	if mode&sticky != 0 {
		system |= fs.ModeSticky
	}
	return system
}

func modeOf(system fs.FileMode) Mode {
	mode := Mode(system.Perm())
	for i, bit := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if system&bit != 0 {
			mode |= sticky << i
		}
	}
	return mode
}

// isNarrowed reports whether a host file that is made with a mode gets less than that.
func (mode Mode) isNarrowed() bool { return mode&(hostMask|sticky) != 0 }

// permits checks a file in memory, which the guest owns. The host checks its own files when they are used.
func (p place) permits(wanted Mode) bool {
	return p.mount != nil || (p.node.mode()>>6)&wanted == wanted
}

// needs returns the permissions that opening a file takes.
func (flags Flags) needs() (wanted Mode) {
	if flags&Read != 0 {
		wanted |= MayRead
	}
	if flags&(Write|Truncate) != 0 {
		wanted |= MayWrite
	}
	return wanted
}

// openAgain opens a file that the guest had open in a snapshot, whatever its permissions have become.
// A file that was made read-only may well be open for writing. Its owner's bits are lent for the
// moment, which the guest could do itself; nobody else gains anything.
func (dir *File) openAgain(name string, flags Flags) (*File, Errno) {
	dir.fs.reopening = true
	defer func() { dir.fs.reopening = false }()
	file, errno := dir.Open(name, flags)
	if errno != EACCES {
		return file, errno
	}
	stat, errno := dir.StatAt(name, true)
	if errno != OK || dir.SetModeAt(name, true, stat.Mode|flags.needs()<<6) != OK {
		return nil, EACCES
	}
	defer dir.SetModeAt(name, true, stat.Mode)
	return dir.Open(name, flags)
}

// AccessAt reports whether the file at a path may be used in the wanted ways.
func (dir *File) AccessAt(name string, follow bool, wanted Mode) Errno {
	t, errno := dir.find(name, followIf(follow))
	switch {
	case errno != OK, wanted == 0, t.kind == Symlink:
		return errno
	case wanted&MayWrite != 0 && t.readOnly():
		return EROFS
	case t.mount != nil && t.mount.root != nil:
		return ErrnoOf(checkAccess(t.mount.root, t.rel, wanted))
	}
	stat, errno := t.stat()
	if errno == OK && (stat.Mode>>6)&wanted != wanted {
		return EACCES
	}
	return errno
}

// SetModeAt sets the permissions of the file at a path. A symbolic link has none of its own.
func (dir *File) SetModeAt(name string, follow bool, mode Mode) Errno {
	t, errno := dir.find(name, followIf(follow))
	if errno != OK {
		return errno
	}
	return dir.fs.setMode(t.place, mode)
}

// SetMode sets the file's permissions.
func (file *File) SetMode(mode Mode) Errno {
	switch {
	case file.host == nil && file.removed:
		return ENOENT
	case file.host == nil || file.readOnly():
		return file.fs.setMode(file.place, mode)
	case !file.removed:
		errno := file.fs.beforeSetMode(file.place)
		if errno != OK {
			return errno
		}
	}
	return ErrnoOf(file.host.Chmod(mode.system()))
}

func (f *FS) setMode(p place, mode Mode) Errno {
	switch {
	case p.readOnly():
		return EROFS
	case p.kind == Symlink:
		return ENOTSUP
	case p.mount != nil:
		errno := f.beforeSetMode(p)
		if errno != OK {
			return errno
		}
		return ErrnoOf(p.mount.root.Chmod(p.rel, mode.system()))
	}
	p.node.setMode(mode)
	p.node.Change = f.now()
	return OK
}
