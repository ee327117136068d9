package llvm

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"

	"github.com/emterp/emterp/internal/frontend/llvm/object"
	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/sys/sourcedir"
)

// IsIR reports whether a file's name says that it holds LLVM IR. Bitcode counts, so that it gets its own error.
func IsIR(path string) bool {
	return slices.Contains([]string{".ll", ".bc"}, strings.ToLower(filepath.Ext(path)))
}

// Build makes a module of sources and of the job's inputs, which may be IR too. It looks for the
// C toolchain only if there are other inputs or flags for the linker, or the IR needs a library.
func Build(ctx context.Context, folder cache.Folder, job toolchain.Job, sources ...Source) ([]byte, error) {
	if len(job.Inputs) > 0 {
		job.Root = sourcedir.Of(job.Inputs[0])
	} else {
		job.Root = sourcedir.Of("")
	}
	var others []string
	for _, path := range job.Inputs {
		if !IsIR(path) {
			others = append(others, path)
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		sources = append(sources, Source{Name: path, Text: text, Folder: sourcedir.Relative(job.Root, sourcedir.Of(path))})
	}
	forLinker := func(flag string) bool { return strings.HasPrefix(flag, "-Wl,") || flag == "-Xlinker" }
	out, err := compileCached(folder, sources, len(others) > 0 || slices.ContainsFunc(job.Flags, forLinker))
	if err != nil {
		return nil, err
	} else if !out.Relocatable {
		sourcedir.Remember(folder, out.Wasm, job.Root)
		return out.Wasm, nil
	}
	tools, err := toolchain.Find(folder)
	if err != nil && len(out.Undefined) > 0 {
		for i, name := range out.Undefined {
			out.Undefined[i] = object.DisplayName(name)
		}
		return nil, fmt.Errorf("the IR uses but does not define %s, so it must be linked with libc: %w", strings.Join(out.Undefined, ", "), err)
	} else if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "emterp-ir-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, filepath.Base(sources[0].Name)+".o")
	if err := os.WriteFile(path, out.Wasm, 0o600); err != nil {
		return nil, err
	}
	job.Inputs = append([]string{path}, others...)
	module, err := tools.Build(ctx, job)
	if i := slices.IndexFunc(sources, definesThreadLocal); err == nil && i >= 0 && toolchain.StartsThreads(module) {
		return nil, fmt.Errorf("%s has a thread-local variable, and the program starts threads: compile that file with `emterp cc -c`", sources[i].Name)
	}
	return module, err
}

var threadLocalDefinition = regexp.MustCompile(`(?m)^\s*@\S+\s*=[\w\s]*\bthread_local\b`)

// definesThreadLocal finds the variables that this front end makes ordinary ones.
func definesThreadLocal(s Source) bool {
	if s.Module == nil {
		return threadLocalDefinition.Match(s.Text)
	}
	return slices.ContainsFunc(s.Module.Globals, func(g *ir.Global) bool { return g.TLSModel != enum.TLSModelNone })
}
