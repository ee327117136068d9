package stream

import (
	"io"

	"golang.org/x/sys/windows"
)

// newPolled returns nil: Windows cannot say when a pipe or a console is readable.
func newPolled(io.Reader, func()) source { return nil }

func exchangeConsole(mode *uint32, flags uint32) uint32 {
	return exchange(flags, tie(mode, windows.ENABLE_LINE_INPUT, Canonical),
		tie(mode, windows.ENABLE_ECHO_INPUT, Echo), tie(mode, windows.ENABLE_PROCESSED_INPUT, Signals))
}

func getFlags(fd int) (uint32, error) {
	var mode uint32
	err := windows.GetConsoleMode(windows.Handle(fd), &mode)
	return exchangeConsole(&mode, 0) | PostOutput | MapReturn, err
}

func setFlags(fd int, flags uint32) error {
	var mode uint32
	if err := windows.GetConsoleMode(windows.Handle(fd), &mode); err != nil {
		return err
	}
	if mode &^= windows.ENABLE_VIRTUAL_TERMINAL_INPUT; flags&Canonical == 0 {
		mode |= windows.ENABLE_VIRTUAL_TERMINAL_INPUT
		flags &^= Echo // a console echoes only whole lines
	}
	exchangeConsole(&mode, flags)
	return windows.SetConsoleMode(windows.Handle(fd), mode)
}
