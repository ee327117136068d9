package emterp

import (
	"crypto/sha256"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/emterp/emterp/internal/state/pages"
	"github.com/emterp/emterp/internal/state/snapshot"
	"github.com/emterp/emterp/internal/wasm"
)

// Base is a snapshot in memory, such as that of a guest that has warmed up. Instances start from it, and
// checkpoints hold only what has changed since. On Linux they all share each page until they write to it.
// Any number of goroutines may use it. Close it after its last use; instances that started from it can go on.
type Base struct {
	program  *Program
	snapshot *snapshot.Snapshot
	memory   *pages.Template
	digest   func() [sha256.Size]byte
}

func (p *Program) newBase(s *snapshot.Snapshot, memory *pages.Template) *Base {
	return &Base{p, s, memory, sync.OnceValue(memory.Digest)}
}

// Freeze makes a base of the stopped instance, which from then on shares its pages.
func (in *Instance) Freeze() (*Base, error) {
	s, err := in.captureCopy()
	if err != nil {
		return nil, err
	}
	in.program.label(s)
	memory, err := pages.Freeze(in.engine.Memory())
	if err != nil {
		return nil, err
	}
	if err := memory.CopyTo(in.engine.Memory()); err != nil {
		return nil, errors.Join(err, memory.Close())
	}
	in.startedFrom = memory
	return in.program.newBase(s, memory), nil
}

// OpenBase reads a whole snapshot as a base. A positive maxMemory bounds it, as Config.MaxMemory does.
func (p *Program) OpenBase(source io.Reader, maxMemory int64) (*Base, error) {
	r, err := snapshot.OpenWithin(source, maxMemory, 0)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	size := int64(r.State.Pages) * wasm.PageSize
	switch {
	case r.HasBase():
		return nil, errors.New("the snapshot holds only the changes from a base, so it cannot be one: restore it, and freeze the instance")
	case r.State.Pages > wasm.MaxPages || maxMemory > 0 && size > maxMemory:
		return nil, errors.New("the snapshot's memory is larger than the limit")
	}
	memory, err := pages.NewTemplate(int(size))
	if err != nil {
		return nil, err
	}
	buffer := make([]byte, 1<<18)
	_, err = r.ReadRuns(func(offset, length int, from io.Reader) (err error) {
		for end := offset + length; offset < end && err == nil; offset += len(buffer) {
			part := buffer[:min(end-offset, len(buffer))]
			if _, err = io.ReadFull(from, part); err == nil {
				err = memory.Put(offset, part)
			}
		}
		return err
	})
	if err == nil && r.Module != p.engine.Module.Digest() {
		err = ErrOtherProgram
	}
	if err != nil {
		return nil, errors.Join(err, memory.Close())
	}
	s := r.Snapshot
	s.Log = 0
	return p.newBase(&s, memory), nil
}

// Instantiate makes an instance in the base's state, as [Instance.Fork] does.
func (b *Base) Instantiate(config Config) (*Instance, error) {
	return b.program.revive(b.snapshot, &config, b.memory, nil)
}

// Save writes the base as an ordinary snapshot.
func (b *Base) Save(w io.Writer) (err error) {
	s := *b.snapshot
	if s.Program, err = b.program.carriedProgram(); err != nil {
		return err
	}
	return snapshot.WriteRuns(w, &s, b.memory.Used())
}

// Size returns the size of the guest's memory in the base.
func (b *Base) Size() int64 { return int64(b.memory.Size()) }

// Close frees the base.
func (b *Base) Close() error { return b.memory.Close() }

// Checkpoint is a copy of an instance's state, apart from the memory that it has in common with a base.
type Checkpoint struct {
	snapshot *snapshot.Snapshot
	base     *Base
	changes  []change
}

type change struct {
	offset int
	data   []byte
}

// Checkpoint copies what the stopped instance has that a base lacks, which is quick if the instance started from
// that base or was frozen into it. The guest can then go on while the checkpoint is saved. With a nil base
// it copies all. With Config.Logged it also begins a new log.
func (in *Instance) Checkpoint(base *Base) (*Checkpoint, error) {
	if in.log != nil && !in.started {
		if err := in.startMain(); err != nil && !errors.Is(err, ErrNoEntry) {
			return nil, err
		}
	}
	s, err := in.captureCopy()
	if err != nil {
		return nil, err
	}
	changed := pages.Used(in.engine.Memory())
	if base != nil {
		if base.snapshot.Module != in.program.engine.Module.Digest() || base.snapshot.State.Pages > s.State.Pages {
			return nil, errors.New("the base is of another program, or has more memory than the instance")
		}
		changed = base.memory.Changed(in.engine.Memory(), in.startedFrom == base.memory)
	}
	c := &Checkpoint{snapshot: s, base: base}
	for offset, run := range changed {
		c.changes = append(c.changes, change{offset, slices.Clone(run)})
	}
	if in.program.label(s); in.log != nil {
		in.log.begin(s)
	}
	return c, nil
}

// Size returns how many bytes of the guest's memory the checkpoint holds.
func (c *Checkpoint) Size() (size int64) {
	for _, run := range c.changes {
		size += int64(len(run.data))
	}
	return size
}

// Save writes the checkpoint as a snapshot, for which [Program.Restore] needs the base in Config.Base.
// Any goroutine may call it, while the base is open.
func (c *Checkpoint) Save(w io.Writer) error {
	s := *c.snapshot
	if c.base != nil {
		s.Base = c.base.digest()
	}
	return snapshot.WriteRuns(w, &s, func(yield func(int, []byte) bool) {
		for _, run := range c.changes {
			if !yield(run.offset, run.data) {
				return
			}
		}
	})
}
