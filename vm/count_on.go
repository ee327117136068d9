//go:build emterp_count

package vm

import "unsafe"

// This build fuses nothing and counts every instruction, for choosing superinstructions. It runs one guest at a time.
const counting = true

var counts = map[unsafe.Pointer]int64{}

func count(pc unsafe.Pointer) { counts[pc]++ }

// Counts returns the linked code of fn, and how often the instruction at each word ran.
func (image *Image) Counts(fn uint32) (code []uint32, runs []int64) {
	code = image.function(fn).code
	for pc := range code {
		runs = append(runs, counts[unsafe.Pointer(&code[pc])])
	}
	return code, runs
}
