package emterp

import (
	"context"
	"io"

	"github.com/emterp/emterp/internal/debug/debugger"
)

// Debugger steps one guest forwards and backwards. [Program.Debug] makes one, and it must be closed.
//
// Only one goroutine may use it at a time. To act on a running guest, end the context of [Debugger.Move]
// and wait for Move to return.
//
// Where a method takes a frame, that is an index into [Debugger.Stack]: the innermost frame is zero.
type Debugger struct{ core *debugger.Debugger }

// Move moves the guest until it stops, and pauses it when ctx ends. Next, Finish and their reverses
// count from frame. The other motions ignore it.
func (d *Debugger) Move(ctx context.Context, motion Motion, frame int) (Stop, error) {
	stop, err := d.core.Move(ctx, debugger.Motion(motion), frame)
	return publicStop(stop), err
}

// ResumeMove goes on with the motion that the last stop has paused, with the breakpoints as they are now.
func (d *Debugger) ResumeMove(ctx context.Context) (Stop, error) {
	stop, err := d.core.ResumeMove(ctx)
	return publicStop(stop), err
}

// MoveToLastChange goes back to the instruction that last changed a variable, whatever breakpoints lie between. The reason
// is then StopWatchpoint. If nothing in the history has changed it, or ctx ends first, the guest stays where it is.
func (d *Debugger) MoveToLastChange(ctx context.Context, v Variable) (Stop, error) {
	stop, err := d.core.MoveToLastChange(ctx, v.named())
	return publicStop(stop), err
}

// LastStop returns what the last Move returned.
func (d *Debugger) LastStop() Stop { return publicStop(d.core.LastStop()) }

// Timeline returns where the guest is in its history.
func (d *Debugger) Timeline() Timeline { return Timeline(d.core.Timeline()) }

// Break stops the guest at a location whenever condition, a C expression, holds. An empty condition always holds.
// A location is FUNCTION, FILE:FUNCTION, FILE:LINE, a LINE of DefaultPlace's file, or *OFFSET in the code section.
func (d *Debugger) Break(location, condition string) (Breakpoint, error) {
	b, err := d.core.Break(location, condition)
	return Breakpoint(b), err
}

// Watch stops the guest whenever the value of an expression changes while condition holds.
// The expression is evaluated once, in frame, and the memory that it names is watched from then on.
func (d *Debugger) Watch(frame int, expression, condition string) (Breakpoint, error) {
	b, err := d.core.Watch(frame, expression, condition)
	return Breakpoint(b), err
}

// WatchVariable is Watch for a variable that has been found already.
func (d *Debugger) WatchVariable(v Variable, condition string) (Breakpoint, error) {
	b, err := d.core.WatchVariable(v.named(), condition)
	return Breakpoint(b), err
}

// Delete removes the breakpoint or watchpoint with this ID.
func (d *Debugger) Delete(id int) error { return d.core.Delete(id) }

// Breakpoints returns the breakpoints and watchpoints, oldest first.
func (d *Debugger) Breakpoints() []Breakpoint {
	return convertAll(d.core.Breakpoints(), func(b debugger.Breakpoint) Breakpoint { return Breakpoint(b) })
}

// Find returns the place that Break would choose for a location.
func (d *Debugger) Find(location string) (Place, error) {
	place, err := d.core.Find(location)
	return Place(place), err
}

// DefaultPlace returns the innermost place in the program's own code, or else the start of main.
func (d *Debugger) DefaultPlace() Place { return Place(d.core.DefaultPlace()) }

// Stack returns at most limit frames, innermost first.
func (d *Debugger) Stack(limit int) []StackFrame { return convertAll(d.core.Stack(limit), publicFrame) }

// Thread is one of a debugged guest's threads.
type Thread struct {
	ID int
	// Status is "running", "ready", "waiting" for time or input, or "blocked" by another thread.
	Status   string
	Selected bool
	// Place is its innermost one in the program's own code, or else its innermost. It is zero if the thread has not begun.
	Place
}

// Threads lists the guest's threads by ID. The main one has 1.
func (d *Debugger) Threads() []Thread {
	return convertAll(d.core.Threads(), func(t debugger.Thread) Thread { return Thread{t.ID, t.Status, t.Selected, Place(t.Place)} })
}

