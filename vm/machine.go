// Package vm interprets bytecode on an explicit stack. Calls between bytecode functions never recurse
// in Go, so a stopped Machine is plain data. It knows nothing of other engines, files or clocks:
// whatever it cannot do itself, Run hands to its caller as an Event.
package vm

import (
	"errors"
	"unsafe"

	"github.com/emterp/emterp/internal/state"
)

// Event says why Run returned.
type Event uint8

// The events.
const (
	// Returned: the function above the newest barrier returned. Results holds its values.
	Returned Event = iota
	// Calls: the top frame calls Callee, which is not bytecode. Results holds the arguments, and takes the results.
	Calls
	// Expired: Budget is negative, or much work was done that it does not count. The top frame is at a function's entry or a loop's head.
	Expired
	// Stopped: the top frame reached a stop of its lowering.
	Stopped
	// Flagged: the top frame is about to make Access, which Store.Shadow flags. The next Run makes it.
	// The frame is at no safepoint, but its locals are current.
	Flagged
	// Trapped: Trap says why. The frames stay as they were.
	Trapped
	// Overdue: Budget is negative, and the top frame is at no safepoint. Only an image from [Image.Sampled] has this event.
	Overdue

	slowOp
)

// The traps.
var (
	ErrUnreachable       = errors.New("unreachable")
	ErrOutOfBounds       = errors.New("out of bounds memory access")
	ErrTableOutOfBounds  = errors.New("out of bounds table access")
	ErrUndefinedElement  = errors.New("indirect call outside the table")
	ErrNullElement       = errors.New("indirect call through a null pointer")
	ErrSignatureMismatch = errors.New("indirect call type mismatch")
	ErrDivideByZero      = errors.New("integer divide by zero")
	ErrIntegerOverflow   = errors.New("integer overflow")
	ErrInvalidConversion = errors.New("invalid conversion to integer")
	ErrStackExhausted    = errors.New("call stack exhausted")
)

// Limits on one Machine's stack, unless it has adopted a deep one.
const (
	MaxDepth = 1 << 20        // frames
	MaxSlots = state.MaxSlots // 64-bit words in all frames
)

// MaxStackBytes is what Store.StackRoom starts as.
const MaxStackBytes = state.MaxStackRoom

// record is the part of a frame that bytecode cannot address.
type record struct {
	pc   uintptr // where the frame goes on; the Image keeps that code alive
	base uint32  // byte offset of its slots
	fn   uint32
	mark uint32
}

// Machine is one stack of frames. Only one goroutine may use it at a time.
type Machine struct {
	// Budget is the fuel left. Run returns Expired soon after it turns negative.
	Budget int64
	// Callee is the function that a Calls event is about.
	Callee uint32
	// Access is what a Flagged event is about.
	Access Access

	// The loop reads these without bounds checks.
	slotBase, lastRecord, shadow unsafe.Pointer
	slotBytes                    uint64
	entries, typeIDs, globals    unsafe.Pointer

	image   *Image
	store   *Store
	slots   []uint64
	records []record
	depth   int
	event   Event
	trap    error
	// calledAs is the type that a mismatched call expected of Callee.
	calledAs uint32
	allowed  uintptr // the instruction whose flagged access has been reported
	held     int     // bytes of Store.StackRoom
	// unbounded leaves only Store.StackRoom to limit the stack.
	unbounded bool

	// uncountedWork is the work since the last Expired that fuel does not count, in slots. When it is large,
	// the rest of the budget is withheld until Run returns.
	uncountedWork, withheld int64
}

// NewMachine returns a machine that holds one barrier.
func NewMachine(image *Image, store *Store) *Machine {
	m := &Machine{store: store, globals: unsafe.Pointer(unsafe.SliceData(store.Globals))}
	m.Reset(image)
	return m
}

// Reset drops every frame, and makes the machine run image, which must be of the same module.
func (m *Machine) Reset(image *Image) {
	m.image, m.depth, m.allowed, m.unbounded = image, 0, 0, false
	m.entries, m.typeIDs = unsafe.Pointer(unsafe.SliceData(image.entries)), unsafe.Pointer(unsafe.SliceData(image.typeIDs))
	if len(m.records) == 0 || m.IsLarge() {
		m.Free()
		m.reserve(0, 0)
		m.Hold(emptyBytes)
	}
	m.records[0] = barrier(0)
}

// UseSibling makes the machine go on in an image that Keeping or Lazy has made from its own, or from their common source.
func (m *Machine) UseSibling(image *Image) {
	m.image, m.entries = image, unsafe.Pointer(unsafe.SliceData(image.entries))
}

const (
	// keptBytes is how much stack an idle machine holds on to.
	keptBytes = 1 << 17
	// emptyBytes is about what a new machine takes, with what its owner keeps beside it.
	emptyBytes = 2 << 10
)

// IsLarge reports whether Reset would free the machine's stack.
func (m *Machine) IsLarge() bool { return m.held > keptBytes }

// Hold takes bytes of the store's StackRoom until Free, and reports whether there was room for them.
func (m *Machine) Hold(bytes int) bool {
	m.held, m.store.StackRoom = m.held+bytes, m.store.StackRoom-bytes
	return m.store.StackRoom >= 0
}

