//go:build unix

package main

import (
	"syscall"
	"time"
)

// processorTimeSoFar counts this process, and its children that have ended.
func processorTimeSoFar() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		check(syscall.Getrusage(who, &usage))
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}
