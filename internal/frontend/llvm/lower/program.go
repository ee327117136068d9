// Package lower compiles llir's modules into functions and data, with the C ABI of wasm32.
package lower

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"github.com/emterp/emterp/internal/frontend/llvm/object"
	"github.com/emterp/emterp/internal/frontend/llvm/parse"
	"github.com/emterp/emterp/internal/sys/parallel"
	"github.com/emterp/emterp/internal/wasm"
)

// Input is a module to compile.
type Input struct {
	Name   string
	Folder string // as seen from the root of the sources
	Module *ir.Module
	// Line, if not nil, finds the line for an error.
	Line func(parse.Place) int
}

// Program is the compiled form of several modules, whose symbols are resolved among them.
type Program struct {
	// Definitions are in the order of the input.
	Definitions []*object.Symbol
	// Constructors and Destructors are in order of priority.
	Constructors, Destructors []object.Constructor

	mu      sync.Mutex // guards symbols while functions compile
	symbols map[string]*object.Symbol
}

type unit struct {
	name    string
	folder  string
	module  *ir.Module
	line    func(parse.Place) int
	symbols map[value.Value]*object.Symbol
}

// definition is the function, variable or alias that gives a symbol its contents.
type definition struct {
	unit   *unit
	place  parse.Place
	entity value.Named
	symbol *object.Symbol
	cost   int // roughly, how long it takes to compile
}

func failf(format string, args ...any) { panic(fmt.Errorf(format, args...)) }

// Compile compiles modules on all cores. Its errors are of type *parse.Error.
func Compile(inputs []Input) (*Program, error) {
	p := &Program{symbols: map[string]*object.Symbol{}}
	return p, p.add(inputs, false)
}

// Supply compiles a library, whose definitions serve only for what the program lacks.
func (p *Program) Supply(library Input) error { return p.add([]Input{library}, true) }

// Lookup returns the symbol that all modules know by a name, or nil.
func (p *Program) Lookup(name string) *object.Symbol { return p.symbols[name] }

// external returns the function of this name, and declares it if no module did.
func (p *Program) external(name string, signature *wasm.FuncType) *object.Symbol {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.symbols[name] == nil {
		p.symbols[name] = &object.Symbol{Name: name, Type: signature}
	}
	return p.symbols[name]
}

func (p *Program) add(inputs []Input, library bool) error {
	r := resolver{Program: p, library: library, owners: map[*object.Symbol]*definition{}, unprototyped: map[*object.Symbol]bool{}}
	for _, input := range inputs {
		if err := r.declareUnit(input); err != nil {
			return err
		}
	}
	definitions, err := r.finish()
	if err != nil {
		return err
	}
	// The largest go first, so that no worker is left with one at the end.
	jobs := slices.Clone(definitions)
	slices.SortStableFunc(jobs, func(a, b *definition) int { return cmp.Compare(b.cost, a.cost) })
	err = parallel.Each(len(jobs), func(l *lowerer, i int) error {
		return p.guard(l, jobs[i], func() { l.defineSymbol(jobs[i]) })
	})
	for _, d := range definitions {
		p.Definitions = append(p.Definitions, d.symbol)
		if err == nil && d.symbol.Alias != nil {
			err = p.guard(&r.worker, d, func() { checkAlias(d.symbol) })
		}
	}
	return err
}

// guard runs work on behalf of a definition, and turns any panic into an error there.
func (p *Program) guard(l *lowerer, d *definition, work func()) (err error) {
	if l.unit != d.unit {
		l.program, l.unit, l.addressed, l.files = p, d.unit, map[value.Value]int64{}, map[any]string{}
		l.layouts = newLayouts(d.unit.module.DataLayout)
	}
	l.place = d.place
	defer func() {
		r := recover()
		if r == nil {
			return
		}
		cause, ok := r.(error)
		if _, crash := errors.AsType[runtime.Error](cause); crash || !ok {
			cause = fmt.Errorf("malformed IR (%v)", r)
		}
		e := &parse.Error{File: d.unit.name, In: d.entity.Ident(), Err: cause}
		if d.unit.line != nil {
			e.Line = d.unit.line(l.place)
		} else if l.place.Block >= 0 {
			e.In += fmt.Sprintf(", block %d, instruction %d", l.place.Block+1, l.place.Instruction+1)
		}
		err = e
	}()
	work()
	return nil
}

func (l *lowerer) defineSymbol(d *definition) {
	switch entity := d.entity.(type) {
	case *ir.Func:
		d.symbol.Code = l.compile(entity, d.symbol.Type)
	case *ir.Global:
		d.symbol.Data = l.variable(entity)
	case *ir.Alias:
		if d.symbol.Alias, d.symbol.AliasOffset = l.symbolOf(entity.Aliasee); d.symbol.Alias == nil {
			failf("an alias must name a function or a variable")
		}
	}
}

func (l *lowerer) symbolOf(v value.Value) (*object.Symbol, int32) {
	l.Reset(&wasm.FuncType{})
	return l.pointer(v).Symbol()
}

// maxAliasChain bounds aliases of aliases, and so finds cycles.
const maxAliasChain = 100

func checkAlias(alias *object.Symbol) {
	target, offset := alias, int64(0)
	for n := 0; target.Alias != nil && n < maxAliasChain; n++ {
		target, offset = target.Alias, offset+int64(target.AliasOffset)
	}
	switch {
	case target.Code != nil && alias.Type != nil && alias.Type.Equal(*target.Type):
	case target.Data != nil && alias.Type == nil && offset >= 0 && offset <= int64(target.Data.Size):
	default:
		failf("an alias must lead to a definition of its kind")
	}
}

// Sequence defines a function that passes its parameters to each callee, and returns what the last does.
// If the program already refers to it, the signature is that of the reference.
func (p *Program) Sequence(name string, signature *wasm.FuncType, callees ...*object.Symbol) *object.Symbol {
	s := p.external(name, signature)
	if s.Defined() || s.Type == nil {
		return s
	}
	p.Definitions, s.Hidden = append(p.Definitions, s), true
	if len(callees) == 1 && callees[0].Defined() && callees[0].Type.Equal(*s.Type) {
		s.Alias = callees[0]
		return s
	}
	var l lowerer
	params := l.Reset(s.Type)
	result := l.Const(append(s.Type.Results, wasm.I32)[0], 0)
	for _, callee := range callees {
		result = l.callSymbol(callee, params, s.Type.Results)
	}
	l.Return(pick(len(s.Type.Results) > 0, result, nil))
	s.Code = l.finish(nil)
	return s
}

// AtExit returns a constructor that hands a function to libc's atexit.
func (p *Program) AtExit(f *object.Symbol) object.Constructor {
	var l lowerer
	s := &object.Symbol{Name: "__register_" + f.Name, Binding: object.Local, Type: &wasm.FuncType{}}
	one := []wasm.ValType{wasm.I32}
	l.Reset(s.Type)
	if atExit := p.external("atexit", &wasm.FuncType{Params: one, Results: one}); atExit.Type != nil {
		l.callSymbol(atExit, parts{l.Address(f)}, nil)
	}
	l.Return(nil)
	s.Code, p.Definitions = l.finish(nil), append(p.Definitions, s)
	return object.Constructor{Func: s}
}
