package debugger

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/debug/debuginfo"
	"github.com/emterp/emterp/internal/host/sdl"
	"github.com/emterp/emterp/whitelist"
)

// Frame is a call on the guest's stack. File is empty where the program has no line for it.
type Frame struct {
	Place
	// Offset is the instruction, in the code section, that runs next or is calling.
	Offset uint32
	// Mode is how the function runs under the program's own list.
	Mode whitelist.Mode
	// Own marks the program's own code, as against its libraries'. Inlined marks a call that shares its caller's frame.
	Own, Inlined bool
}

type frame struct {
	Frame
	site                   site
	scope                  debuginfo.Scope
	slots                  []uint64
	depth, level, inlining int
}

func (f *frame) nesting() nesting { return nestingOf(f.level, f.inlining) }

// framesAt returns the calls in the VM's frame at a depth, innermost first.
func (d *Debugger) framesAt(depth int) []frame {
	live := d.in.FrameAt(depth)
	s, _ := d.siteOf(live)
	scopes := d.info.Scopes(s.fn, s.offset)
	frames := make([]frame, len(scopes))
	for i, scope := range scopes {
		inlining := len(scopes) - 1 - i
		public := Frame{Place{scope.Name, scope.File, scope.Line}, s.offset, d.in.Mode(s.fn), d.info.Own(s.fn), inlining > 0}
		frames[i] = frame{public, s, scope, live.Slots, depth, d.level() - d.in.Depth() + depth, inlining}
	}
	return frames
}

// frames yields the stack, innermost first.
func (d *Debugger) frames(yield func(*frame) bool) {
	for depth := d.in.Depth(); depth > 0 && d.stop.Reason != Exited; depth-- {
		for _, f := range d.framesAt(depth) {
			if !yield(&f) {
				return
			}
		}
	}
}

// frame returns a frame by its number. Without a stack, frame zero is nil.
func (d *Debugger) frame(number int) (*frame, error) {
	i := 0
	for f := range d.frames {
		if i++; i-1 == number {
			return f, nil
		}
	}
	if number == 0 {
		return nil, nil
	}
	return nil, fmt.Errorf("there is no frame %d", number)
}

// Stack returns at most limit frames, innermost first. Other methods take their indices.
func (d *Debugger) Stack(limit int) (stack []Frame) {
	for f := range d.frames {
		if len(stack) >= limit {
			break
		}
		stack = append(stack, f.Frame)
	}
	return stack
}

// Waiting returns the import that the guest waits in, as "module.name", or nothing.
func (d *Debugger) Waiting() string {
	if w, waiting := d.in.Waiting(); waiting && d.stop.Reason != Exited {
		return d.code.module.FuncName(w.Func)
	}
	return ""
}

// Screen returns what an SDL program's window shows at this moment, also in the past. A replay presents
// no frames, so a front end asks after each Move. The pixels are valid until the guest moves.
func (d *Debugger) Screen() (sdl.Frame, bool) {
	for _, service := range d.guest.Services {
		if s, ok := service.(*sdl.Service); ok {
			return s.Frame(d.in.Memory())
		}
	}
	return sdl.Frame{}, false
}

// Args returns the guest's arguments, which for a restored one are those of its snapshot.
func (d *Debugger) Args() []string {
	for _, service := range d.guest.Services {
		if s, ok := service.(interface{ Args() []string }); ok {
			return slices.Clone(s.Args())
		}
	}
	return nil
}

func (d *Debugger) env(f *frame) *debuginfo.Env {
	store := d.in.Store()
	env := &debuginfo.Env{Info: d.info, Memory: store.Memory, Global: d.in.Global}
	if len(store.Tables) > 0 {
		env.Table = store.Tables[0]
	}
	if f != nil {
		env.Scope, env.Slots = &f.scope, f.slots
		env.Frame = fmt.Sprintf("%d.%d", d.in.ViewedThread(), f.depth)
		env.RanCompiled = d.restored || d.options.Native
	}
	return env
}

// Variable is a named value. Its methods may be called until the guest next moves or is replaced.
type Variable struct {
	Name, Type string
	Parameter  bool
	// ID stands for the declaration and the frame, or for the address.
	ID string

	frame *frame
	env   *debuginfo.Env
	value debuginfo.Value
}

