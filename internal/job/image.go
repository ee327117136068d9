// Package job runs a durable job one step at a time. A step turns messages into calls of tools, a time to wake and a
// little data to store. The runners, package durable and its module for Temporal, only store and schedule.
package job

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/emterp/emterp/durable/define"
	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/wasm"
)

// Image is a program, with the state from which each of its jobs starts. Any number of sessions may share it.
type Image struct {
	program *emterp.Program
	base    *emterp.Base
	owned   bool // the program was opened for it
}

// Hash returns a name for a setup's code and settings, and the program as a file.
func Hash(s define.Kind) (hash string, program []byte, err error) {
	var file bytes.Buffer
	if _, err := s.Program.WriteTo(&file); err != nil {
		return "", nil, err
	}
	settings, _ := json.Marshal([]any{s.Args, s.Env, s.MaxMemory}) // these cannot fail
	sum := sha256.Sum256(slices.Concat(settings, file.Bytes()))
	return hex.EncodeToString(sum[:]), file.Bytes(), nil
}

// Warm runs a program as far as emterp_job_ready, if it calls that. What it prints meanwhile belongs to no job.
// Two images of one setup may differ, so a job must always be given the one that it began with.
func Warm(ctx context.Context, setup define.Kind) (*Image, error) {
	s := newSession(Settings{MaxMemory: setup.MaxMemory})
	s.warming = true
	config := s.config()
	config.Args, config.Env, config.Logged = setup.Args, setup.Env, false
	in, err := setup.Program.Instantiate(config)
	if err != nil {
		return nil, err
	}
	defer in.Close() //nolint:errcheck // it has nothing of the host's
	if callsReady(setup.Program) {
		s.in = in
		if err := in.Run(ctx); !errors.Is(err, emterp.ErrPaused) {
			return nil, fmt.Errorf("the program did not reach emterp_job_ready: %w\n%s", cmp.Or(err, errors.New("it ended")), &s.output)
		}
	}
	base, err := in.Freeze()
	if err != nil {
		return nil, err
	}
	return &Image{program: setup.Program, base: base}, nil
}

func callsReady(p *emterp.Program) bool {
	m, err := wasm.Decode(p.Source())
	return err == nil && slices.ContainsFunc(m.Funcs[:m.ImportedFuncs()], func(f wasm.Func) bool {
		return *f.Import == wasm.Import{Module: module, Name: "ready"}
	})
}

// Save writes the image's state, for OpenImage.
func (i *Image) Save(w io.Writer) error { return i.base.Save(w) }

// OpenImage opens a stored image of a program, which must outlast it.
func OpenImage(program *emterp.Program, state io.Reader, maxMemory int64) (*Image, error) {
	base, err := program.OpenBase(state, maxMemory)
	if err != nil {
		return nil, err
	}
	return &Image{program: program, base: base}, nil
}

// OpenOldImage is OpenImage for a program that is known only by the file that Hash gave.
func OpenOldImage(file []byte, options *emterp.CompileOptions, state io.Reader, maxMemory int64) (*Image, error) {
	program, err := emterp.Compile(file, options)
	if err != nil {
		return nil, err
	}
	image, err := OpenImage(program, state, maxMemory)
	if err != nil {
		return nil, errors.Join(err, program.Close())
	}
	image.owned = true
	return image, nil
}

// Close must follow that of every session.
func (i *Image) Close() error {
	err := i.base.Close()
	if i.owned {
		err = errors.Join(err, i.program.Close())
	}
	return err
}
