//go:build !linux

package cputime

import "time"

func threadID() int { return 0 }

func threadClock(int) time.Duration { return 0 }
