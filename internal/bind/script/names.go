package script

import (
	"cmp"
	"fmt"

	"github.com/emterp/emterp/internal/bind/model"
	"github.com/emterp/emterp/internal/bind/naming"
)

const keywords = `arguments await break case catch class const continue debugger default delete do else enum eval export extends false finally for
	function if implements import in instanceof interface let new null package private protected public return static super switch this throw true
	try typeof var void while with yield`

// typesInUse are those of TypeScript, and of the module's other declarations.
const typesInUse = `any bigint boolean never number object string symbol undefined unknown load brand Argument Array ArrayBuffer ArrayBufferView
	ArrayLike Box Error Exception Exports Float32Array Frame Heap HTMLCanvasElement Imports InputEvent Object Omit Options Partial Program
	Promise Readonly Record Symbol Sound URL Uint8ClampedArray WebAssembly Int8Array Int16Array Int32Array BigInt64Array
	Uint8Array Uint16Array Uint32Array BigUint64Array Float64Array`

// specialMembers have a meaning on any object. One with then would be taken for a promise.
const specialMembers = "__proto__ constructor then"

// names are those of C, but for a number on one that is taken.
type names struct {
	types     map[*model.Type]string
	classes   map[*model.Class]string
	exported  map[*model.Class]string
	residents map[*model.Type]string
	functions map[*model.Function]string
}

func nameAll(m *model.Model) names {
	n := names{map[*model.Type]string{}, map[*model.Class]string{}, map[*model.Class]string{}, map[*model.Type]string{}, map[*model.Function]string{}}
	types, exports := naming.NewScope(keywords, typesInUse), naming.NewScope(specialMembers, "new")
	for _, f := range m.Functions {
		n.functions[f] = exports.Take(naming.Plain(f.Name))
	}
	for _, c := range m.Classes {
		n.classes[c], n.exported[c] = types.Take(naming.Plain(c.Name)), exports.Take(naming.Plain(c.Name))
		n.nameMembers(c)
	}
	for _, t := range m.Types {
		n.types[t] = types.Take(naming.Plain(t.Name) + map[bool]string{true: "Pointer"}[t.Kind == model.Address])
		if t.Room > 0 {
			n.residents[t] = exports.Take(naming.Plain(t.Name))
		}
	}
	return n
}

func (n names) nameMembers(c *model.Class) {
	members, statics := naming.NewScope(specialMembers, "address destroy"), naming.NewScope(specialMembers, "at")
	getters := map[string]string{}
	n.functions[c.Destructor] = "destroy"
	for _, f := range c.Members {
		switch f.Role {
		case model.Constructor:
			n.functions[f] = statics.Take("create")
		case model.Static:
			n.functions[f] = statics.Take(naming.Plain(f.Name))
		case model.Setter:
			n.functions[f] = getters[f.Name]
		default:
			n.functions[f] = members.Take(naming.Plain(f.Name))
			getters[f.Name] = n.functions[f]
		}
	}
}

func fieldNames(t *model.Type) (list []string) {
	scope := naming.NewScope("__proto__")
	for _, f := range t.Fields {
		list = append(list, scope.Take(naming.Plain(f.Name)))
	}
	return list
}

func parameterNames(s *model.Signature) map[*model.Value]string {
	scope, of := naming.NewScope(keywords), map[*model.Value]string{}
	for i, p := range s.Params {
		of[p] = scope.Take(naming.Plain(cmp.Or(p.Name, fmt.Sprint("arg", i+1))))
	}
	return of
}
