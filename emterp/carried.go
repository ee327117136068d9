package emterp

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/emterp/emterp/internal/state/snapshot"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/sys/mapfile"
)

// ErrNoProgram reports a snapshot that does not carry its program. See CompileOptions.Carried.
var ErrNoProgram = snapshot.ErrNoProgram

// ErrSourceChanged reports that a snapshot was saved by a build of other sources, or of other macros.
var ErrSourceChanged = errors.New("the source has changed since the snapshot was saved")

// ProgramOfSnapshot returns the program that a snapshot carries, and reads no further. The options can choose
// another list, and may be nil. A positive maxMemory bounds the program's size as Config.MaxMemory bounds a snapshot's.
func ProgramOfSnapshot(source io.Reader, options *CompileOptions, maxMemory int64) (*Program, error) {
	carried, err := snapshot.ReadProgram(source, maxMemory)
	if err != nil {
		return nil, err
	}
	listOnly := *cmp.Or(options, &CompileOptions{})
	listOnly.Preload, listOnly.Carried = nil, false
	p, err := Compile(carried.File, &listOnly)
	if err != nil {
		return nil, err
	}
	p.builtFrom, p.carried = carried.Sources, func() (*snapshot.Program, error) { return carried, nil }
	return p, nil
}

// Replace checks that p, which came from a snapshot, was built from the same sources as a fresh build
// was, perhaps by another compiler. If so, p takes over where those sources are, for traps and debuggers.
// Otherwise it returns [ErrSourceChanged].
func (p *Program) Replace(fresh *Program) error {
	if p.builtFrom != fresh.builtFrom && !bytes.Equal(p.Source(), fresh.Source()) {
		return ErrSourceChanged
	}
	p.sources.Root = fresh.sources.Root
	return nil
}

// carry makes the program's snapshots hold it.
func (p *Program) carry() {
	p.carried = sync.OnceValues(func() (*snapshot.Program, error) {
		file := *p.file
		bundles, err := p.bundles() // as the guest has them, whatever has become of the files since
		if err != nil {
			return nil, err
		}
		file.Bundles = nil
		for _, b := range bundles {
			file.Bundles = append(file.Bundles, b.Bytes())
		}
		var written bytes.Buffer
		err = mapfile.Guard(func() error {
			_, err := file.Write(&written)
			return err
		})
		if err != nil {
			return nil, err
		}
		if written.Len() > snapshot.MaxProgramBytes {
			return nil, errors.New("the program is too large for a snapshot to carry: compile it to a .emt file, and run that")
		}
		return &snapshot.Program{Sources: p.builtFrom, File: written.Bytes()}, nil
	})
}

// sourceDigest gathers what a program's meaning comes from, and leaves out paths, the compiler and how it optimises.
type sourceDigest struct {
	mu    sync.Mutex
	files []string
}

func (d *sourceDigest) add(hash string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.files = append(d.files, hash)
}

func (d *sourceDigest) sum(inputs, flags []string) cache.Key {
	for _, path := range inputs {
		text, _ := os.ReadFile(path) // the build has just read it
		d.add(cache.KeyOf(text).String())
	}
	slices.Sort(d.files)
	macros := slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return !strings.HasPrefix(flag, "-D") && !strings.HasPrefix(flag, "-U") })
	return cache.KeyOf(append(slices.Compact(d.files), macros...)...)
}
