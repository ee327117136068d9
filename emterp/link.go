package emterp

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/emterp/emterp/internal/bind/glue"
	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/channel"
	"github.com/emterp/emterp/internal/host/emscripten"
	"github.com/emterp/emterp/internal/host/font"
	"github.com/emterp/emterp/internal/host/mp3"
	"github.com/emterp/emterp/internal/host/network"
	"github.com/emterp/emterp/internal/host/picture"
	"github.com/emterp/emterp/internal/host/sdl"
	"github.com/emterp/emterp/internal/host/storage"
	"github.com/emterp/emterp/internal/host/wasi"
	"github.com/emterp/emterp/internal/wasm"
)

// library is a family of imports with one host.Service for each instance.
type library struct {
	name  string // in snapshots
	funcs []host.Func
	start func(*Instance, *Config) (host.Service, error)
}

// The embedder's imports are the first library, WASI is the second, and the lineage is the last.
var libraries = [...]library{
	{"imports", nil, startImports},
	{"wasi", wasi.Funcs, startWASI},
	{"emscripten", emscripten.Funcs, func(in *Instance, c *Config) (host.Service, error) {
		return emscripten.New(in.engine.Env, emscripten.Config{Network: c.policy(), Storage: in.wasi().Storage(), Warn: c.OnWarning}), nil
	}},
	{"sdl", sdl.Funcs, startSDL},
	{"mp3", mp3.Funcs, func(*Instance, *Config) (host.Service, error) { return new(mp3.Service), nil }},
	{"picture", picture.Funcs, startStateless},
	{"font", font.Funcs, startStateless},
	{"lineage", lineageFuncs, startLineage},
}

func startStateless(*Instance, *Config) (host.Service, error) { return host.Stateless{}, nil }

func (c *Config) policy() network.Policy {
	return network.Policy{Allow: c.AllowNet, BaseURL: c.BaseURL, Client: c.HTTPClient}
}

// fileLimit returns the most that the guest's in-memory files may take.
func (c *Config) fileLimit() int64 {
	switch {
	case c.MaxFileBytes != 0:
		return c.MaxFileBytes
	case c.MaxMemory > 0:
		return min(c.MaxMemory, wasi.DefaultMaxFileBytes)
	}
	return wasi.DefaultMaxFileBytes
}

// wasi returns the service of files and streams.
func (in *Instance) wasi() *wasi.Service { return in.services[1].(*wasi.Service) }

func startWASI(in *Instance, c *Config) (host.Service, error) {
	config := wasi.Config{
		Args: c.Args, Env: c.Env, Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr, Random: c.Random,
		Network: c.policy(), MaxFileBytes: c.fileLimit(), Stoppable: c.Saveable || c.Fuel > 0, Warn: c.OnWarning,
		Resumed: c.resumed, AcceptChanges: c.AcceptChangedFiles, Storage: storage.New(c.Storage),
		Cwd: c.Cwd, OnListen: c.OnListen,
	}
	for _, text := range c.Listen {
		grant, err := channel.ParseGrant(text)
		if err != nil {
			return nil, err
		}
		config.Listen = append(config.Listen, grant)
	}
	for _, m := range c.Mounts {
		if m.FS != nil {
			config.FS = append(config.FS, wasi.FSMount{FS: m.FS, Guest: m.Path})
		} else {
			config.Dirs = append(config.Dirs, wasi.Dir{Host: m.Dir, Guest: m.Path, ReadOnly: m.ReadOnly})
		}
	}
	preloaded, err := in.program.bundles()
	if err != nil {
		return nil, err
	}
	config.Bundles = slices.Clip(preloaded)
	for _, b := range c.Bundles {
		config.Bundles = append(config.Bundles, b.files)
	}
	if config.LazyFiles, err = parseSpecs(c.LazyFiles); err != nil {
		return nil, err
	}
	service, err := wasi.New(in.engine.Env, config)
	if err != nil || len(c.Listen) == 0 || c.revived || !needsListeners(in.program.engine.Module) {
		return service, err
	}
	if err := service.HandListeners(); err != nil {
		return nil, errors.Join(err, service.Close())
	}
	return service, nil
}

// needsListeners reports whether a module accepts connections but cannot make a socket, which only emterp's C library can.
func needsListeners(m *wasm.Module) bool {
	imports := func(name wasm.Import) bool {
		return slices.ContainsFunc(m.Funcs[:m.ImportedFuncs()], func(f wasm.Func) bool { return *f.Import == name })
	}
	return imports(wasm.Import{Module: "wasi_snapshot_preview1", Name: "sock_accept"}) && !imports(wasm.Import{Module: "emterp", Name: "sock_open"})
}

// provided is an import with the library that it belongs to.
type provided struct {
	*host.Func
	library int
	written *goFunc // if it is the embedder's
}

func (p *provided) String() string {
	if p.written == nil {
		return p.Type.String()
	}
	return fmt.Sprintf("%s by %s", p.Type, p.written.fn.Type())
}

// allocates reports whether the import's results need room in the guest's heap.
func (p *provided) allocates() bool {
	return p.written != nil && slices.ContainsFunc(p.written.results, func(t goType) bool { return t.kind == kindString || t.kind == kindBytes })
}

var builtIn = sync.OnceValue(func() map[wasm.Import]*provided {
	all := map[wasm.Import]*provided{}
	add := func(library int, funcs []host.Func) {
		for i := range funcs {
			all[funcs[i].Import] = &provided{Func: &funcs[i], library: library}
		}
	}
	for i, l := range libraries {
		add(i, l.funcs)
	}
	add(0, engine.Intrinsics())
	return all
})

