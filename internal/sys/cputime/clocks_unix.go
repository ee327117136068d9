//go:build unix

package cputime

import (
	"time"

	"golang.org/x/sys/unix"
)

const coarseClocks = false

func processorClocks() reading {
	return reading{thread: threadID(), ofThread: clock(unix.CLOCK_THREAD_CPUTIME_ID), ofProcess: clock(unix.CLOCK_PROCESS_CPUTIME_ID)}
}

func clock(id int32) time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(id, &t) // it fails only for an unknown clock
	return time.Duration(t.Nano())
}
