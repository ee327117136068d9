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

// findExports returns the symbols of the functions that match some patterns, and for each whether only a * does.
// It finds them in a build that exports all.
func findExports(ctx context.Context, tools *toolchain.Toolchain, job toolchain.Job, patterns []string) (map[string]bool, error) {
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
	symbols := map[string]bool{}
	for _, pattern := range patterns {
		found, isWild := false, strings.Contains(pattern, "*")
		for _, e := range m.Exports {
			if matches, _ := path.Match(pattern, demangle.Filter(e.Name, demangle.NoParams)); matches && e.Kind == wasm.ExternFunc {
				wasWild, isKnown := symbols[e.Name]
				found, symbols[e.Name] = true, isWild && (wasWild || !isKnown)
			}
		}
		if !found && strings.ContainsAny(pattern, "*:") {
			return nil, fmt.Errorf("--export %s %w: name a function that is not static, in a source or an object", pattern, model.ErrUnusedHint)
		} else if !found {
			symbols[pattern] = false // it may be in an archive, from which nothing else is taken
		}
	}
	return symbols, nil
}
