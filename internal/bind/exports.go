package bind

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/emterp/emterp/internal/bind/model"
	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/wasm"
)

// exportFlags returns the linker's flags that export the functions which match some patterns. It finds them in a build that exports all.
func exportFlags(ctx context.Context, tools *toolchain.Toolchain, job toolchain.Job, patterns []string) (flags []string, err error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	job.Flags = append(slices.Clip(job.Flags), "-Wl,--export-all", "-Wl,--unresolved-symbols=ignore-all")
	binary, err := tools.Build(ctx, job)
	if err != nil {
		return nil, err
	}
	m, err := wasm.Decode(binary)
	if err != nil {
		return nil, err
	}
	for _, pattern := range patterns {
		before := len(flags)
		for _, e := range m.Exports {
			if matches, _ := path.Match(pattern, demangle.Filter(e.Name, demangle.NoParams)); matches && e.Kind == wasm.ExternFunc {
				flags = append(flags, "-Wl,--export="+e.Name)
			}
		}
		if len(flags) == before && !strings.ContainsAny(pattern, "*:") {
			flags = append(flags, "-Wl,--export="+pattern) // it may be in an archive, from which nothing else is taken
		} else if len(flags) == before {
			return nil, fmt.Errorf("--export %s %w: name a function that is not static, in a source or an object", pattern, model.ErrUnusedHint)
		}
	}
	return flags, nil
}
