package memory

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

// A process that runs out of mappings or of address space dies at its next allocation in Go. So
// memories stop short of both. Measuring is slow, and is done only when enough have been made since.
var budget = struct {
	sync.Mutex
	memories, bytes         int // now reserved
	safeMemories, safeBytes int // known to leave room
}{safeMemories: 256, safeBytes: 64 << 30}

const (
	// mappingsPerMemory is that of a fork: the pages that it shares, and the rest.
	mappingsPerMemory = 2
	// spareFraction of the mappings and of the address space is left to the rest of the process.
	spareFraction = 16
)

// admit accounts for a memory of size bytes, or says why the process has no room for it.
func admit(size int) error {
	budget.Lock()
	defer budget.Unlock()
	if budget.memories >= budget.safeMemories {
		room, limit := roomForMemories()
		if room <= 0 {
			return fmt.Errorf("%d guest memories have taken nearly all of the %d mappings that the system allows a process: "+
				"close some instances, or raise vm.max_map_count", budget.memories, limit)
		}
		budget.safeMemories = budget.memories + (room+1)/2
	}
	if total := budget.bytes + size; total > budget.safeBytes {
		if !canReserve(size + total/spareFraction) {
			return fmt.Errorf("%d guest memories have reserved %d GiB, nearly all of the process's address space: "+
				"close some instances, or give each a lower memory limit", budget.memories, budget.bytes>>30)
		}
		budget.safeBytes = total + total/spareFraction/2
	}
	budget.memories++
	budget.bytes += size
	return nil
}

func dismiss(size int) {
	budget.Lock()
	defer budget.Unlock()
	budget.memories--
	budget.bytes -= size
}

// roomForMemories returns how many more fit beside the process's mappings, and the limit on those.
func roomForMemories() (room, limit int) {
	const usualLimit = 65530
	text, _ := os.ReadFile("/proc/sys/vm/max_map_count")
	limit, err := strconv.Atoi(string(bytes.TrimSpace(text)))
	if err != nil {
		limit = usualLimit
	}
	maps, _ := os.ReadFile("/proc/self/maps")
	// Plain memories merge into one mapping, but forks that take their places would not.
	used := max(bytes.Count(maps, []byte("\n")), budget.memories*mappingsPerMemory)
	return (limit - limit/spareFraction - used) / mappingsPerMemory, limit
}

func canReserve(size int) bool {
	probe, err := unix.Mmap(-1, 0, size, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	return err == nil && unix.Munmap(probe) == nil
}