func variable(f *frame, env *debuginfo.Env, v debuginfo.Variable) Variable {
	return Variable{v.Name, v.Type.String(), v.Parameter, v.Identity, f, env, v.Value}
}

// String prints the value as gdb does in a list. It is cut short after 200 elements of an array.
func (v Variable) String() string { return v.env.Format(v.value, 0) }

// Print prints the value as gdb's print does. format is zero, or one of the letters x, d, u, o, t and c.
func (v Variable) Print(format byte) string { return v.env.FormatAlone(v.value, format) }

// Len counts the members or elements of the value, or of what it points to.
func (v Variable) Len() int { return v.env.Parts(v.value) }

// IsArray reports whether Len counts elements.
func (v Variable) IsArray() bool { return v.env.HasElements(v.value) }

// Child returns a member or an element, by an index below Len.
func (v Variable) Child(index int) Variable {
	return variable(v.frame, v.env, v.env.Part(debuginfo.Variable{Value: v.value, Identity: v.ID}, index))
}

// Address converts a pointer, an array or a number to an address.
func (v Variable) Address() (uint32, error) {
	address, err := v.env.Integer(v.value)
	return uint32(address), err
}

func (d *Debugger) variables(number int, list func(*debuginfo.Env) []debuginfo.Variable) (variables []Variable, err error) {
	f, err := d.frame(number)
	if err != nil {
		return nil, err
	}
	env := d.env(f)
	for _, v := range list(env) {
		variables = append(variables, variable(f, env, v))
	}
	return variables, nil
}

// Locals returns a frame's parameters and variables or, without debug information, its WebAssembly locals.
func (d *Debugger) Locals(frame int) ([]Variable, error) {
	return d.variables(frame, (*debuginfo.Env).Locals)
}

// Globals returns the variables at the top level of a frame's source file.
func (d *Debugger) Globals(frame int) ([]Variable, error) {
	return d.variables(frame, (*debuginfo.Env).Globals)
}

func evaluate(env *debuginfo.Env, expression string) (debuginfo.Variable, error) {
	x, err := env.Parse(expression)
	if err != nil {
		return debuginfo.Variable{}, err
	}
	v, err := env.Evaluate(x)
	if err != nil {
		return debuginfo.Variable{}, err
	}
	return debuginfo.Variable{Name: expression, Value: v, Identity: expression + env.Identity(x)}, env.Check(v)
}

// Evaluate computes a C expression in a frame. It cannot call functions or assign.
func (d *Debugger) Evaluate(frame int, expression string) (Variable, error) {
	f, err := d.frame(frame)
	if err != nil {
		return Variable{}, err
	}
	env := d.env(f)
	v, err := evaluate(env, expression)
	if err != nil {
		return Variable{}, err
	}
	return variable(f, env, v), nil
}

// ReadMemory returns a copy of the guest's memory from an address on, cut short where the memory ends.
func (d *Debugger) ReadMemory(address uint32, length int) ([]byte, error) {
	memory := d.in.Memory()
	if int(address) >= len(memory) {
		return nil, fmt.Errorf("cannot access memory at address %#x", address)
	}
	return bytes.Clone(memory[address:][:min(max(length, 0), len(memory)-int(address))]), nil
}

// Files returns the paths of the program's own source files.
func (d *Debugger) Files() []string { return d.info.Files() }

// Headers returns the paths of the program's own files that only declare things.
func (d *Debugger) Headers() []string { return d.info.Headers() }

// Source returns the lines of a source file, which the caller must not change. It reads only files that
// the program's debug information names.
func (d *Debugger) Source(file string) (lines []string, err error) {
	if d.sources[file] == nil {
		d.sources[file], err = d.info.ReadSource(file)
	}
	return d.sources[file], err
}

// Names returns the names of functions, of globals and of a frame's variables, sorted, for completion.
func (d *Debugger) Names(frame int) []string {
	names := d.info.Names()
	for fn := d.code.module.ImportedFuncs(); fn < len(d.code.module.Funcs); fn++ {
		names = append(names, d.info.FuncName(uint32(fn)))
	}
	locals, _ := d.Locals(frame) // a missing frame has none
	for _, v := range locals {
		names = append(names, v.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
