package stream

import (
	"os"
	"syscall"

	"golang.org/x/term"
)

// The flags of a Mode, with their names in termios.
const (
	Canonical  = 1 << iota // ICANON
	Echo                   // ECHO
	Signals                // ISIG
	PostOutput             // OPOST
	MapReturn              // ICRNL
	flow                   // IXON
	extended               // IEXTEN
)

// Cooked is the flags with which a terminal starts.
const Cooked = Canonical | Echo | Signals | PostOutput | MapReturn | flow | extended

// Mode is how a terminal treats input and output. Min and Time are termios's VMIN and VTIME. They
// are not passed to the system, whose reads must never wait: whoever reads has to honour them.
type Mode struct{ Flags, Min, Time uint32 }

// Terminal is one of the system's terminals, or a Console.
type Terminal interface {
	// Size returns the size of the window.
	Size() (rows, columns int, err error)
	// Flags returns the flags of the present mode.
	Flags() (uint32, error)
	// SetFlags changes the mode until Restore.
	SetFlags(flags uint32) error
	// Restore puts the terminal back as it was found.
	Restore() error
	// Is reports whether the terminal was found in this reader or writer.
	Is(stream any) bool
}

// systemTerminal is a real terminal, with the state in which it was found.
type systemTerminal struct {
	file     *os.File
	original *term.State // nil until the mode is changed
}

// control runs f on a descriptor. Unlike File.Fd it leaves the descriptor's blocking mode alone.
func control(conn syscall.Conn, f func(fd int) error) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	if failure := raw.Control(func(fd uintptr) { err = f(int(fd)) }); failure != nil {
		return failure
	}
	return err
}

// TerminalOf returns the terminal that a reader or writer is, or nil.
func TerminalOf(stream any) (t Terminal) {
	if console, ok := stream.(Console); ok {
		return consoleTerminal{console}
	}
	if file, ok := stream.(*os.File); ok {
		_ = control(file, func(fd int) error {
			if term.IsTerminal(fd) {
				t = &systemTerminal{file: file}
			}
			return nil
		})
	}
	return t
}

func (t *systemTerminal) Size() (rows, columns int, err error) {
	err = control(t.file, func(fd int) (err error) {
		columns, rows, err = term.GetSize(fd)
		return err
	})
	return rows, columns, err
}

func (t *systemTerminal) Flags() (flags uint32, err error) {
	err = control(t.file, func(fd int) (err error) {
		flags, err = getFlags(fd)
		return err
	})
	return flags, err
}

func (t *systemTerminal) SetFlags(flags uint32) error {
	return control(t.file, func(fd int) (err error) {
		if t.original == nil {
			if t.original, err = term.GetState(fd); err != nil {
				return err
			}
		}
		return setFlags(fd, flags)
	})
}

func (t *systemTerminal) Restore() error {
	if t.original == nil {
		return nil
	}
	return control(t.file, func(fd int) error { return term.Restore(fd, t.original) })
}

// bit ties a flag of a Mode to a bit of the system's.
type bit[W uint32 | uint64] struct {
	flag uint32
	word *W
	mask W
}

func tie[W uint32 | uint64](word *W, mask W, flag uint32) bit[W] { return bit[W]{flag, word, mask} }

// exchange stores flags in the system's bits, and returns the flags that those held.
func exchange[W uint32 | uint64](flags uint32, bits ...bit[W]) (old uint32) {
	for _, b := range bits {
		if *b.word&b.mask != 0 {
			old |= b.flag
		}
		if *b.word &^= b.mask; flags&b.flag != 0 {
			*b.word |= b.mask
		}
	}
	return old
}

func (t *systemTerminal) Is(stream any) bool { return stream == any(t.file) }
