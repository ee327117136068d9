package emterp

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/state/pages"
	"github.com/emterp/emterp/internal/state/record"
	"github.com/emterp/emterp/internal/state/snapshot"
)

// Save writes the stopped instance as a snapshot, which [Program.Restore] continues under any list of
// the same module. If the guest is parked under unlisted functions it writes nothing, and returns an
// [UnlistedError].
func (in *Instance) Save(w io.Writer) error {
	s, err := in.capture()
	if err == nil {
		in.program.label(s)
		s.Program, err = in.program.carriedProgram()
	}
	if err != nil {
		return err
	}
	return snapshot.Write(w, s, in.engine.Memory())
}

// label adds what a snapshot needs outside this process.
func (p *Program) label(s *snapshot.Snapshot) {
	named := map[uint32]bool{}
	for stack := range s.State.Stacks {
		for _, f := range stack.Frames {
			named[f.Func] = true
		}
		if stack.Pending != nil {
			named[stack.Pending.Func] = true
		}
	}
	for _, fn := range slices.Sorted(maps.Keys(named)) {
		s.Names = append(s.Names, snapshot.Name{Func: fn, Text: p.engine.Module.FuncName(fn)})
	}
	s.Module = p.engine.Module.Digest()
}

// carriedProgram returns nil unless snapshots hold the program.
func (p *Program) carriedProgram() (*snapshot.Program, error) {
	if p.carried == nil {
		return nil, nil
	}
	return p.carried()
}

// capture returns all but the memory. What the services saved is valid until the guest goes on.
func (in *Instance) capture() (*snapshot.Snapshot, error) {
	if in.log.isReplaying() {
		return nil, ErrReplaying
	}
	in.flushStreams()
	state, err := in.engine.State()
	if err != nil {
		return nil, publicError(err)
	}
	s := &snapshot.Snapshot{State: *state}
	for i, service := range in.services {
		parts, err := service.Save()
		if err != nil {
			return nil, err
		}
		if parts != nil {
			s.Services = append(s.Services, snapshot.Service{Name: libraries[i].name, Parts: parts})
		}
	}
	return s, nil
}

// captureCopy is capture for a snapshot that outlasts the guest's next step.
func (in *Instance) captureCopy() (*snapshot.Snapshot, error) {
	s, err := in.capture()
	if err != nil {
		return nil, err
	}
	for i, saved := range s.Services {
		s.Services[i] = snapshot.Service{Name: saved.Name, Data: saved.Parts.Join()}
	}
	return s, nil
}

// The reasons for which a snapshot is refused. Use [errors.Is] to tell them apart.
var (
	ErrNotSnapshot = snapshot.ErrNotSnapshot
	// ErrDamagedSnapshot also wraps the error of a reader that fails before the snapshot's end.
	ErrDamagedSnapshot = snapshot.ErrDamaged
	// ErrNewerSnapshot reports a format that only a later emterp reads.
	ErrNewerSnapshot = record.ErrNewer
	// ErrChangedFiles reports mounts, files, locks or ports that are not as the guest left them. Config.AcceptChangedFiles
	// overrides it, unless a bundle or a lazy file differs, or an open file is gone.
	ErrChangedFiles = record.ErrChanged
	// ErrMemoryLimit reports a guest that needs more than Config.MaxMemory or Config.MaxFileBytes. Instantiate and Fork also return it.
	ErrMemoryLimit = record.ErrNoRoom

	ErrOtherProgram = errors.New("the snapshot is of another program, or of another build of this one: give it the file that was run. " +
		"If that was a source file, compile it to a .emt file with the emterp that saved the snapshot, and resume with that")
	ErrOtherBase = errors.New("the snapshot holds only the changes from a base, and that base has not been given: open it, and put it in Config.Base")
)

// Restore makes an instance from a snapshot of the same source module. The snapshot grants nothing:
// streams, mounts, lazy files, the network and imports come from config alone.
func (p *Program) Restore(source io.Reader, config Config) (*Instance, error) {
	return p.restore(source, &config, nil)
}

