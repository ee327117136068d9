package asyncify

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/emterp/emterp/internal/sys/parallel"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/lowering"
	"github.com/emterp/emterp/whitelist"
)

// Options steers Transform. The zero value is safe: any import may unwind, and every function that
// can be on the stack when one does is rewritten.
type Options struct {
	// Imports says which imports may start an unwind. If it is nil, all may.
	Imports func(module, name string) bool
	// Only, if not nil, names all the functions to rewrite. It excludes Add and Remove.
	Only *whitelist.List
	// Regardless, if not nil, says for which of the imports every function that can lead to them is rewritten, even if Only lacks it.
	Regardless func(module, name string) bool
	// Add names functions to rewrite besides those that the analysis finds, and PropagateAdd adds their callers.
	Add          *whitelist.List
	PropagateAdd bool
	// Remove names functions that are promised never to be on the stack at an unwind.
	Remove *whitelist.List
	// IgnoreIndirect promises that no unwind passes an indirect call, except in functions that Only or Add names.
	IgnoreIndirect bool
	// FixedTables promises that the host puts no function into an imported or exported table.
	FixedTables bool
	// Asserts makes the first function that an unwind reaches trap, if it is not rewritten. It costs little.
	Asserts bool
	// ImportGlobals and ExportGlobals share the unwinding state between dynamically linked modules.
	ImportGlobals, ExportGlobals bool
	// Verbose, if not nil, receives a line for each rewritten function.
	Verbose io.Writer
}

// NothingUnwinds is the warning for a module in which Transform has found nothing to rewrite.
const NothingUnwinds = "no function can unwind, so none was rewritten: check the imports and the lists"

// Transform rewrites a module so that it can unwind its stack into its memory and rewind it, through
// the ABI of Binaryen's Asyncify. The warnings say what looks wrong with the lists.
func Transform(module []byte, o Options) (rewritten []byte, warnings []string, err error) {
	if o.Only != nil && (o.Add != nil || o.Remove != nil) {
		return nil, nil, errors.New("a whitelist (onlylist) cannot be combined with an addlist or a removelist")
	}
	m, err := lowering.Parse(module, lowering.Options{ForeignHost: true})
	if err != nil {
		return nil, nil, err
	}
	if err := checkRewritable(m); err != nil {
		return nil, nil, err
	}
	scope, err := newUnwindScope(m, &o)
	if err != nil {
		return nil, nil, err
	}
	plans := make([]*rewindPlan, len(m.Funcs))
	err = parallel.Each(len(plans), func(w *wasm.Walker, fn int) (err error) {
		if scope.rewrites(uint32(fn)) {
			plans[fn], err = planRewind(scope, uint32(fn), w)
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	if !slices.ContainsFunc(plans, func(p *rewindPlan) bool { return p != nil }) {
		scope.warnings = append(scope.warnings, NothingUnwinds)
	}
	if o.Verbose != nil {
		describePlans(o.Verbose, m, plans)
	}
	out := m.Clone()
	support := addSupport(out, plans)
	_ = parallel.Each(len(plans), func(w *wasm.Walker, fn int) error {
		switch f := &out.Funcs[fn]; {
		case plans[fn] != nil:
			f.Locals, f.Code = emitRewind(scope, support, plans[fn], w)
		case scope.rewrites(uint32(fn)) || o.Asserts && f.Import == nil && !scope.drives(uint32(fn)):
			f.Locals, f.Code = emitAsserts(scope, support, uint32(fn), w)
		}
		return nil
	})
	renumbered := support.link(&o)
	return encodeKeepingSections(out, module, renumbered), scope.warnings, nil
}

func checkRewritable(m *wasm.Module) error {
	for _, e := range m.Exports {
		for _, control := range abiFunctions {
			if e.Name == abiPrefix+control.name {
				return fmt.Errorf("the module exports %s, so it is already asyncified: transform the original", e.Name)
			}
		}
	}
	if m.Custom("linking") != nil && m.Custom("reloc.CODE") != nil && len(m.Memories) > 0 && m.Memories[0].Import != nil {
		return errors.New("this is an object file: link it first")
	}
	return nil
}

func describePlans(w io.Writer, m *wasm.Module, plans []*rewindPlan) {
	for _, plan := range plans {
		if plan != nil {
			fmt.Fprintf(w, "[asyncify] %q can unwind at %d calls, first at %s; a frame takes up to %d bytes\n",
				m.FuncName(plan.fn), len(plan.landings), plan.landings[0].callee(m), plan.frameSize())
		}
	}
}
