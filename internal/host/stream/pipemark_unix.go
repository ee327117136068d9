//go:build linux || darwin

package stream

import (
	"io/fs"
	"syscall"
)

func pipeNumber(info fs.FileInfo) uint64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ino
	}
	return 0
}
