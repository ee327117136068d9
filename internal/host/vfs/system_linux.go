package vfs

import "syscall"

func accessAndChange(s *syscall.Stat_t) (int64, int64) { return s.Atim.Nano(), s.Ctim.Nano() }
