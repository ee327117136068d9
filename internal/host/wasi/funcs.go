package wasi

import (
	"encoding/binary"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/vfs"
	"github.com/emterp/emterp/internal/wasm"
)

const module = "wasi_snapshot_preview1"

// Funcs are the imports. Their Service is a *Service.
var Funcs = []host.Func{
	plain("args_get", "ii", func(s *Service, c *host.Call) errno { return putStrings(c, s.args) }),
	plain("args_sizes_get", "ii", func(s *Service, c *host.Call) errno { return putSizes(c, s.args) }),
	plain("environ_get", "ii", func(s *Service, c *host.Call) errno { return putStrings(c, s.environ) }),
	plain("environ_sizes_get", "ii", func(s *Service, c *host.Call) errno { return putSizes(c, s.environ) }),
	plain("clock_res_get", "ii", (*Service).clockResGet),
	plain("clock_time_get", "ili", (*Service).clockTimeGet),
	plain("fd_advise", "illi", (*Service).fdAdvise),
	plain("fd_allocate", "ill", (*Service).fdAllocate),
	plain("fd_close", "i", storing(closedFiles, (*Service).fdClose)),
	plain("fd_datasync", "i", storing(allFiles, func(s *Service, c *host.Call) errno { return s.sync(c, rightDatasync) })),
	plain("fd_fdstat_get", "ii", (*Service).fdFdstatGet),
	plain("fd_fdstat_set_flags", "ii", (*Service).fdFdstatSetFlags),
	plain("fd_fdstat_set_rights", "ill", (*Service).fdFdstatSetRights),
	plain("fd_filestat_get", "ii", (*Service).fdFilestatGet),
	plain("fd_filestat_set_size", "il", (*Service).fdFilestatSetSize),
	plain("fd_filestat_set_times", "illi", (*Service).fdFilestatSetTimes),
	waiting("fd_pread", "iiili", (*Service).fdPread),
	plain("fd_prestat_get", "ii", (*Service).fdPrestatGet),
	plain("fd_prestat_dir_name", "iii", (*Service).fdPrestatDirName),
	plain("fd_pwrite", "iiili", (*Service).fdPwrite),
	waiting("fd_read", "iiii", (*Service).fdRead),
	plain("fd_readdir", "iiili", (*Service).fdReaddir),
	plain("fd_renumber", "ii", (*Service).fdRenumber),
	plain("fd_seek", "ilii", (*Service).fdSeek),
	plain("fd_sync", "i", storing(allFiles, func(s *Service, c *host.Call) errno { return s.sync(c, rightSync) })),
	plain("fd_tell", "ii", (*Service).fdTell),
	plain("fd_write", "iiii", (*Service).fdWrite),
	plain("path_create_directory", "iii", (*Service).pathCreateDirectory),
	plain("path_filestat_get", "iiiii", (*Service).pathFilestatGet),
	plain("path_filestat_set_times", "iiiilli", (*Service).pathFilestatSetTimes),
	plain("path_link", "iiiiiii", (*Service).pathLink),
	plain("path_open", "iiiiillii", (*Service).pathOpen),
	plain("path_readlink", "iiiiii", (*Service).pathReadlink),
	plain("path_remove_directory", "iii", storing(closedFiles, func(s *Service, c *host.Call) errno { return s.remove(c, rightRemoveDirectory) })),
	plain("path_rename", "iiiiii", storing(closedFiles, (*Service).pathRename)),
	plain("path_symlink", "iiiii", (*Service).pathSymlink),
	plain("path_unlink_file", "iii", storing(closedFiles, func(s *Service, c *host.Call) errno { return s.remove(c, rightUnlinkFile) })),
	waiting("poll_oneoff", "iiii", (*Service).pollOneoff),
	{Import: wasm.Import{Module: module, Name: "proc_exit"}, Type: host.Signature("i>"), Call: procExit},
	plain("proc_raise", "i", func(*Service, *host.Call) errno { return vfs.ENOSYS }),
	plain("random_get", "ii", (*Service).randomGet),
	plain("sched_yield", "", func(*Service, *host.Call) errno { return vfs.OK }),
	waiting("sock_accept", "iii", (*Service).sockAccept),
	waiting("sock_recv", "iiiiii", (*Service).sockRecv),
	waiting("sock_send", "iiiii", (*Service).sockSend),
	plain("sock_shutdown", "ii", (*Service).sockShutdown),

	own("fd_dup", "iii", (*Service).fdDup),
	own("fd_chdir", "ii", (*Service).fdChdir),
	own("fd_chmod", "ii", (*Service).fdChmod),
	own("fd_path", "iii", (*Service).fdPath),
	own("fd_stat", "ii", (*Service).fdStat),
	own("path_access", "iiiii", (*Service).pathAccess),
	own("path_chmod", "iiiii", (*Service).pathChmod),
	own("path_mkdir", "iiii", (*Service).pathMkdir),
	own("path_open_mode", "iiiiilliii", (*Service).pathOpenMode),
	own("path_stat", "iiiii", (*Service).pathStat),
	own("umask_get", "i", (*Service).umaskGet),
	own("time_zone", "iili", (*Service).timeZone),
	own("tty_get", "ii", (*Service).ttyGet),
	own("tty_set", "ii", (*Service).ttySet),
	own("tty_size", "ii", (*Service).ttySize),

	own("fd_dup_from", "iii", (*Service).fdDupFrom),
	ownWaiting("fd_flock", "iii", (*Service).fdFlock),
	ownWaiting("fd_lock", "iii", (*Service).fdLock),
	own("fd_pipe", "i", (*Service).fdPipe),
	ownWaiting("fd_poll", "iili", (*Service).fdPoll),
	ownWaiting("fd_send", "iiiiii", (*Service).fdSend),
	own("signal_nudge", "", (*Service).signalNudge),
	own("signal_take", "i", (*Service).signalTake),
	own("signal_watch", "l", (*Service).signalWatch),
	own("timer_set", "iii", (*Service).timerSet),
	own("sock_address", "iii", (*Service).sockAddress),
	own("sock_bind", "ii", (*Service).sockBind),
	ownWaiting("sock_connect", "ii", (*Service).sockConnect),
	own("sock_listen", "ii", (*Service).sockListen),
	own("sock_open", "iii", (*Service).sockOpen),
	own("sock_option_get", "iii", (*Service).sockOptionGet),
	own("sock_option_set", "iil", (*Service).sockOptionSet),
	own("sock_pair", "ii", (*Service).sockPair),
	ownWaiting("sock_receive", "iiiii", (*Service).sockReceive),
	ownWaiting("sock_resolve", "iiiii", (*Service).sockResolve),
}

