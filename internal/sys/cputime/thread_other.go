//go:build unix && !linux

package cputime

func threadID() int { return 0 }
