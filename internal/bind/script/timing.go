package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/bind/glue"
	"github.com/emterp/emterp/internal/bind/model"
	"github.com/emterp/emterp/internal/browser"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
)

// timing is how a function is called.
type timing int

const (
	alone     timing = iota // at once, and no JavaScript runs meanwhile
	callsBack               // at once
	writes                  // at once, and the streams are flushed afterwards
	forced                  // at once, though it has a way to wait
	later                   // as a task, with a promise
)

const flushExport = model.Prefix + "flush"

// lastResorts reach imports only to report that the program cannot go on, or through pointers that could be to anything.
var lastResorts = []string{
	glue.Catcher, "__cxa_throw", "__cxa_rethrow", "__cxa_end_catch", "__cxa_allocate_exception", "__cxa_pure_virtual", "__cxa_guard_",
	"__clang_call_terminate", "std::terminate(", "std::__terminate(", "operator new", "abort_message", "__abort_message", "__assert_fail",
	"std::__2::__libcpp_verbose_abort(", "std::__1::__libcpp_verbose_abort(", "__dynamic_cast",
}

// findTimings gives a promise to each function that can reach an import which waits.
func (g *generator) findTimings(target *browser.Program) error {
	m := g.Module
	graph := callgraph.New(m)
	reaching := func(matches func(wasm.Import) bool) []bool {
		return graph.Reaching(
			func(fn uint32) bool { return m.Funcs[fn].Import != nil && matches(*m.Funcs[fn].Import) },
			func(fn uint32) bool {
				return slices.ContainsFunc(lastResorts, func(prefix string) bool { return strings.HasPrefix(m.Funcs[fn].Name, prefix) })
			})
	}
	waits, leaves := reaching(target.NeedsScheduler), reaching(func(wasm.Import) bool { return true })
	_, canFlush := m.Export(flushExport, wasm.ExternFunc)
	prints := reaching(func(from wasm.Import) bool { return canFlush && from.Name == "fd_write" })
	isPreempted, unused := browser.IsPreempted(m), slices.Clone(g.Sync)
	g.timings = map[*model.Function]timing{}
	for _, f := range g.Entries {
		matches := func(pattern string) bool { return model.Matches(pattern, f.Qualified) }
		unused = slices.DeleteFunc(unused, matches)
		switch fn, _ := m.Export(f.Symbol, wasm.ExternFunc); {
		case !waits[fn] && !isPreempted && prints[fn]:
			g.timings[f] = writes
		case !waits[fn] && !isPreempted && leaves[fn]:
			g.timings[f] = callsBack
		case !waits[fn] && !isPreempted:
		case f.Role == model.Getter || f.Role == model.Setter || slices.ContainsFunc(g.Sync, matches):
			g.timings[f] = forced
		default:
			g.timings[f] = later
		}
	}
	if len(unused) > 0 {
		return fmt.Errorf("--sync %s %w: name a function, or CLASS::MEMBER", unused[0], model.ErrUnusedHint)
	}
	return nil
}
