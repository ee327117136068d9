package state

// What one instance can hold. The engine keeps within these, so a reader may refuse anything larger.
const (
	// MaxTasks bounds calls from Go and callbacks that are under way at once.
	MaxTasks = 256
	// MaxFibers bounds the stopped fibers.
	MaxFibers = 1 << 18
	// MaxSlots bounds the 64-bit words in all frames of one stack.
	MaxSlots = 1 << 25
	// MaxTableElements bounds the elements of all tables together.
	MaxTableElements = 1 << 20
	// MinStackRoom and MaxStackRoom bound what StackRoom returns.
	MinStackRoom, MaxStackRoom = 32 << 20, 1 << 30
)

// StackRoom is what stacks, fibers and jump buffers may take together under a memory limit. Zero is no limit.
func StackRoom(maxMemory uint64) int {
	if maxMemory == 0 {
		return MaxStackRoom
	}
	return int(min(max(maxMemory, MinStackRoom), MaxStackRoom))
}
