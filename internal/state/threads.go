package state

// MaxThreads bounds the threads that exist at once, and MaxThreadWords the words of memory that each has its own value of.
const MaxThreads, MaxThreadWords = 1 << 14, 16

// MainThread is the ID of the thread that the program began with.
const MainThread = 1

// Threads is a guest's threads and its schedule.
type Threads struct {
	All []Thread // by ID
	// Ready holds the IDs of those that wait only for their turn, the next first.
	Ready []uint32
	Schedule
	// Words holds the addresses of the 32-bit words that each thread has its own value of, such as errno.
	Words []uint32
}

// Schedule is what decides when threads switch.
type Schedule struct {
	// TurnEnd is the fuel used after which the running thread gives way.
	TurnEnd int64
	// Random is the state of a generator. It chooses the turns only if Seeded is set.
	Random uint64
	Seeded bool
	// Refusals counts the ends of this turn that fell in the C library.
	Refusals uint32
	// LastID and LastTicket are the last numbers given to a thread and to a wait on a futex.
	LastID     uint32
	LastTicket int64
}

// Thread is one thread. The running one has no globals, words or tasks here.
type Thread struct {
	ID     uint32
	Status ThreadStatus
	// Cancel, unless it is zero, is a function pointer to call when the thread next waits in an import.
	Cancel  uint32
	Globals []Value
	Words   []uint32
	Tasks   []Task
}

// ThreadStatus says whether a thread can run.
type ThreadStatus uint8

// The statuses.
const (
	Running ThreadStatus = iota
	// Ready waits for its turn.
	Ready
	// Waiting waits in an import, or on a futex with a timeout.
	Waiting
	// Blocked waits for another thread or, if it is the main one, for a call.
	Blocked
	// ThreadStatuses is how many there are.
	ThreadStatuses
)