type errno = vfs.Errno

// blocked is what a handler returns after Call.Block.
const blocked = ^errno(0)

// handler is an import whose result is an error number.
type handler func(*Service, *host.Call) errno

var le = binary.LittleEndian

func plain(name, params string, handle handler) host.Func {
	call := func(service host.Service, c *host.Call) host.Status {
		s := service.(*Service)
		result := s.attempt(handle, c)
		if err := s.damage(); err != nil {
			return c.Trap(err)
		}
		if result == blocked {
			return host.Blocked
		}
		return c.Return(uint64(result))
	}
	return host.Func{Import: wasm.Import{Module: module, Name: name}, Type: host.Signature(params + ">i"), Call: call}
}

func (s *Service) attempt(handle handler, c *host.Call) errno {
	s.busy.Lock()
	defer s.busy.Unlock()
	return handle(s, c)
}

// damage returns what the last call met in preloaded files. It is a trap, since few programs tell an
// error from the end of a file.
func (s *Service) damage() error {
	if s.fs == nil {
		return nil
	}
	return s.fs.TakeDamage()
}

func waiting(name, params string, handle handler) host.Func {
	f := plain(name, params, handle)
	f.Suspends = true
	return f
}

func own(name, params string, handle handler) host.Func {
	f := plain(name, params, handle)
	f.Module = "emterp"
	return f
}

func ownWaiting(name, params string, handle handler) host.Func {
	f := own(name, params, handle)
	f.Suspends = true
	return f
}

func block(c *host.Call, kind host.WaitKind, until int64) errno {
	c.Block(kind, until)
	return blocked
}

// stored is the result of a call that ends by writing to guest memory.
func stored(ok bool) errno {
	if ok {
		return vfs.OK
	}
	return vfs.EFAULT
}

// put copies data to guest memory.
func put(c *host.Call, address uint32, data []byte) errno {
	out, ok := c.Write(address, uint32(len(data)))
	copy(out, data)
	return stored(ok)
}

// inMemory checks the address of a result, before a call has effects that it could not report.
func inMemory(c *host.Call, address, size uint32) bool {
	_, ok := c.Read(address, size)
	return ok
}
