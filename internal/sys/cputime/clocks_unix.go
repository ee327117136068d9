//go:build unix

package cputime

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

const coarseClocks = false

func processorClocks() reading {
	// Otherwise the goroutine could move between two calls, and give one thread the clock of another.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return reading{thread: threadID(), ofThread: clock(unix.CLOCK_THREAD_CPUTIME_ID), ofProcess: clock(unix.CLOCK_PROCESS_CPUTIME_ID)}
}

func clock(id int32) time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(id, &t) // an unknown clock reads as zero
	return time.Duration(t.Nano())
}
