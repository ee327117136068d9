// Package wasi is WASI preview 1, with state that can be saved, and emterp's imports for the rest of POSIX.
package wasi

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/bundle"
	"github.com/emterp/emterp/internal/host/channel"
	"github.com/emterp/emterp/internal/host/lazy"
	"github.com/emterp/emterp/internal/host/storage"
	"github.com/emterp/emterp/internal/host/stream"
	"github.com/emterp/emterp/internal/host/undo"
	"github.com/emterp/emterp/internal/host/vfs"
)

// Service is one instance's WASI state.
type Service struct {
	env           *host.Env
	args, environ []string
	random        io.Reader
	draws         uint64 // from the repeatable generator

	stdin          io.Reader
	stdout, stderr io.Writer
	input          stream.Input
	outputs        [2]*stream.Output // made when they are needed
	awaitsInput    bool
	stoppable      bool
	acceptChanges  bool
	outputBroken   bool
	terminal       stream.Terminal // the one whose mode the guest has set
	mode           *stream.Mode    // that mode

	table     []descriptor
	firstFree int // no descriptor below it is free
	initial   [4]descriptor

	signals     signals
	retriesLock atomic.Bool
	network     *channel.Config  // nil if it is closed
	group       *channel.Group   // nil until it is needed
	answers     []channel.Events // only spares each poll an allocation

	cwd          string
	fs           *vfs.FS // nil until it is needed
	lazy         *lazy.Cache
	bundles      []*bundle.Bundle
	maxFileBytes int64
	resumed      *Checkpoint
	log          *undo.Log
	saveCost     int64
	storage      *storage.Folder
	prefs        prefs
	onWarning    func(error)
	// busy is held during a call, except while it writes to a stream, which may take for ever.
	busy sync.Mutex
}

// New opens what cfg mounts. The caller must Close the service.
func New(env *host.Env, cfg Config) (*Service, error) {
	if err := checkStrings(cfg.Args, cfg.Env); err != nil {
		return nil, err
	}
	if cfg.MaxFileBytes < 0 || slices.Contains(cfg.Bundles, nil) {
		return nil, errors.New("the file size limit is negative, or a bundle is nil")
	}
	s := &Service{
		env: env, args: cfg.Args, environ: cfg.Env, random: cfg.Random,
		stdin: cfg.Stdin, stdout: cfg.Stdout, stderr: cfg.Stderr, stoppable: cfg.Stoppable,
		bundles: cfg.Bundles, maxFileBytes: min(cmp.Or(cfg.MaxFileBytes, DefaultMaxFileBytes), maxFileBytes),
		storage: cfg.Storage, onWarning: cfg.Warn, resumed: cfg.Resumed, acceptChanges: cfg.AcceptChanges,
		initial: [...]descriptor{{role: stdin}, {role: stdout}, {role: stderr}, {role: preopen}},
	}
	s.table = s.initial[:]
	wake := func() { env.Wake() }
	s.input = stream.NewInput(cfg.Stdin, wake)
	if len(cfg.Network.Allow) > 0 || len(cfg.Listen) > 0 {
		s.network = &channel.Config{Policy: cfg.Network, Listen: cfg.Listen, OnListen: cfg.OnListen}
	}
	err := s.mount(&cfg, wake)
	if err == nil && cfg.Cwd != "" {
		err = s.startIn(cfg.Cwd)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// maxFileBytes keeps sums of sizes far from overflowing.
const maxFileBytes = 1 << 46

func checkStrings(args, environ []string) error {
	size := 0
	for _, list := range [...][]string{args, environ} {
		for _, text := range list {
			if size += len(text) + stringCost; strings.IndexByte(text, 0) >= 0 {
				return fmt.Errorf("%q cannot be passed to the guest: it holds a NUL", text)
			}
		}
	}
	if size > maxStringBytes {
		return errLongStrings
	}
	return nil
}

func (s *Service) mount(cfg *Config, wake func()) error {
	for _, dir := range cfg.Dirs {
		if err := s.files().MountDir(path.Join("/", dir.Guest), dir.Host, dir.ReadOnly); err != nil {
			return fmt.Errorf("mounting the folder %s: %w", dir.Host, err)
		}
	}
	for _, m := range cfg.FS {
		if err := s.files().MountFS(path.Join("/", m.Guest), m.FS); err != nil {
			return fmt.Errorf("mounting %s: %w", m.Guest, err)
		}
	}
	for _, spec := range cfg.LazyFiles {
		if s.lazy == nil {
			s.lazy = lazy.NewCache(cfg.Network, wake)
		}
		file, err := s.lazy.Open(spec.Source)
		if err == nil {
			err = s.files().MountLazy(spec.FilePath(), file)
		}
		if err != nil {
			return fmt.Errorf("the lazy file %s: %w", spec.FilePath(), err)
		}
		file.OnFailure = func(err error) { s.warn(fmt.Errorf("reading the lazy file %s: %w", spec.FilePath(), err)) }
	}
	if s.resumed != nil && !s.resumed.IsStart {
		return nil // the folder may hold changes that Restore takes back
	}
	return s.loadPrefs()
}

func (s *Service) warn(err error) {
	if s.onWarning != nil {
		s.onWarning(err)
	}
}

func (s *Service) files() *vfs.FS {
	if s.fs == nil {
		s.fs = vfs.New(s.env.Wall, s.maxFileBytes, s.bundles)
	}
	return s.fs
}

// WaitingForInput reports whether the last read or poll is blocked on standard input.
func (s *Service) WaitingForInput() bool { return s.awaitsInput }

// Storage returns Config.Storage.
func (s *Service) Storage() *storage.Folder { return s.storage }

// ReadFile returns a file of the guest's.
func (s *Service) ReadFile(name string) ([]byte, error) {
	root := s.files().Root()
	defer root.Close()
	data, errno := root.ReadFile(name)
	if errno != vfs.OK {
		return nil, &fs.PathError{Op: "read", Path: name, Err: errno.Err()}
	}
	return data, nil
}

// WriteFile replaces a file of the guest's, and makes the directories above it.
func (s *Service) WriteFile(name string, data []byte) error {
	root := s.files().Root()
	defer root.Close()
	if errno := root.WriteFile(name, data); errno != vfs.OK {
		return &fs.PathError{Op: "write", Path: name, Err: errno.Err()}
	}
	return nil
}

// Close restores the terminal, ends transfers and closes the host's files. The streams stay open.
func (s *Service) Close() (err error) {
	if s.terminal != nil {
		err = s.terminal.Restore()
	}
	s.input.Close()
	s.closeChannels()
	s.closeOutputs()
	s.storePrefs(allFiles)
	err = errors.Join(err, s.closeLog())
	s.storage.Close()
	if s.lazy != nil {
		s.lazy.Close()
	}
	if s.fs != nil {
		err = errors.Join(err, s.fs.Close())
	}
	s.terminal, s.lazy, s.fs, s.table, s.initial, s.firstFree = nil, nil, nil, nil, [4]descriptor{}, 0
	return err
}
