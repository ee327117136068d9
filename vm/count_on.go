//go:build emterp_count

package vm

import (
	"sync"
	"unsafe"

	"github.com/emterp/emterp/bytecode"
)

// This build fuses nothing and counts every instruction, for choosing superinstructions. It runs one guest at a time.
const counting = true

// Count says how often an instruction ran, and how often the one before it in the code had just run.
type Count struct {
	Runs, Follows float64
	words         int
}

// Counted is a function with a Count for each instruction.
type Counted struct {
	*bytecode.Func
	Counts []Count
}

var (
	mu        sync.Mutex
	functions []Counted
	byAddress = map[unsafe.Pointer]*Count{}
	following uintptr
)

func startCounting(f *bytecode.Func) {
	var counts []Count
	for _, in := range f.Instructions() {
		counts = append(counts, Count{words: len(in)})
	}
	mu.Lock()
	defer mu.Unlock()
	functions = append(functions, Counted{f, counts})
	for pc := range f.Instructions() {
		byAddress[unsafe.Pointer(&f.Code[pc])], counts = &counts[0], counts[1:]
	}
}

func count(pc unsafe.Pointer) {
	if c := byAddress[pc]; c != nil {
		if c.Runs++; uintptr(pc) == following {
			c.Follows++
		}
		following = uintptr(pc) + 4*uintptr(c.words)
	}
}

// TakeCounts returns the counts of each function that was linked since the last call.
func TakeCounts() []Counted {
	taken := functions
	functions, byAddress = nil, map[unsafe.Pointer]*Count{}
	return taken
}
