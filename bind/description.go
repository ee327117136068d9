package bind

// Description is what generated code says of its program.
type Description struct {
	Version int
	Funcs   []Func
	Classes []Class
	// Slots is how many callbacks can be kept, and how many lent at once.
	Slots int
	// Allocate and Deallocate are the Funcs that are C++'s operator new and operator delete.
	Allocate, Deallocate int
	// AlternateStrings says that a std::string begins with its data.
	AlternateStrings bool
	// HasGlue is false of a program that was built before it was bound.
	HasGlue bool
	HasMain bool
}

// None stands for the index of a Func that there is not.
const None = -1

// Func is an export. Its Signature has the letters i, l, f and d for the parameters, then >, then the same for the result.
type Func struct {
	Name, Export, Signature string
	Throws                  bool
}

// Class is a C++ class. Destructor, Clone and Copy are indices of Funcs.
type Class struct {
	Name                    string
	Size                    uint32
	Destructor, Clone, Copy int
	Bases                   []Base
}

// Base is a base of a class. Each step of Path is an offset or, if it is negative, the place of one in the table of virtual functions.
type Base struct {
	Class int
	Path  []int32
}

// Import is a function that the guest calls.
type Import struct {
	Module, Name, Signature string
	Serve                   func(*Call)
}

// The layout of the glue's state.
const (
	stateThrown      = 0
	stateWhat        = 4
	stateLastKey     = 8
	stateStopped     = 12
	stateTrampolines = 16
	stateHasExited   = 20
	stateScratch     = 32
	scratchSize      = 16384
)