// Thread returns the ID of the selected thread. After a Move that is the one that has stopped.
func (d *Debugger) Thread() int { return d.core.Thread() }

// SelectThread picks the thread that Stack shows, and that the next Move follows.
func (d *Debugger) SelectThread(id int) error { return d.core.SelectThread(id) }

// Waiting returns the import that the guest waits in, as "module.name", or an empty string.
func (d *Debugger) Waiting() string { return d.core.Waiting() }

// Locals returns a frame's parameters and variables or, without debug information, its WebAssembly locals.
func (d *Debugger) Locals(frame int) ([]Variable, error) {
	variables, err := d.core.Locals(frame)
	return convertAll(variables, publicVariable), err
}

// Globals returns the variables at the top level of a frame's source file.
func (d *Debugger) Globals(frame int) ([]Variable, error) {
	variables, err := d.core.Globals(frame)
	return convertAll(variables, publicVariable), err
}

// Evaluate computes a C expression in a frame. The expression cannot call functions or assign.
func (d *Debugger) Evaluate(frame int, expression string) (Variable, error) {
	v, err := d.core.Evaluate(frame, expression)
	return publicVariable(v), err
}

// Names returns the names of functions, of globals and of a frame's variables, sorted, for completion.
func (d *Debugger) Names(frame int) []string { return d.core.Names(frame) }

// ReadMemory returns a copy of the guest's memory from an address on, cut short where the memory ends.
func (d *Debugger) ReadMemory(address uint32, length int) ([]byte, error) {
	return d.core.ReadMemory(address, length)
}

// Screen returns what an SDL program's window shows at this moment, also in the past. A replay does not
// call Config.OnFrame, so ask after each Move. The pixels are valid until the guest moves.
func (d *Debugger) Screen() (ScreenFrame, bool) {
	frame, shown := d.core.Screen()
	return ScreenFrame(frame), shown
}

// Files returns the paths of the program's own source files.
func (d *Debugger) Files() []string { return d.core.Files() }

// Headers returns the paths of the program's own files that only declare things, and so are not among Files.
func (d *Debugger) Headers() []string { return d.core.Headers() }

// Args returns the guest's arguments, which for a restored one are those of its snapshot.
func (d *Debugger) Args() []string { return d.core.Args() }

// Source returns the lines of a source file, which the caller must not change. It reads only files that
// the program's debug information names.
func (d *Debugger) Source(file string) ([]string, error) { return d.core.Source(file) }

// Disassemble lists the function at a location, as Break takes it. If location is empty it lists frame's function.
func (d *Debugger) Disassemble(frame int, location string) ([]Instruction, error) {
	listing, err := d.core.Disassemble(frame, location)
	return convertAll(listing, func(in debugger.Instruction) Instruction { return Instruction(in) }), err
}

// Damage returns why some of the program's debug information could not be read, or nil.
func (d *Debugger) Damage() error { return d.core.Damage() }

// MissesHeap reports that DebugOptions.Check cannot check the heap, because the module lacks the
// function names that identify its allocator.
func (d *Debugger) MissesHeap() bool { return d.core.MissesHeap() }

// Save writes the guest as it is now, also in the past, as a snapshot that resumes without a debugger.
func (d *Debugger) Save(w io.Writer) error { return d.core.Save(w) }

// Load replaces the guest by one from a snapshot of the same program, or by a new one if snapshot is nil.
// Breakpoints stay, watchpoints go, and history begins anew. If Load fails, the guest is as it was.
func (d *Debugger) Load(snapshot io.Reader) error { return d.core.Load(snapshot) }

// Restart is Load of a new guest.
func (d *Debugger) Restart() error { return d.core.Restart() }

// Close ends the guest and frees its history. No other method may be called afterwards.
func (d *Debugger) Close() error { return d.core.Close() }

// convertAll applies convert to each item. It keeps a nil slice nil.
func convertAll[From, To any](items []From, convert func(From) To) []To {
	if items == nil {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// AnyThrow is the location for [Debugger.Break] that stops the guest wherever it throws an exception.
const AnyThrow = debugger.AnyThrow
