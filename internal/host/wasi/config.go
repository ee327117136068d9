package wasi

import (
	"fmt"
	"io"
	"io/fs"
	"net/netip"
	"path"
	"path/filepath"
	"strings"

	"github.com/emterp/emterp/internal/host/bundle"
	"github.com/emterp/emterp/internal/host/channel"
	"github.com/emterp/emterp/internal/host/network"
	"github.com/emterp/emterp/internal/host/storage"
)

// Config is all that a guest is given. The zero value grants nothing of the host.
type Config struct {
	// Args starts with the program's name. Env holds KEY=VALUE. Neither may change after New.
	Args, Env []string
	// Stdin is empty if nil.
	Stdin io.Reader
	// Stdout and Stderr discard if nil.
	Stdout, Stderr io.Writer
	// Stoppable lets the guest stop in a write to a full pipe, socket or terminal.
	Stoppable bool
	// Random defaults to crypto/rand, or under virtual time to a sequence that is the same in every run.
	Random io.Reader

	Dirs []Dir
	FS   []FSMount
	// Bundles are laid over each other at the root; a later one hides an earlier one's files.
	Bundles []*bundle.Bundle
	// LazyFiles are read-only, and fetched as they are read. New asks each source for its size.
	LazyFiles []bundle.Spec
	// Cwd is the guest's first working directory, if that is not the root.
	Cwd string
	// Network governs outgoing sockets, and fetches lazy files, for which it need allow only the hosts that they redirect to.
	Network network.Policy
	// Listen governs incoming sockets. OnListen, if not nil, is told of each address that is opened for them.
	Listen   []channel.Grant
	OnListen func(network string, at netip.AddrPort)
	// Storage, if not nil, is where /prefs outlasts the guest. The service logs all changes to it, and closes it.
	Storage *storage.Folder
	// Warn, if not nil, is told why a lazy file could not be read, or /prefs stored.
	Warn func(error)
	// Resumed is the snapshot file that Restore will be given, if a job goes on from one.
	Resumed *Checkpoint
	// AcceptChanges lets Restore go on though the host is not as the snapshot expects.
	AcceptChanges bool
	// MaxFileBytes limits the in-memory file system. Zero means DefaultMaxFileBytes.
	MaxFileBytes int64
}

// DefaultMaxFileBytes is the default size limit of the in-memory file system.
const DefaultMaxFileBytes = 1 << 30

// Dir mounts a host folder.
type Dir struct {
	Host, Guest string
	ReadOnly    bool
}

// FSMount mounts a file system, read-only.
type FSMount struct {
	FS    fs.FS
	Guest string
}

// ParseDir parses HOST[:GUEST][:ro]. With no GUEST the guest sees the same path, and "." is its root.
func ParseDir(text string) (Dir, error) {
	volume := filepath.VolumeName(text)
	rest, readOnly := strings.CutSuffix(text[len(volume):], ":ro")
	folder, guest, named := strings.Cut(rest, ":")
	if volume+folder == "" || named && guest == "" || strings.Contains(guest, ":") {
		return Dir{}, fmt.Errorf("%q is not of the form HOST[:GUEST][:ro]", text)
	}
	if !named {
		var ok bool
		if guest, ok = bundle.Mirror(folder); !ok {
			return Dir{}, fmt.Errorf("%s needs a name in the guest: write %[1]s:/NAME", folder)
		}
	}
	return Dir{volume + folder, path.Join("/", guest), readOnly}, nil
}