// restore lets amend, if it is not nil, change the snapshot first.
func (p *Program) restore(source io.Reader, config *Config, amend func(*snapshot.Snapshot) error) (*Instance, error) {
	r, err := snapshot.OpenWithin(source, config.MaxMemory, config.fileLimit())
	if err != nil {
		return nil, err
	}
	defer r.Close()
	base, err := p.baseFor(&r.Snapshot, config)
	if err == nil && amend != nil {
		err = amend(&r.Snapshot)
	}
	if err == nil {
		var in *Instance
		verified := false
		in, err = p.revive(&r.Snapshot, config, base, func(guest []byte) error {
			verified = true
			_, err := r.ReadMemory(guest)
			return err
		})
		if err == nil || verified {
			return in, err
		}
	}
	// Damage, if there is any, is the cause.
	if _, damage := r.ReadMemory(nil); damage != nil {
		err = damage
	}
	return nil, err
}

// baseFor returns the memory to which a snapshot of this program holds the changes, or nil if it is whole.
func (p *Program) baseFor(s *snapshot.Snapshot, config *Config) (*pages.Template, error) {
	switch b := config.Base; {
	case s.Module != p.engine.Module.Digest():
		return nil, ErrOtherProgram
	case !s.HasBase():
		return nil, nil
	case b == nil || b.digest() != s.Base || b.snapshot.State.Pages > s.State.Pages:
		return nil, ErrOtherBase
	}
	return config.Base.memory, nil
}

// revive makes an instance whose memory is base, with the changes that fill makes. Either may be nil.
func (p *Program) revive(s *snapshot.Snapshot, config *Config, base *pages.Template, fill func(guest []byte) error) (*Instance, error) {
	config.revived, config.Cwd = true, ""
	in, err := p.instantiate(config, func(settings engine.Config) (*engine.Instance, error) {
		restored, err := p.engine.Restore(settings, &s.State)
		if err != nil {
			return nil, err
		}
		if base != nil {
			err = base.CopyTo(restored.Memory())
		}
		if err == nil && fill != nil {
			err = fill(restored.Memory())
		}
		if err != nil {
			return nil, errors.Join(err, restored.Close())
		}
		return restored, nil
	})
	if err != nil {
		return nil, err
	}
	for _, saved := range s.Services {
		if err := in.restoreService(migrated(saved)); err != nil {
			return nil, errors.Join(err, in.Close())
		}
	}
	in.startedFrom = base
	in.lineage().copies++
	return in, nil
}

func (in *Instance) restoreService(saved snapshot.Service) error {
	i := slices.IndexFunc(libraries[:], func(l library) bool { return l.name == saved.Name })
	if i < 0 {
		return fmt.Errorf("the snapshot holds state of %q, which this emterp does not know: %w", saved.Name, ErrNewerSnapshot)
	}
	err := in.services[i].Restore(saved.Data)
	if errors.Is(err, record.ErrDamaged) {
		return record.Because(ErrDamagedSnapshot, err)
	}
	return err
}

// frozen is what the forks of an instance start from, until it changes.
type frozen struct {
	*snapshot.Snapshot
	memory *pages.Template
}

// Fork returns an independent copy of the stopped instance, as Save and Restore would make. Forks
// made before the instance next runs, or its Memory is asked for, share one frozen copy of the memory,
// on Linux page by page until they write.
func (in *Instance) Fork(config Config) (*Instance, error) {
	if in.bindings().changed.Swap(false) {
		in.thaw()
	}
	if in.frozen == nil {
		s, err := in.captureCopy()
		if err != nil {
			return nil, err
		}
		template, err := pages.Freeze(in.engine.Memory())
		if err != nil {
			return nil, err
		}
		in.frozen = &frozen{s, template}
	}
	return in.program.revive(in.frozen.Snapshot, &config, in.frozen.memory, nil)
}

// thaw must come before anything that can change the instance.
func (in *Instance) thaw() {
	if in.frozen != nil {
		_ = in.frozen.memory.Close() // it was only read
		in.frozen = nil
	}
}
