package emterp

import (
	"github.com/emterp/emterp/internal/debug/debugger"
	"github.com/emterp/emterp/whitelist"
)

// DebugOptions says how a guest is debugged.
type DebugOptions struct {
	// Check stops the guest at memory errors, and lists its leaks when it exits.
	Check bool
	// Native lets Continue and its reverse run the program under its own list, compiled code included, apart from
	// the functions that hold a breakpoint, and while there is no watchpoint. It cannot go with Check.
	Native bool
	// HistoryBytes bounds the memory kept for going backwards. The oldest history goes first. Zero means 256 MiB.
	HistoryBytes int64
	// BeforeRead, if not nil, is called during Move before the guest reads its standard input, unless
	// the read is a replay. If Move's context has ended when it returns, the read is put off.
	BeforeRead func()
}

// Motion is a way to move the guest. Every motion also ends at a breakpoint or a watchpoint.
type Motion uint8

// The motions. In a program without line information, Step and Next go by instruction.
const (
	ToMain                 = Motion(debugger.ToMain)                 // runs a new guest to the first line of main, where its history then starts
	Continue               = Motion(debugger.Continue)               // runs on
	Step                   = Motion(debugger.Step)                   // goes to the next line of the program's own code
	Next                   = Motion(debugger.Next)                   // is Step without entering calls
	Finish                 = Motion(debugger.Finish)                 // runs until the frame returns
	StepInstruction        = Motion(debugger.StepInstruction)        // goes to the next WebAssembly instruction
	NextInstruction        = Motion(debugger.NextInstruction)        // is StepInstruction without entering calls
	ReverseContinue        = Motion(debugger.ReverseContinue)        // runs backwards
	ReverseStep            = Motion(debugger.ReverseStep)            // goes to the previous line
	ReverseNext            = Motion(debugger.ReverseNext)            // is ReverseStep without entering calls
	ReverseFinish          = Motion(debugger.ReverseFinish)          // goes back to the call that made the frame
	ReverseStepInstruction = Motion(debugger.ReverseStepInstruction) // goes to the previous instruction
	ReverseNextInstruction = Motion(debugger.ReverseNextInstruction) // is ReverseStepInstruction without entering calls
)

// StopReason says why a guest under a [Debugger] has stopped.
type StopReason string

// The values of a Stop's Reason.
const (
	StopEntry        = StopReason(debugger.Entry)        // the guest is new, restored, or at the start of main
	StopStep         = StopReason(debugger.Stepped)      // the motion has reached its goal
	StopBreakpoint   = StopReason(debugger.Breakpointed) // the guest has reached a breakpoint
	StopWatchpoint   = StopReason(debugger.Watched)      // a watched value has changed
	StopPause        = StopReason(debugger.Paused)       // Move's context has ended
	StopTrap         = StopReason(debugger.Trapped)      // the next instruction traps, so the guest can only go back
	StopMemoryError  = StopReason(debugger.MemoryError)  // the next instruction is a memory error; the guest can go on
	StopExit         = StopReason(debugger.Exited)       // the guest has ended and has no stack; it can go back
	StopHistoryStart = StopReason(debugger.HistoryStart) // the guest can go back no further
)

// Stop says why the guest has stopped. [Debugger.Stack] says where.
type Stop struct {
	Reason StopReason
	// Breakpoint is the breakpoint or watchpoint that was hit.
	Breakpoint Breakpoint
	// Old and New are a watched value before and after the motion.
	Old, New string
	// Err is the trap, the [*MemoryError], or why the breakpoint's condition could not be evaluated.
	Err error
	// Returned is the result of the function that Finish has left, if it has one.
	Returned string
	// ExitCode is set when the guest exits.
	ExitCode int
	// Leaks is set when a guest with DebugOptions.Check exits.
	Leaks []Leak
}

func publicStop(s debugger.Stop) Stop {
	return Stop{
		Reason: StopReason(s.Reason), Breakpoint: Breakpoint(s.Breakpoint), Old: s.Old, New: s.New,
		Err: publicError(s.Err), Returned: s.Returned, ExitCode: s.ExitCode, Leaks: publicLeaks(s.Leaks),
	}
}

// Breakpoint is a breakpoint or a watchpoint.
type Breakpoint struct {
	// ID identifies it to [Debugger.Delete].
	ID int
	// Location and Condition are what was asked for. A watchpoint's Location is an expression.
	Location, Condition string
	// Watch marks a watchpoint.
	Watch bool
	// Func, File and Line say where a breakpoint is.
	Func, File string
	Line       int
	// Moved says that the line asked for has no code, so that Line is another.
	Moved bool
	// Hits counts the times that it has stopped the guest.
	Hits int
}

// Place is a line of a function. File is empty where the program has no line information.
type Place struct {
	Func, File string
	Line       int
}

// StackFrame is a call on the stack of a guest under a [Debugger].
type StackFrame struct {
	Place
	// Offset is the instruction, in the code section, that runs next or is calling.
	Offset uint32
	// Mode is how the function runs without a debugger.
	Mode whitelist.Mode
	// Own marks the program's own code, as against its libraries'. Inlined marks a call that shares its caller's frame.
	Own, Inlined bool
}

func publicFrame(f debugger.Frame) StackFrame {
	return StackFrame{Place: Place(f.Place), Offset: f.Offset, Mode: f.Mode, Own: f.Own, Inlined: f.Inlined}
}

// Instruction is a WebAssembly instruction in a listing.
type Instruction struct {
	// Offset is its place in the code section.
	Offset uint32
	// Line is its source line, or zero if it has none.
	Line int
	// Text is indented by the blocks around the instruction.
	Text string
}

// Timeline says where a guest is in its history. Times count executed instructions.
type Timeline struct {
	// Oldest is as far back as the guest can go. Newest is as far as it has been.
	Oldest, Now, Newest int64
	// Bytes is the memory that the history takes.
	Bytes int64
}

// Variable is a named value. Its methods may be called until the guest next moves or is replaced.
type Variable struct {
	// Name and Type are as in the source language.
	Name, Type string
	// Parameter marks a function's parameter.
	Parameter bool
	// ID is the same for one variable at every stop, so its value has changed if String differs under one ID.
	// A variable of that name in another frame or block has another ID. The text has no other meaning.
	ID string

	core debugger.Variable
}

// named returns the core's variable under the name that the caller may have given it, which a watchpoint then bears.
func (v Variable) named() debugger.Variable {
	v.core.Name = v.Name
	return v.core
}

func publicVariable(v debugger.Variable) Variable {
	return Variable{Name: v.Name, Type: v.Type, Parameter: v.Parameter, ID: v.ID, core: v}
}

// String prints the value as gdb does in a list. An array is cut short after 200 elements.
func (v Variable) String() string { return v.core.String() }

// Print prints the value as gdb's print does. format is zero, or one of the letters x, d, u, o, t and c.
func (v Variable) Print(format byte) string { return v.core.Print(format) }

// Len counts the members or elements of the value, or of what it points to.
func (v Variable) Len() int { return v.core.Len() }

// IsArray reports whether Len counts elements.
func (v Variable) IsArray() bool { return v.core.IsArray() }

// Child returns a member or an element, by an index below Len.
func (v Variable) Child(index int) Variable { return publicVariable(v.core.Child(index)) }

// Address converts a pointer, an array or a number to an address.
func (v Variable) Address() (uint32, error) { return v.core.Address() }

// Watchable returns why the variable cannot be watched, or nil.
func (v Variable) Watchable() error { return v.core.Watchable() }
