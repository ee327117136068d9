package web

import (
	"errors"
	"io"
	"strings"
	"sync"
)

// maxUnreadLines is how far the user can type ahead.
const maxUnreadLines = 256

// input is the guest's standard input. As at a terminal, more can be typed after an end of file.
type input struct {
	lines  chan string // an empty one is an end of file
	closed chan struct{}
	line   strings.Reader
	adding sync.Mutex
}

func newInput() *input {
	return &input{lines: make(chan string, maxUnreadLines), closed: make(chan struct{})}
}

// IsConsole makes this a stream.Console.
func (*input) IsConsole() {}

func (in *input) Read(p []byte) (int, error) {
	if in.line.Len() == 0 {
		select {
		case line := <-in.lines:
			in.line.Reset(line)
		case <-in.closed:
			return 0, io.EOF
		}
	}
	return in.line.Read(p)
}

// add queues text, or else an end of file. If there is room it first calls echo, before the guest can answer.
func (in *input) add(line string, echo func()) error {
	in.adding.Lock()
	defer in.adding.Unlock()
	if len(in.lines) == cap(in.lines) {
		return errors.New("the program has not read the input that it was given so far")
	}
	echo()
	in.lines <- line
	return nil
}
