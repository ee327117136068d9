package emterp

import (
	"io"
	"io/fs"
	"net/http"
	"net/netip"
	"time"

	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/host/bundle"
	"github.com/emterp/emterp/internal/host/wasi"
	"github.com/emterp/emterp/internal/profile"
	"github.com/emterp/emterp/internal/sys/mapfile"
	"github.com/emterp/emterp/whitelist"
)

// Config is all that a guest is given, and how it runs. The zero value grants nothing of the host.
type Config struct {
	// Args begins with the program's name, and is {"program"} if empty. Env holds KEY=VALUE. A restored guest keeps its own.
	Args, Env []string
	// Stdin is empty if nil. Stdout and Stderr discard if nil.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Random replaces crypto/rand.
	Random io.Reader
	// Imports provides the functions that emterp does not, and may replace those that it does.
	Imports *Imports

	// Mounts adds host folders and file systems to the guest's in-memory one.
	Mounts []Mount
	// AcceptChangedFiles lets a restored or forked guest go on though its mounts, the host files that it
	// has written or has open, or its standard input are not as they were, or it cannot have its locks or ports again.
	AcceptChangedFiles bool
	// Bundles adds files packed by emterp pack.
	Bundles []*Bundle
	// LazyFiles adds files, each given as SRC@DST where SRC is a path or a URL, that are fetched as they are read.
	LazyFiles []string
	// Cwd is the guest's first working directory, as a path in its own tree. A restored guest keeps its own.
	Cwd string
	// AllowNet lists the hosts that the guest may download from or connect to: "name", "name:port", "*.domain" or "*".
	// A name may be an IP address.
	AllowNet []string
	// Listen lists where the guest may take connections and datagrams: "port" on loopback, or "address:port".
	// With port 0 it may ask for any, and the system chooses. A guest that has only WASI's sockets is
	// handed a TCP listener for each, as the descriptors from 4 on.
	Listen []string
	// OnListen is told of each address that is opened for the guest. The network is "tcp" or "udp".
	OnListen func(network string, address netip.AddrPort)
	// BaseURL is what the guest's relative URLs resolve against.
	BaseURL string
	// HTTPClient replaces http.DefaultClient.
	HTTPClient *http.Client
	// Storage is the folder for emscripten_idb data and for /prefs, where SDL keeps preferences.
	// Without it both last as long as the instance.
	Storage string

	// OnFrame receives each frame that an SDL program presents, on the goroutine that runs it. An error is a trap.
	OnFrame func(ScreenFrame) error
	// OnSound receives an SDL program's sound in the same way, each piece at the time when it should begin.
	OnSound func(Sound) error
	// EventScript holds input for an SDL program, sorted by time. A restored guest skips what it has had.
	EventScript []Event
	// Events carries input to an SDL program as it runs.
	Events *EventQueue

	// MaxMemory limits the guest's memory, and zero means 4 GiB. It also bounds the reading of a snapshot, and
	// the guest's stacks and fibers, though those not below 32 MiB.
	// MaxFileBytes limits its in-memory files. Zero means 1 GiB, or MaxMemory if that is lower.
	MaxMemory, MaxFileBytes int64
	// VirtualTime makes sleeps advance the guest's clock instead of waiting.
	VirtualTime bool
	// Clock, such as time.Now, is the guest's wall clock. Its monotonic clock then follows that, also while it is stored,
	// so a restored sleep ends at its first deadline. Without it, a sleep goes on for the time that was left.
	Clock func() time.Time
	// Logged records what the guest observes, for [Instance.LogEntry].
	Logged bool
	// Base is for restoring a snapshot that holds only the changes from it.
	Base *Base
	// ScheduleSeed, unless it is zero, gives the guest's threads another schedule. A guest that is restored with threads keeps its own.
	ScheduleSeed uint64
	// Strict makes a suspension under an unlisted function an [UnlistedError]. Without it the call parks on a goroutine.
	Strict bool
	// NoInterrupt leaves out the checks through which compiled code can be cancelled or paused. An
	// endless loop then blocks Go's garbage collector, and so the whole process.
	NoInterrupt bool
	// Saveable treats unlisted functions as hot, so that the guest can be paused and saved anywhere.
	Saveable bool
	// Fuel, if positive, counts the guest's work exactly and is how much it may do before
	// [ErrOutOfFuel]. It implies Saveable.
	Fuel int64
	// StopAfter, if positive, pauses the guest at that suspension.
	StopAfter int64
	// Trace records suspensions and work for [Instance.WriteTrace]. It implies Saveable.
	Trace bool
	// Profile samples the guest's stacks for [Instance.WriteProfile]. It implies Saveable.
	Profile bool

	// OnReady is called, from any goroutine, when something other than time may have ended the guest's
	// wait. It must not block or use the instance.
	OnReady func()
	// OnWarning is told, on the goroutine that runs the guest, of failures that the guest survives: an
	// [UnlistedError] for each new set of missing names, why a download, a lazy read or a store failed, and why a socket was refused.
	OnWarning func(error)
	// OnGuestEnd is called by a [Debugger] before it closes a guest, which it also does to restart. It may
	// use the instance's WrittenFiles.
	OnGuestEnd func(*Instance)

	resumed *wasi.Checkpoint // set by RestoreFile
	cutOff  bool             // the guest only replays its log, and never reaches the host
	revived bool             // the guest comes from a snapshot or a fork
}

// Mount makes the host folder Dir, or else the read-only FS, appear at Path in the guest.
type Mount struct {
	Path     string
	Dir      string
	FS       fs.FS
	ReadOnly bool
}

// Bundle is a file made by emterp pack. Any number of instances may share it.
type Bundle struct {
	files  *bundle.Bundle
	mapped *mapfile.File
}

// OpenBundle opens a bundle, whose files are read in place.
func OpenBundle(path string) (*Bundle, error) {
	mapped, err := mapfile.Open(path)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	files, err := bundle.Open(mapped.Data, path)
	if err != nil {
		_ = mapped.Close()
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return &Bundle{files, mapped}, nil
}

// Close releases the bundle. Every instance that uses it must be closed first.
func (b *Bundle) Close() error { return b.mapped.Close() }

// wayOfRunning returns what of the Config changes a program's compiled code.
func (c *Config) wayOfRunning(p *Program) engine.Config {
	settings := engine.Config{NoInterrupt: c.NoInterrupt, Saveable: c.Saveable, Metered: c.Fuel > 0, Threaded: p.engine.StartsThreaded()}
	if c.Trace {
		settings.Trace = whitelist.NewRecorder(p.engine.Module)
	}
	if c.Profile {
		settings.Profile = profile.NewRecorder()
	}
	return settings
}

// waysOfRunning adds the way that a program changes to when it starts its first thread.
func (c *Config) waysOfRunning(p *Program) []engine.Config {
	first := c.wayOfRunning(p)
	if !p.engine.HasThreads() || first.Threaded || first.Metered || c.Trace || c.Profile {
		return []engine.Config{first}
	}
	return []engine.Config{first, {Threaded: true}}
}
