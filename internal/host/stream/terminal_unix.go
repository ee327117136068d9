//go:build linux || darwin

package stream

import "golang.org/x/sys/unix"

func exchangeTermios(t *unix.Termios, flags uint32) uint32 {
	return exchange(flags,
		tie(&t.Lflag, unix.ICANON, Canonical), tie(&t.Lflag, unix.ECHO, Echo), tie(&t.Lflag, unix.ISIG, Signals),
		tie(&t.Oflag, unix.OPOST, PostOutput), tie(&t.Iflag, unix.ICRNL, MapReturn), tie(&t.Iflag, unix.IXON, flow),
		tie(&t.Lflag, unix.IEXTEN, extended))
}

func getFlags(fd int) (uint32, error) {
	t, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return 0, err
	}
	return exchangeTermios(t, 0), nil
}

func setFlags(fd int, flags uint32) error {
	t, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return err
	}
	exchangeTermios(t, flags)
	t.Cc[unix.VMIN], t.Cc[unix.VTIME] = 1, 0
	return unix.IoctlSetTermios(fd, setTermios, t)
}
