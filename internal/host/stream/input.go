// Package stream reads a guest's standard input without blocking, and controls its terminal.
package stream

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
)

// ErrWouldBlock means that no input has arrived. The Input's wake is called when that changes.
var ErrWouldBlock = errors.New("no input yet")

// source is a reader that never blocks.
type source interface {
	io.Reader
	// ready reports whether Read has data or an end to report. If not, wake is called later.
	ready() bool
	// taken returns the bytes that have left the underlying reader but have not been read.
	taken() []byte
	close()
}

// Input takes from a reader only what is asked for, so that the rest stays for whoever reads next.
type Input struct {
	source source
	unread []byte
	mark   *PipeMark // if the source is a pipe or a socket
}

// NewInput reads from r, which is empty if nil. Any goroutine may call wake.
func NewInput(r io.Reader, wake func()) Input {
	var mark *PipeMark
	switch r := r.(type) {
	case nil:
		return Input{source: immediate{}}
	case Console:
		return Input{source: consoleSource{r, wake}}
	case *bytes.Reader, *bytes.Buffer, *strings.Reader:
		return Input{source: immediate{r}}
	case *os.File:
		info, err := r.Stat()
		if err != nil || info.Mode().IsRegular() {
			return Input{source: immediate{r}}
		}
		if isPipe(info) {
			mark = &PipeMark{Pipe: pipeNumber(info)}
		}
	}
	if polled := newPolled(r, wake); polled != nil {
		return Input{source: polled, mark: mark}
	}
	return Input{source: newPump(r, wake), mark: mark}
}

// Read returns some bytes or an error, never both. The error is ErrWouldBlock if it is too early.
func (in *Input) Read(p []byte) (int, error) {
	if len(in.unread) > 0 || len(p) == 0 {
		n := copy(p, in.unread)
		in.unread = in.unread[n:]
		return n, nil
	}
	n, err := in.source.Read(p)
	if in.mark != nil {
		_, _ = in.mark.Write(p[:n])
		in.mark.AtEnd = errors.Is(err, io.EOF)
	}
	if n > 0 {
		return n, nil
	}
	return 0, err
}

// Ready reports whether Read would not return ErrWouldBlock. If it would, wake is called later.
func (in *Input) Ready() bool { return len(in.unread) > 0 || in.source.ready() }

// NeverWaits reports whether all the input is there already, as in a regular file.
func (in *Input) NeverWaits() bool {
	_, ok := in.source.(immediate)
	return ok
}

// Unread puts bytes back in front of the input.
func (in *Input) Unread(p []byte) { in.unread = slices.Concat(p, in.unread) }

// Taken returns the bytes that have left the reader but have not been read.
func (in *Input) Taken() []byte { return slices.Concat(in.unread, in.source.taken()) }

// Close stops watching the reader, which stays open.
func (in *Input) Close() {
	in.source.close()
	*in = Input{source: immediate{}} // a second Close must not touch a pump that has been taken over
}

// immediate is a reader that is known not to wait.
type immediate struct{ reader io.Reader }

func (s immediate) Read(p []byte) (int, error) {
	if s.reader == nil {
		return 0, io.EOF
	}
	return s.reader.Read(p)
}

func (immediate) ready() bool   { return true }
func (immediate) taken() []byte { return nil }
func (immediate) close()        {}
