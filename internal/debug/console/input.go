package console

import (
	"errors"
	"io"
	"strings"

	"github.com/emterp/emterp/internal/host/stream"
)

// maxUnreadBytes is how far the user can type ahead. An end of file counts as a byte.
const maxUnreadBytes = 256 << 10

// input is what the guest has yet to read. As at a terminal, more can be typed after an end of file.
type input struct {
	lines []string // an empty one is an end of file
	bytes int
	wake  func() // of a guest that waits
}

func (in *input) hasRoomFor(text string) bool { return in.bytes+max(len(text), 1) <= maxUnreadBytes }

func (in *input) add(line string) {
	in.lines, in.bytes = append(in.lines, line), in.bytes+max(len(line), 1)
	if in.wake != nil {
		go in.wake() // the guest may be waiting for the console's lock
		in.wake = nil
	}
}

// addReply queues the terminal's answer to a question of the guest's.
func (in *input) addReply(text string) {
	if in.hasRoomFor(text) {
		in.add(text)
	}
}

func (in *input) discard() { *in = input{} }

// read gives at most one line.
func (in *input) read(p []byte) (int, error) {
	if len(in.lines) == 0 {
		return 0, stream.ErrWouldBlock
	}
	if in.lines[0] == "" {
		in.lines, in.bytes = in.lines[1:], in.bytes-1
		return 0, io.EOF
	}
	n := copy(p, in.lines[0])
	in.lines[0], in.bytes = in.lines[0][n:], in.bytes-n
	if in.lines[0] == "" {
		in.lines = in.lines[1:]
	}
	return n, nil
}

// Type gives the guest text, or an end of file if that is empty. The page has done any editing of lines.
func (c *Console) Type(text string) (err error) {
	c.change(func() {
		if !c.input.hasRoomFor(text) {
			err = errors.New("the program has not read the input that it was given so far")
			return
		}
		if text == "" {
			c.input.add("")
			return
		}
		if c.flags&stream.MapReturn != 0 {
			text = strings.ReplaceAll(text, "\r", "\n")
		}
		if c.flags&stream.Echo != 0 {
			c.print(echoed, []byte(printable(text)))
		}
		for line := range strings.Lines(text) {
			c.input.add(line)
		}
	})
	return err
}

// Ready reports whether there is something to read. If not, wake is called when there is.
func (c *Console) Ready(wake func()) bool {
	now := c.clock()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.latest, c.input.wake = max(c.latest, now), wake
	return len(c.input.lines) > 0
}

// Read never waits.
func (c *Console) Read(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.input.read(p)
}
