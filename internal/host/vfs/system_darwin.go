package vfs

import "syscall"

func accessAndChange(s *syscall.Stat_t) (int64, int64) { return s.Atimespec.Nano(), s.Ctimespec.Nano() }
