package emterp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/frontend/llvm"
	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/state/container"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/sys/mapfile"
	"github.com/emterp/emterp/internal/sys/sourcedir"
	"github.com/emterp/emterp/internal/wasm"
)

var sourceExtensions = []string{".c", ".cpp", ".cc", ".cxx", ".ll", ".bc", ".o", ".a"}

func isSource(path string) bool {
	return slices.Contains(sourceExtensions, strings.ToLower(filepath.Ext(path)))
}

// CompileFiles makes a program from one .emt or .wasm file, or from C, C++ and LLVM IR sources, objects
// and archives. What the C compiler builds is cached. options may be nil.
func CompileFiles(ctx context.Context, options *CompileOptions, paths ...string) (*Program, error) {
	options = cmp.Or(options, &CompileOptions{})
	if len(paths) == 1 && !isSource(paths[0]) {
		p, err := load(paths[0], options)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", paths[0], err)
		}
		p.sources.Near = sourcedir.Of(paths[0])
		return p, nil
	}
	if len(paths) == 0 {
		return nil, errors.New("no input files")
	}
	if i := slices.IndexFunc(paths, func(path string) bool { return !isSource(path) }); i >= 0 {
		return nil, fmt.Errorf("%s cannot be linked with other inputs: those must end in %s", paths[i], strings.Join(sourceExtensions, " "))
	}
	var digest sourceDigest
	job := options.job(paths)
	job.OnSource = digest.add
	module, err := buildSources(ctx, options.cache(), job)
	if err != nil {
		return nil, err
	}
	p, err := Compile(module, options)
	if err != nil {
		return nil, err
	}
	p.sources.Root, p.builtFrom = sourcedir.Of(paths[0]), digest.sum(paths, options.CFlags)
	return p, nil
}

func buildSources(ctx context.Context, folder cache.Folder, job toolchain.Job) ([]byte, error) {
	if slices.ContainsFunc(job.Inputs, llvm.IsIR) {
		return llvm.Build(ctx, folder, job)
	}
	tools, err := toolchain.Find(folder)
	if err != nil {
		return nil, err
	}
	return tools.Build(ctx, job)
}

func (o *CompileOptions) job(paths []string) toolchain.Job {
	return toolchain.Job{Inputs: paths, Flags: o.CFlags, Stderr: o.Log}
}

// load maps a file, so that preloaded files are read only where the guest reads them.
func load(path string, options *CompileOptions) (p *Program, err error) {
	mapped, err := mapfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil || len(p.file.Bundles) == 0 {
			err = errors.Join(err, mapped.Close())
		} else {
			p.mapped = mapped
		}
	}()
	var file *container.File
	err = mapfile.Guard(func() (err error) {
		if file, err = container.Read(mapped.Data); err == nil {
			file.Source, file.Bytecode = bytes.Clone(file.Source), bytes.Clone(file.Bytecode)
		}
		return err
	})
	switch {
	case errors.Is(err, wasm.ErrNotWasm):
		return nil, fmt.Errorf("%w; emterp takes .emt, .wasm, %s", err, strings.Join(sourceExtensions, ", "))
	case err != nil:
		return nil, err
	case file.Modes == nil && filepath.Ext(path) == ".emt":
		return nil, errors.New("the file has no list, so it is truncated or a plain module: compile it again, or name it .wasm")
	}
	return compile(file, path, options)
}
