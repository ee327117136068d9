package emterp

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/state/pages"
	"github.com/emterp/emterp/internal/state/snapshot"
)

// Save writes the stopped instance as a snapshot, which [Program.Restore] continues under any list of
// the same module. If the guest is parked under unlisted functions it writes nothing, and returns an
// [UnlistedError].
func (in *Instance) Save(w io.Writer) error {
	s, err := in.capture()
	if err != nil {
		return err
	}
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
		s.Names = append(s.Names, snapshot.Name{Func: fn, Text: in.program.engine.Module.FuncName(fn)})
	}
	if carried := in.program.carried; carried != nil {
		if s.Program, err = carried(); err != nil {
			return err
		}
	}
	s.Module = in.program.engine.Module.Digest()
	return snapshot.Write(w, s, in.engine.Memory())
}

// capture returns all but the memory. What the services saved is valid until the guest goes on.
func (in *Instance) capture() (*snapshot.Snapshot, error) {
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

// Restore makes an instance from a snapshot of the same source module. The snapshot grants nothing:
// streams, mounts, lazy files, the network and imports come from config alone.
func (p *Program) Restore(source io.Reader, config Config) (*Instance, error) {
	r, err := snapshot.OpenWithin(source, config.MaxMemory, config.fileLimit())
	if err != nil {
		return nil, err
	}
	defer r.Close()
	verified := false
	if r.Module != p.engine.Module.Digest() {
		err = errors.New("the snapshot is of another program, or of another build of this one: give it the file that was run. " +
			"If that was a source file, compile it to a .emt file with the emterp that saved the snapshot, and resume with that")
	} else {
		var in *Instance
		in, err = p.revive(&r.Snapshot, &config, func(guest []byte) error {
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

func (p *Program) revive(s *snapshot.Snapshot, config *Config, fill func(guest []byte) error) (*Instance, error) {
	config.revived, config.Cwd = true, ""
	in, err := p.instantiate(config, func(settings engine.Config) (*engine.Instance, error) {
		restored, err := p.engine.Restore(settings, &s.State)
		if err != nil {
			return nil, err
		}
		if err := fill(restored.Memory()); err != nil {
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
	in.lineage().copies++
	return in, nil
}

func (in *Instance) restoreService(saved snapshot.Service) error {
	i := slices.IndexFunc(libraries[:], func(l library) bool { return l.name == saved.Name })
	if i < 0 {
		return fmt.Errorf("the snapshot holds state of %q, which this emterp does not know: upgrade emterp", saved.Name)
	}
	return in.services[i].Restore(saved.Data)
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
		s, err := in.capture()
		if err != nil {
			return nil, err
		}
		for i, saved := range s.Services {
			s.Services[i] = snapshot.Service{Name: saved.Name, Data: saved.Parts.Join()}
		}
		template, err := pages.Freeze(in.engine.Memory())
		if err != nil {
			return nil, err
		}
		in.frozen = &frozen{s, template}
	}
	return in.program.revive(in.frozen.Snapshot, &config, in.frozen.memory.CopyTo)
}

// thaw must come before anything that can change the instance.
func (in *Instance) thaw() {
	if in.frozen != nil {
		_ = in.frozen.memory.Close() // it was only read
		in.frozen = nil
	}
}
