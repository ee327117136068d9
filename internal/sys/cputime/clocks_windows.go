package cputime

import (
	"time"

	"golang.org/x/sys/windows"
)

// coarseClocks says that the processor's clocks advance in steps as long as a goroutine's turn.
const coarseClocks = true

func processorClocks() reading {
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) // a process may always ask about itself
	return reading{thread: threadID(), ofProcess: span(kernel) + span(user)}
}

func span(t windows.Filetime) time.Duration {
	return time.Duration(int64(t.HighDateTime)<<32|int64(t.LowDateTime)) * 100 * time.Nanosecond
}
