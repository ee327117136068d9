package stream

import "io"

// Console is standard input that is also the terminal of all three standard streams, without being one of the system's.
// Its Read never waits, but returns ErrWouldBlock. Its owner puts its mode back when a guest ends.
type Console interface {
	io.Reader
	// Ready reports whether Read has data or an end to report. If not, wake is called later.
	Ready(wake func()) bool
	Size() (rows, columns int, err error)
	Flags() (uint32, error)
	SetFlags(flags uint32) error
}

// consoleTerminal is a Console as a Terminal.
type consoleTerminal struct{ Console }

func (consoleTerminal) Restore() error { return nil }

func (t consoleTerminal) Is(stream any) bool { return stream == any(t.Console) }

// consoleSource is a Console as the source of an Input.
type consoleSource struct {
	console Console
	wake    func()
}

func (s consoleSource) Read(p []byte) (int, error) {
	if !s.ready() {
		return 0, ErrWouldBlock
	}
	return s.console.Read(p)
}

func (s consoleSource) ready() bool { return s.console.Ready(s.wake) }
func (consoleSource) taken() []byte { return nil }
func (consoleSource) close()        {}