// Free gives the machine's room back to the store. Only Reset may follow.
func (m *Machine) Free() {
	m.Hold(-m.held)
	m.slots, m.records = nil, nil
}

// reserve makes room for a record at this depth and for slots up to end, if the limits allow.
// One slot is spare, so that the address of an empty frame is inside the array.
func (m *Machine) reserve(depth, end int) bool {
	maxDepth, maxSlots := MaxDepth, MaxSlots
	if m.unbounded {
		maxDepth, maxSlots = MaxStackBytes/int(unsafe.Sizeof(record{})), MaxStackBytes/8
	}
	return depth <= maxDepth && end <= maxSlots &&
		(depth < len(m.records) || grow(m, &m.records, depth+1, min(max(2*depth, 16), maxDepth+1))) &&
		(end < len(m.slots) || grow(m, &m.slots, end+1, min(max(2*end, 64), maxSlots+1)))
}

// grow gives an array the wanted length or, near the limit, most of the room that is left. It does not copy
// an array to gain under a thirty-second. It never refuses a machine's first, which emptyBytes covers.
func grow[T any](m *Machine, array *[]T, needed, wanted int) bool {
	if old := *array; len(old) > 0 {
		if room := m.store.StackRoom / int(unsafe.Sizeof(old[0])); wanted > len(old)+room {
			if needed > len(old)+room || room < len(old)/32 {
				return false
			}
			wanted = max(needed, len(old)+room-room/16)
		}
	}
	resize(m, array, wanted)
	return true
}

func resize[T any](m *Machine, array *[]T, length int) {
	old := *array
	if length == len(old) {
		return
	}
	if len(old) > 0 {
		m.Hold((length - len(old)) * int(unsafe.Sizeof(old[0])))
	}
	*array = make([]T, length)
	copy(*array, old)
	m.lastRecord = unsafe.Pointer(&m.records[len(m.records)-1])
	m.slotBase, m.slotBytes = unsafe.Pointer(unsafe.SliceData(m.slots)), 8*uint64(max(len(m.slots)-1, 0))
}

const (
	// maxUncountedWork takes a few milliseconds.
	maxUncountedWork = 1 << 23
	// slowOpWork stands for any slow op: the slowest moves the values of the widest branch.
	slowOpWork = 512
	// ordinaryWorkPerFuel is more than compilers' output has.
	ordinaryWorkPerFuel = 64
)

// addUncountedWork notes work that fuel does not count, so that the caller still gets its turn in time.
func (m *Machine) addUncountedWork(slots int64) {
	m.uncountedWork += slots
	if m.uncountedWork > maxUncountedWork && m.Budget >= 0 {
		m.withheld, m.Budget = m.withheld+m.Budget+1, -1
	}
}

// Run continues the top frame until an event.
func (m *Machine) Run() Event {
	workPerFuel := m.image.workPerFuel.Load()
	if workPerFuel > ordinaryWorkPerFuel && m.Budget > maxUncountedWork/workPerFuel {
		m.withheld, m.Budget = m.Budget-maxUncountedWork/workPerFuel, maxUncountedWork/workPerFuel
	}
	event := m.run()
	m.Budget, m.withheld = m.Budget+m.withheld, 0
	return event
}

func (m *Machine) run() Event {
	for {
		m.store.usable = m.store.Memory[m.store.module.NullGuard:]
		if m.store.Shadow == nil {
			m.fast(0, 0)
		} else {
			m.shadow = unsafe.Pointer(unsafe.SliceData(m.store.Shadow))
			m.watched()
		}
		switch m.event {
		case slowOp:
			if m.store.Shadow != nil && m.bulkFlagged() {
				return Flagged
			}
			if m.trap = m.slow(); m.trap != nil {
				return Trapped
			}
			m.addUncountedWork(slowOpWork)
		case Calls:
			if !m.image.keepsCalls(m.Callee) {
				return Calls
			}
			if _, m.trap = m.Enter(m.Callee); m.trap != nil {
				return Trapped
			}
			m.addUncountedWork(m.image.function(m.Callee).cleared)
			if m.Budget < 0 {
				m.uncountedWork = 0
				return Expired
			}
		case Expired:
			// The count is exact only at entries and loop heads, and one of them comes soon.
			if top := m.Top(); top.PC == 0 || m.image.function(top.Func).isLoopHead(top.PC) {
				m.uncountedWork = 0
				return Expired
			}
			if m.image.sampled {
				return Overdue
			}
		default:
			return m.event
		}
	}
}

// Trap returns the cause of the last Trapped event.
func (m *Machine) Trap() error { return m.trap }

// Mismatch returns the function that a trap of ErrSignatureMismatch has found, and the index of the type that it wanted.
func (m *Machine) Mismatch() (callee, typeIndex uint32) { return m.Callee, m.calledAs }

// StepOver moves the top frame past the stop that it is at, if it is at one.
func (m *Machine) StepOver() {
	if top := &m.records[m.depth]; *(*uint32)(top.pointer()) == opStop {
		top.pc += 4
	}
}

func (r *record) pointer() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(r)) }

// frameSlots returns the slots from the top frame's first on.
func (m *Machine) frameSlots() []uint64 { return m.slots[m.records[m.depth].base/8:] }
