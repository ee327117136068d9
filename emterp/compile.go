package emterp

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/emterp/emterp/bytecode"
	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/host/bundle"
	"github.com/emterp/emterp/internal/state/container"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/internal/wasm/callgraph"
	"github.com/emterp/emterp/internal/wasm/memo"
	"github.com/emterp/emterp/whitelist"
)

// CompileOptions says how a program is built and split. The zero value lists every function that the
// static analysis finds can be on the stack at a suspension. A .emt file keeps its own list unless
// Whitelist, Blacklist, InterpretAll or Suspending is set.
type CompileOptions struct {
	// Whitelist replaces the static analysis. Blacklist names functions that stay native.
	Whitelist, Blacklist *whitelist.List
	// InterpretAll makes every function bytecode.
	InterpretAll bool
	// Suspending holds patterns, such as "wasi_*.fd_read", for the imports that may suspend. Under compiled
	// code the others wait in place. If it is nil, every built-in import that can wait may suspend, and every other
	// import that Imports does not register as plain.
	Suspending []string
	// Imports tells the analysis which of the embedder's imports never suspend.
	Imports *Imports
	// Preload packs files and folders, each given as SRC[@DST], into the program.
	Preload []string
	// Backend is Wazero if it is empty.
	Backend Backend
	// Precompiled is the path of machine code from [Program.Precompile], which takes the back end's place. It
	// runs outside the sandbox's checks, so trust it as you would an executable.
	Precompiled string
	// CacheDir is the folder for all that is slow to make. If it is empty, that is $EMTERP_CACHE, or else
	// emterp in the user's cache folder.
	CacheDir string
	// Carried makes the program's snapshots hold it, so that [ProgramOfSnapshot] can continue them anywhere.
	Carried bool
	// CFlags are passed to the C compiler and the linker.
	CFlags []string
	// Log, if not nil, receives the C compiler's messages and warnings about the lists. It is also told, from
	// another goroutine, why a compile in the background has failed.
	Log io.Writer
}

// suspends returns the test for the imports that may suspend under these options.
func (o *CompileOptions) suspends() (func(wasm.Import) bool, error) {
	if o.Suspending != nil {
		return whitelist.MatchImports(o.Suspending)
	}
	return func(name wasm.Import) bool {
		f := lookUp(o.Imports, name)
		return f == nil || f.Suspends
	}, nil
}

func (o *CompileOptions) choosesList() bool {
	return o.Whitelist != nil || o.Blacklist != nil || o.InterpretAll || o.Suspending != nil
}

// Compile makes a program from a binary WebAssembly module or the contents of a .emt file. The
// program keeps data, which must not change. options may be nil.
func Compile(data []byte, options *CompileOptions) (*Program, error) {
	file, err := container.Read(data)
	if err != nil {
		return nil, err
	}
	return compile(file, "the program", cmp.Or(options, &CompileOptions{}))
}

func compile(file *container.File, origin string, o *CompileOptions) (*Program, error) {
	m, err := memo.Parse(o.cache(), file.Source)
	if err != nil {
		return nil, fmt.Errorf("invalid module: %w", err)
	}
	p, graph := newProgram(file), callgraph.New(m)
	if err := p.openStored(origin); err != nil {
		return nil, err
	}
	if file.Modes == nil || o.choosesList() {
		err = p.split(graph, o)
	} else if imported := m.ImportedFuncs(); len(file.Modes) != len(m.Funcs) || len(file.Suspends) != imported ||
		slices.ContainsFunc(file.Modes[:imported], func(mode whitelist.Mode) bool { return mode != whitelist.Native }) {
		err = errListMismatch
	}
	if err != nil {
		return nil, err
	}
	code, err := p.loadBytecode(m)
	if err != nil {
		return nil, err
	}
	strategy, err := o.strategy(m)
	if err != nil {
		return nil, err
	}
	p.engine, p.cache = engine.NewProgram(graph, file.Modes, file.Suspends, code, strategy), o.cache()
	p.sources.Cache = p.cache
	if o.Carried {
		p.carry()
	}
	return p, p.scanPreloads(o.Preload)
}

var errListMismatch = errors.New("the file's list does not fit its module or its bytecode: compile it again")

func (p *Program) split(graph *callgraph.Graph, o *CompileOptions) error {
	suspends, err := o.suspends()
	if err != nil {
		return err
	}
	modes, warnings := whitelist.Assign(graph, whitelist.Options{
		Whitelist: o.Whitelist, Blacklist: o.Blacklist, InterpretAll: o.InterpretAll, Suspends: suspends,
	})
	m := graph.Module
	p.file.Modes, p.file.Bytecode, p.file.Suspends = modes, nil, make([]bool, m.ImportedFuncs())
	for fn := range p.file.Suspends {
		p.file.Suspends[fn] = suspends(*m.Funcs[fn].Import)
	}
	if patterns := strings.Join(o.Suspending, ","); patterns != "" && !slices.Contains(p.file.Suspends, true) {
		warnings = append(warnings, fmt.Sprintf("%q matches none of the program's imports, so nothing suspends", patterns))
	}
	for _, warning := range warnings {
		fmt.Fprintln(cmp.Or(o.Log, io.Discard), "emterp: warning:", warning)
	}
	return nil
}

// loadBytecode takes the stored bytecode, or compiles it if there is none of this version.
func (p *Program) loadBytecode(m *wasm.Module) ([]*bytecode.Func, error) {
	var listed []uint32
	for fn, mode := range p.file.Modes {
		if mode == whitelist.Bytecode {
			listed = append(listed, uint32(fn))
		}
	}
	if p.file.Bytecode != nil {
		code, err := bytecode.Decode(m, p.file.Bytecode)
		if err == nil && !slices.EqualFunc(code, listed, func(f *bytecode.Func, fn uint32) bool { return f.Index == fn }) {
			err = errListMismatch
		}
		if !errors.Is(err, bytecode.ErrVersion) {
			return code, err
		}
	}
	code := bytecode.CompileAll(m, listed)
	p.file.Bytecode = bytecode.Encode(code)
	return code, nil
}

func parseSpecs(texts []string) ([]bundle.Spec, error) {
	specs := make([]bundle.Spec, len(texts))
	for i, text := range texts {
		var err error
		if specs[i], err = bundle.ParseSpec(text); err != nil {
			return nil, err
		}
	}
	return specs, nil
}

func (p *Program) scanPreloads(texts []string) error {
	specs, err := parseSpecs(texts)
	if err == nil && len(specs) > 0 {
		p.preloads, err = bundle.Scan(specs)
	}
	return err
}

// openStored opens the bundles that the program came with. Errors call their file origin.
func (p *Program) openStored(origin string) error {
	for _, data := range p.file.Bundles {
		b, err := bundle.Open(data, origin)
		if err != nil {
			return fmt.Errorf("preloaded files: %w", err)
		}
		p.stored = append(p.stored, b)
	}
	return nil
}

// openBundles reads the files that are yet to be packed, and returns all bundles.
func (p *Program) openBundles() ([]*bundle.Bundle, error) {
	if p.preloads == nil {
		return p.stored, nil
	}
	buffer := bytes.NewBuffer(make([]byte, 0, p.preloads.Size()))
	if _, err := p.preloads.WriteTo(buffer); err != nil {
		return nil, err
	}
	b, err := bundle.Open(buffer.Bytes(), "memory")
	return append(slices.Clip(p.stored), b), err
}

func quoteAll(names []string) string { return "\n  " + strings.Join(names, "\n  ") }
