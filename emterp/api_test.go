package emterp_test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const modulePath = "github.com/emterp/emterp"

func isInternal(path string) bool {
	return strings.HasPrefix(path, modulePath+"/") && strings.Contains(path+"/", "/internal/")
}

// loadPackages reads the compiler's description of each package that a pattern names, apart from commands.
func loadPackages(t *testing.T, pattern string, keep func(path string) bool) (packages []*types.Package) {
	list := func(args ...string) []string {
		out, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
		require.NoError(t, err)
		return strings.Fields(string(out))
	}
	load := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(list("-export", "-f", "{{.Export}}", path)[0])
	})
	for _, path := range list("-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, pattern) {
		if keep(path) {
			p, err := load.Import(path)
			require.NoError(t, err)
			packages = append(packages, p)
		}
	}
	return packages
}

// hiddenTypes finds the types that a package's exported names lead to, and that go doc does not show a user.
type hiddenTypes struct{ found []string }

func findHiddenTypes(p *types.Package) []string {
	var h hiddenTypes
	for _, name := range p.Scope().Names() {
		object := p.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		where := p.Name() + "." + name
		named, isNamed := object.Type().(*types.Named)
		if _, declares := object.(*types.TypeName); !declares || !isNamed {
			h.visit(where, object.Type())
			continue
		}
		h.visit(where, named.Underlying())
		for method := range named.Methods() {
			if method.Exported() {
				h.visit(where+"."+method.Name(), method.Type())
			}
		}
	}
	return h.found
}

func (h *hiddenTypes) check(where string, name *types.TypeName) {
	if name.Pkg() != nil && (isInternal(name.Pkg().Path()) || !name.Exported()) {
		h.found = append(h.found, fmt.Sprintf("%s mentions %s.%s", where, name.Pkg().Path(), name.Name()))
	}
}

func (h *hiddenTypes) visit(where string, t types.Type) {
	switch t := t.(type) {
	case *types.Alias:
		h.check(where, t.Obj())
		h.visit(where, t.Rhs())
	case *types.Named:
		h.check(where, t.Obj())
		for argument := range t.TypeArgs().Types() {
			h.visit(where, argument)
		}
	case *types.Map:
		h.visit(where, t.Key())
		h.visit(where, t.Elem())
	case interface{ Elem() types.Type }: // a pointer, a slice, an array or a channel
		h.visit(where, t.Elem())
	case *types.Signature:
		for parameter := range t.TypeParams().TypeParams() {
			h.visit(where, parameter.Constraint())
		}
		h.visit(where, t.Params())
		h.visit(where, t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			h.visit(where, v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			if reachable(field) {
				h.visit(where+"."+field.Name(), field.Type())
			}
		}
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			h.visit(where, embedded)
		}
		for method := range t.ExplicitMethods() {
			h.visit(where+"."+method.Name(), method.Type())
		}
	}
}

// reachable reports whether a user can name a field, or a field or method that it promotes.
func reachable(field *types.Var) bool {
	if field.Exported() || !field.Embedded() {
		return field.Exported()
	}
	for _, t := range []types.Type{field.Type(), types.NewPointer(field.Type())} {
		for method := range types.NewMethodSet(t).Methods() {
			if method.Obj().Exported() {
				return true
			}
		}
	}
	fields, isStruct := field.Type().Underlying().(*types.Struct)
	return !isStruct || slices.ContainsFunc(slices.Collect(fields.Fields()), reachable)
}

func TestPublicAPIMentionsNoInternalType(t *testing.T) {
	var names []string
	for _, p := range loadPackages(t, modulePath+"/...", func(path string) bool {
		return !isInternal(path) && !strings.HasPrefix(path, modulePath+"/bench/")
	}) {
		names = append(names, p.Name())
		assert.Empty(t, findHiddenTypes(p))
	}
	assert.Subset(t, names, []string{"emterp", "whitelist", "asyncify", "bytecode", "vm", "wasmtype"})
}

func TestInternalTypesAreFound(t *testing.T) {
	const callgraph, module = modulePath + "/internal/wasm/callgraph", modulePath + "/internal/wasm.Module"
	found := findHiddenTypes(loadPackages(t, callgraph, isInternal)[0])
	assert.Contains(t, found, "callgraph.New mentions "+module)
	assert.Contains(t, found, "callgraph.Graph.Module mentions "+module)
	assert.Contains(t, found, "callgraph.Graph.Decoded mentions "+module)
}

func TestEmbeddedTypesCountIfTheyPromoteAName(t *testing.T) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", `package p
		type (
			private struct{ n int }
			fields  struct{ N int }
			nested  struct{ fields }
			methods struct{}
			T       struct{ private; nested; methods }
		)
		func (*methods) M() {}`, 0)
	require.NoError(t, err)
	p, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
	require.NoError(t, err)
	assert.Equal(t, []string{"p.T.nested mentions p.nested", "p.T.methods mentions p.methods"}, findHiddenTypes(p))
}
