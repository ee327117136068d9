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
// reservations stop short of both. Measuring is slow, and is done only when enough have been made since.
var budget = struct {
	sync.Mutex
	reservations            int
	mappings, bytes         int // that they may take
	safeMappings, safeBytes int // known to leave room
}{safeMappings: 512, safeBytes: 64 << 30}

// spareFraction of the mappings and of the address space is left to the rest of the process.
const spareFraction = 16

// Admit accounts for a reservation that may come to have so many mappings, or says why the process has no room for it.
func Admit(size, mappings int) error {
	budget.Lock()
	defer budget.Unlock()
	if budget.mappings+mappings > budget.safeMappings {
		room, limit := roomForMappings()
		if room < mappings {
			return fmt.Errorf("%d guest memories and stacks have taken nearly all of the %d mappings that the system allows a process: "+
				"close some instances, or raise vm.max_map_count", budget.reservations, limit)
		}
		budget.safeMappings = budget.mappings + room/2
	}
	if total := budget.bytes + size; total > budget.safeBytes {
		if !canReserve(size + total/spareFraction) {
			return fmt.Errorf("%d guest memories and stacks have reserved %d GiB, nearly all of the process's address space: "+
				"close some instances or, on the wazero back end, give each a lower memory limit", budget.reservations, budget.bytes>>30)
		}
		budget.safeBytes = total + total/spareFraction/2
	}
	budget.reservations++
	budget.mappings += mappings
	budget.bytes += size
	return nil
}

// Dismiss undoes Admit.
func Dismiss(size, mappings int) {
	budget.Lock()
	defer budget.Unlock()
	budget.reservations--
	budget.mappings -= mappings
	budget.bytes -= size
}

// roomForMappings returns how many more fit beside the process's, and the limit on them.
func roomForMappings() (room, limit int) {
	const usualLimit = 65530
	text, _ := os.ReadFile("/proc/sys/vm/max_map_count")
	limit, err := strconv.Atoi(string(bytes.TrimSpace(text)))
	if err != nil {
		limit = usualLimit
	}
	maps, _ := os.ReadFile("/proc/self/maps")
	// Plain memories merge into one mapping, but forks that take their places would not.
	used := max(bytes.Count(maps, []byte("\n")), budget.mappings)
	return limit - limit/spareFraction - used, limit
}

func canReserve(size int) bool {
	probe, err := unix.Mmap(-1, 0, size, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	return err == nil && unix.Munmap(probe) == nil
}
