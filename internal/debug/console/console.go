// Package console is the terminal of a guest that is debugged in the browser page. It emulates the screen,
// and keeps what was written with its time, so that it can show the screen of any moment of the run.
package console

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/emterp/emterp/internal/host/stream"
)

// Source says where a piece of text is from. The page has a style of each name.
type Source string

// The sources of text.
const (
	Stdout Source = ""
	Stderr Source = "stderr"
	echoed Source = "stdin"
	note   Source = "note"
)

// maxPieceBytes is how much is emulated while the console is locked.
const maxPieceBytes = 4 << 10

// Console is a stream.Console. Any goroutine may use it.
type Console struct {
	rows, columns int
	clock         func() int64
	changed       func()

	mu         sync.Mutex
	flags      uint32
	input      input
	latest     int64 // the newest time that the guest is known to have reached
	transcript transcript
	present    *screen
	past       *screen // shown in place of present, unless it is nil
}

// New returns a blank console. It calls clock, for the guest's time, only from the guest's reads and writes.
// It calls changed, without holding a lock, when there may be something new to show.
func New(rows, columns int, clock func() int64, changed func()) *Console {
	c := &Console{rows: rows, columns: columns, clock: clock, changed: changed, flags: stream.Cooked}
	c.begin(history{})
	return c
}

// begin starts a run, below the lines of earlier ones.
func (c *Console) begin(above history) {
	c.present, c.past, c.latest = newScreen(c.rows, c.columns, above), nil, 0
	c.present.reply = c.input.addReply
	c.transcript = newTranscript(c.present)
}

func (c *Console) change(apply func()) {
	c.mu.Lock()
	defer c.changed()
	defer c.mu.Unlock()
	apply()
}

// print records text and puts it on the present screen.
func (c *Console) print(from Source, text []byte) {
	if c.flags&stream.PostOutput != 0 {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	c.transcript.add(piece{c.latest, from, string(text)}, c.present)
}

// Writer is one of the guest's output streams.
type Writer struct {
	Console *Console
	Source  Source
}

func (w Writer) Write(p []byte) (int, error) {
	c, now := w.Console, w.Console.clock()
	for text := range slices.Chunk(p, maxPieceBytes) {
		c.change(func() {
			c.latest, c.past = max(c.latest, now), nil
			c.print(w.Source, text)
		})
	}
	return len(p), nil
}

// Note shows the debugger's own words on a new line. One made in the past lasts until another moment is shown.
func (c *Console) Note(text string) {
	text = strings.ReplaceAll(printable(text), "\n", "\r\n") + "\r\n"
	c.change(func() {
		if c.shown().emulator.CursorPosition().X > 0 {
			text = "\r\n" + text
		}
		if c.past != nil {
			c.past.write(note, text)
		} else {
			c.transcript.add(piece{c.latest, note, text}, c.present)
		}
	})
}

// printable spells out control characters as a terminal's echo does, such as ^[ for an escape.
func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r < ' ' && r != '\n' && r != '\t' || r == 0x7f {
			b.WriteByte('^')
			r ^= 0x40
		}
		b.WriteRune(r)
	}
	return b.String()
}

func (c *Console) shown() *screen {
	if c.past != nil {
		return c.past
	}
	return c.present
}

// ShowMoment shows the screen as it was at a time of the guest's.
func (c *Console) ShowMoment(now int64) {
	c.change(func() {
		c.latest = max(c.latest, now)
		c.past = c.transcript.replay(now, c.present)
	})
}

// ShowPresent shows the screen with all that has been written.
func (c *Console) ShowPresent() { c.change(func() { c.past = nil }) }

// Replace calls load, which replaces the guest. The new one gets no unread input, no mode and no screen
// from the old one, whose text stays above. If load fails, the console is as it was.
func (c *Console) Replace(load func() error) error {
	var old uint32
	c.change(func() { old, c.flags = c.flags, stream.Cooked }) // a snapshot sets its own mode
	err := load()
	c.change(func() {
		if err != nil {
			c.flags = old
			return
		}
		c.input.discard()
		c.begin(c.present.finish())
	})
	return err
}

// Size returns the size of the screen, which never changes.
func (c *Console) Size() (rows, columns int, err error) { return c.rows, c.columns, nil }

// Flags returns those of the guest's mode.
func (c *Console) Flags() (uint32, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.flags, nil
}

// SetFlags changes the mode.
func (c *Console) SetFlags(flags uint32) error {
	c.change(func() { c.flags = flags })
	return nil
}
