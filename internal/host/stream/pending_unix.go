//go:build linux || darwin

package stream

import (
	"runtime"

	"golang.org/x/sys/unix"
)

func (p *polled) pending() (int64, bool) {
	// FIONREAD, which package unix does not name.
	request := uint(0x541b)
	if runtime.GOOS == "darwin" {
		request = 0x4004667f
	}
	size, _ := unix.IoctlGetInt(p.fd, request) // a device that cannot count has none
	fds := []unix.PollFd{{Fd: int32(p.fd), Events: unix.POLLIN}}
	_, _ = unix.Poll(fds, 0)
	return int64(size), fds[0].Revents&unix.POLLHUP != 0
}
