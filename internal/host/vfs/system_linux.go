package vfs

import "syscall"

func accessAndChange(s *syscall.Stat_t) (int64, int64) { return s.Atim.Nano(), s.Ctim.Nano() }

// The commands of fcntl for locks that belong to a handle, not to the process.
const getHandleLock, setHandleLock = 36, 37 // F_OFD_GETLK, F_OFD_SETLK
