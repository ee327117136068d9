package bind

import (
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/emterp/emterp/internal/debug/debuginfo"
)

// Exception is a C++ exception that has left a function. The guest is unharmed.
type Exception struct {
	// Func is the function that was called, and Type that of what it threw.
	Func, Type string
	// What is the text of a std::exception or of a thrown C string.
	What string
}

// Error names the function and the type, and gives any text.
func (e *Exception) Error() string {
	if e.What == "" {
		return e.Func + " threw " + e.Type
	}
	return e.Func + " threw " + e.Type + ": " + e.What
}

func (g *Guest) exception(fn int) error {
	mangled, err := g.in.ReadString(g.word(stateThrown))
	if err != nil {
		return err
	}
	what, err := g.in.ReadString(g.word(stateWhat))
	if err != nil {
		return err
	}
	// Only a symbol can be demangled, so the type is made into that of its own name.
	name := strings.TrimPrefix(demangle.Filter("_ZTS"+mangled), "typeinfo name for ")
	return &Exception{g.description.Funcs[fn].Name, debuginfo.Familiar(name), what}
}
