package vfs

import (
	"errors"
	"io/fs"
	"syscall"
)

// Errno is one of WASI's error numbers.
type Errno uint16

// The error numbers in use.
const (
	OK           Errno = 0
	EACCES       Errno = 2
	EAGAIN       Errno = 6
	EBADF        Errno = 8
	EBUSY        Errno = 10
	EDQUOT       Errno = 19
	EEXIST       Errno = 20
	EFAULT       Errno = 21
	EFBIG        Errno = 22
	EINVAL       Errno = 28
	EIO          Errno = 29
	EISDIR       Errno = 31
	ELOOP        Errno = 32
	EMFILE       Errno = 33
	ENAMETOOLONG Errno = 37
	ENOENT       Errno = 44
	ENOMEM       Errno = 48
	ENOSPC       Errno = 51
	ENOSYS       Errno = 52
	ENOTDIR      Errno = 54
	ENOTEMPTY    Errno = 55
	ENOTSOCK     Errno = 57
	ENOTSUP      Errno = 58
	ENOTTY       Errno = 59
	EPERM        Errno = 63
	EPIPE        Errno = 64
	ERANGE       Errno = 68
	EROFS        Errno = 69
	ESPIPE       Errno = 70
	EXDEV        Errno = 75
	ENOTCAPABLE  Errno = 76
)

// Those of signals, locks and sockets.
const (
	EINTR           Errno = 27
	EADDRINUSE      Errno = 3
	EADDRNOTAVAIL   Errno = 4
	EAFNOSUPPORT    Errno = 5
	EALREADY        Errno = 7
	ECONNABORTED    Errno = 13
	ECONNREFUSED    Errno = 14
	ECONNRESET      Errno = 15
	EDESTADDRREQ    Errno = 17
	EHOSTUNREACH    Errno = 23
	EINPROGRESS     Errno = 26
	EISCONN         Errno = 30
	EMSGSIZE        Errno = 35
	ENETDOWN        Errno = 38
	ENETUNREACH     Errno = 40
	ENOBUFS         Errno = 42
	ENOLCK          Errno = 46
	ENOPROTOOPT     Errno = 50
	ENOTCONN        Errno = 53
	EPROTONOSUPPORT Errno = 66
	ETIMEDOUT       Errno = 73
)

// causes is searched in order, since a system error may also match one of the general ones at the end.
var causes = []struct {
	cause error
	errno Errno
}{
	{syscall.EAGAIN, EAGAIN}, {syscall.EBADF, EBADF}, {syscall.EBUSY, EBUSY}, {syscall.EDQUOT, EDQUOT},
	{syscall.EFBIG, EFBIG}, {syscall.EINVAL, EINVAL}, {syscall.EISDIR, EISDIR}, {syscall.ELOOP, ELOOP},
	{syscall.EMFILE, EMFILE}, {syscall.ENFILE, EMFILE}, {syscall.ENAMETOOLONG, ENAMETOOLONG},
	{syscall.ENOMEM, ENOMEM}, {syscall.ENOSPC, ENOSPC}, {syscall.ENOTEMPTY, ENOTEMPTY}, {syscall.EPERM, EPERM},
	{syscall.EPIPE, EPIPE}, {syscall.EROFS, EROFS}, {syscall.ESPIPE, ESPIPE}, {syscall.EXDEV, EXDEV},
	{syscall.EADDRINUSE, EADDRINUSE}, {syscall.EADDRNOTAVAIL, EADDRNOTAVAIL}, {syscall.EAFNOSUPPORT, EAFNOSUPPORT},
	{syscall.EALREADY, EALREADY}, {syscall.ECONNABORTED, ECONNABORTED}, {syscall.ECONNREFUSED, ECONNREFUSED},
	{syscall.ECONNRESET, ECONNRESET}, {syscall.EDESTADDRREQ, EDESTADDRREQ}, {syscall.EHOSTUNREACH, EHOSTUNREACH},
	{syscall.EINPROGRESS, EINPROGRESS}, {syscall.EISCONN, EISCONN}, {syscall.EMSGSIZE, EMSGSIZE},
	{syscall.ENETDOWN, ENETDOWN}, {syscall.ENETUNREACH, ENETUNREACH}, {syscall.ENOBUFS, ENOBUFS},
	{syscall.ENOLCK, ENOLCK}, {syscall.ENOPROTOOPT, ENOPROTOOPT}, {syscall.ENOTCONN, ENOTCONN},
	{syscall.EPROTONOSUPPORT, EPROTONOSUPPORT}, {syscall.ETIMEDOUT, ETIMEDOUT},
	{fs.ErrNotExist, ENOENT}, {syscall.ENOTDIR, ENOTDIR}, {fs.ErrExist, EEXIST}, {fs.ErrPermission, EACCES},
	{fs.ErrInvalid, EINVAL}, {errors.ErrUnsupported, ENOTSUP},
}

// ErrnoOf translates an error of the host.
func ErrnoOf(err error) Errno {
	if err == nil {
		return OK
	}
	for _, known := range causes {
		if errors.Is(err, known.cause) {
			return known.errno
		}
	}
	return EIO
}

// Err translates the other way.
func (e Errno) Err() error {
	if e == OK {
		return nil
	}
	for _, known := range causes {
		if known.errno == e {
			return known.cause
		}
	}
	return syscall.EIO
}
