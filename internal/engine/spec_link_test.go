package engine_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/wasm"
)

var goTypes = map[wasm.ValType]reflect.Type{
	wasm.I32: reflect.TypeFor[int32](), wasm.I64: reflect.TypeFor[int64](), wasm.F32: reflect.TypeFor[float32](),
	wasm.F64: reflect.TypeFor[float64](), wasm.V128: reflect.TypeFor[emterp.V128](),
	wasm.FuncRef: reflect.TypeFor[emterp.FuncRef](), wasm.ExternRef: reflect.TypeFor[emterp.Handle](),
}

func goSignature(t *wasm.FuncType) reflect.Type {
	convert := func(types []wasm.ValType) (converted []reflect.Type) {
		for _, t := range types {
			converted = append(converted, goTypes[t])
		}
		return converted
	}
	return reflect.FuncOf(convert(t.Params), convert(t.Results), false)
}

// registered offers the types of every function and global that the script's modules export.
func (r *specRun) registered() *emterp.Imports {
	imports := new(emterp.Imports)
	for name, g := range r.modules {
		m := g.Program.Module
		for _, e := range m.Exports {
			switch e.Kind {
			case wasm.ExternFunc:
				imports.Deferred(name, e.Name, reflect.Zero(goSignature(m.FuncType(e.Index))).Interface(), nil)
			case wasm.ExternGlobal:
				imports.Global(name, e.Name, reflect.Zero(goTypes[m.Globals[e.Index].Type]).Interface())
			}
		}
	}
	return imports
}

// onlyMutabilityDiffers reports whether g is imported from a global of its type. Go gives a global only
// its first value, which suits a mutable and an immutable one alike.
func (r *specRun) onlyMutabilityDiffers(g wasm.Global) bool {
	if g.Import == nil {
		return false
	}
	exporter := r.modules[g.Import.Module].Program.Module
	index, found := exporter.Export(g.Import.Name, wasm.ExternGlobal)
	return found && exporter.Globals[index].Type == g.Type && exporter.Globals[index].Mutable != g.Mutable
}

// onlyStorageCanDiffer reports whether m imports no global, and only functions that are there. What is left
// is a table or a memory, which emterp makes for the instance and so matches against nothing.
func (r *specRun) onlyStorageCanDiffer(m *wasm.Module) bool {
	for _, f := range m.Funcs[:m.ImportedFuncs()] {
		exporter := r.modules[f.Import.Module].Program.Module
		if fn, found := exporter.Export(f.Import.Name, wasm.ExternFunc); !found || !exporter.FuncType(fn).Equal(m.Types[f.Type]) {
			return false
		}
	}
	return len(m.Globals) == 0 || m.Globals[0].Import == nil
}

// unlinkable checks that the Go API refuses a module for the script's reason.
func (r *specRun) unlinkable(c *specCommand, where string) {
	data, err := os.ReadFile(filepath.Join(r.dir, c.Filename))
	require.NoError(r.t, err, where)
	m, err := wasm.Decode(data)
	require.NoError(r.t, err, where)
	if slices.ContainsFunc(m.Globals, r.onlyMutabilityDiffers) {
		r.counts.mutability.Add(1)
		return
	}
	if r.onlyStorageCanDiffer(m) {
		r.counts.storage.Add(1)
		return
	}
	p, err := emterp.Compile(data, nil)
	require.NoError(r.t, err, where)
	in, err := p.Instantiate(emterp.Config{Imports: r.registered()})
	if err == nil {
		require.NoError(r.t, in.Close())
	}
	require.NoError(r.t, p.Close())
	r.counts.checked.Add(1)
	r.counts.linking.Add(1)
	if assert.Error(r.t, err, where) {
		assert.NotContains(r.t, err.Error(), "cannot be registered", where)
		// To emterp, a name that only another kind of export has is unknown.
		assert.Regexp(r.t, map[string]string{"unknown import": "does not have", "incompatible import type": "do not match|does not have"}[c.Text], err, where)
	}
}
