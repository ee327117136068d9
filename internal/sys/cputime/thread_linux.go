package cputime

import (
	"time"

	"golang.org/x/sys/unix"
)

func threadID() int { return unix.Gettid() }

// threadClock returns the processor time of any thread of this process, or zero if that has ended.
func threadClock(thread int) time.Duration {
	const scheduledTime, perThread = 2, 4 // as in pthread_getcpuclockid
	return clock(^int32(thread)<<3 | scheduledTime | perThread)
}