func lookUp(imports *Imports, name wasm.Import) *provided {
	if f := imports.find(name); f != nil {
		return f
	}
	return builtIn()[name]
}

var errNeedsBrowser = errors.New("the program uses EM_ASM, EM_JS, emscripten_run_script or OpenGL, which run only in a browser: " +
	"build it with emterp compile -o NAME.html, or write those parts in Go and declare them with EMTERP_IMPORT")

var errNeedsBindings = errors.New("it is a callback, which only the package from emterp bind can serve")

// resolve finds every import of the module, or names all that it cannot. An imported memory or table is
// made for the instance, as a defined one is.
func resolve(m *wasm.Module, imports *Imports) ([]*provided, error) {
	var unknown, mismatched, allocating []string
	imports = cmp.Or(imports, &Imports{})
	funcs := make([]*provided, m.ImportedFuncs())
	for fn := range funcs {
		name, want := *m.Funcs[fn].Import, m.FuncType(uint32(fn))
		switch funcs[fn] = lookUp(imports, name); {
		case funcs[fn] == nil && name.Module == glue.Module: // a program with bindings can still be run and stepped without them
			funcs[fn] = stub(name, *want, errNeedsBindings)
		case funcs[fn] == nil && (strings.HasPrefix(name.Module, "emterp.") || strings.HasPrefix(name.Name, "emterp.")):
			return nil, errNeedsBrowser
		case funcs[fn] == nil && imports.stubsUnknown:
			funcs[fn] = stub(name, *want, ErrStubbed)
		case funcs[fn] == nil:
			unknown = append(unknown, fmt.Sprintf("%s %s", name, want))
		case !fits(funcs[fn].Type, *want):
			mismatched = append(mismatched, fmt.Sprintf("%s is imported as %s, and provided as %s", name, want, funcs[fn]))
		case funcs[fn].allocates() && imports.allocator == nil && exportedAllocator(m) == nil:
			allocating = append(allocating, name.String()+" returns a string or bytes")
		}
	}
	for _, g := range m.Globals {
		if g.Import == nil {
			break
		}
		if value, found := imports.globals[*g.Import]; !found {
			unknown = append(unknown, fmt.Sprintf("%s, a global of type %s", g.Import, g.Type))
		} else if _, ok := imports.global(m, g); !ok {
			mismatched = append(mismatched, fmt.Sprintf("%s is a global of type %s, and provided as %T(%[3]v)", g.Import, g.Type, value))
		}
	}
	problems := slices.Clone(imports.problems)
	if unknown != nil {
		problems = append(problems, errors.New("the program needs imports that emterp does not have; "+
			remedy(m, funcs)+", or provide them from Go in Config.Imports, where StubUnknown stands in for unused ones:"+quoteAll(unknown)))
	}
	if mismatched != nil {
		problems = append(problems, errors.New("the signatures of these imports do not match:"+quoteAll(mismatched)))
	}
	if allocating != nil {
		problems = append(problems, fmt.Errorf("%w:%s", errNeedsExport("malloc", mallocType), quoteAll(allocating)))
	}
	return funcs, errors.Join(problems...)
}

// remedy says how to rebuild a module whose imports are nil in found.
func remedy(m *wasm.Module, found []*provided) string {
	if needsJavaScript(m) {
		return linkedForJavaScript
	}
	inJavaScript := regexp.MustCompile(`^(_?emscripten_|__syscall_|invoke_[vijfd]+$|__cxa_throw$)|^_.*_js$`)
	for fn, f := range found {
		if from := m.Funcs[fn].Import; f == nil && from.Module == "env" && inJavaScript.MatchString(from.Name) {
			return "some are Emscripten's JavaScript, which even emcc's standalone output can need: build its source with emterp cc"
		}
	}
	return "build it for WASI with emterp cc"
}

const linkedForJavaScript = "emcc linked it for JavaScript: link it with -sSTANDALONE_WASM or build its source with emterp cc"

// needsJavaScript recognises emcc's default output, which leaves starting the program to its JavaScript.
func needsJavaScript(m *wasm.Module) bool {
	exports := func(names ...string) bool {
		return slices.ContainsFunc(m.Exports, func(e wasm.Export) bool { return slices.Contains(names, e.Name) })
	}
	if exports("_start", "_initialize") {
		return false
	}
	// From -O3 on, every name is a letter or two.
	minified := m.ImportedFuncs() > 0 && *m.Funcs[0].Import == wasm.Import{Module: "a", Name: "a"}
	return minified || exports("__wasm_call_ctors") && exports("_emscripten_stack_restore", "stackRestore")
}

// global returns the value of an imported global, if one of its type is registered.
func (i *Imports) global(m *wasm.Module, g wasm.Global) (datum, bool) {
	t, v, err := adaptTo(i.globals[*g.Import], g.Type)
	if err != nil || !typeFits(t.kind.wasmType(), g.Type) || t.kind == kindString || t.kind == kindBytes || t.kind == kindObject {
		return datum{}, false
	}
	d, err := new(bindings).pack(t, v)
	return d, err == nil && (t.kind != kindFuncRef || checkFuncRef(m, uint32(d.Lo)) == nil)
}

// globalValues is engine.Config.Global, for a module that resolve has accepted.
func (i *Imports) globalValues(m *wasm.Module) func(index int) (lo, hi uint64) {
	return func(index int) (lo, hi uint64) {
		d, _ := i.global(m, m.Globals[index])
		return d.Lo, d.Hi
	}
}
