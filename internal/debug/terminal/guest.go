package terminal

import (
	"bytes"
	"errors"
	"io"
	"os"
	"sync/atomic"

	"github.com/emterp/emterp/internal/host/stream"
)

// guestTerminal is the user's terminal as the guest sees it, and a stream.Console. The debugger's prompt
// needs a mode of its own, so the guest's is in force only between lend and takeBack.
type guestTerminal struct {
	real  stream.Terminal
	flags uint32
	lent  bool
	// typed has the lines that the guest was given at a prompt. In any mode but the usual it reads keys.
	typed bytes.Buffer
	keys  stream.Input
	wake  atomic.Pointer[func()]
}

func newGuestTerminal(file *os.File) *guestTerminal {
	g := &guestTerminal{real: stream.TerminalOf(file), flags: stream.Cooked}
	g.keys = stream.NewInput(file, func() { (*g.wake.Load())() })
	return g
}

// readsLines reports whether the guest reads whole lines with echo, which the debugger's editor can give it.
func (g *guestTerminal) readsLines() bool {
	return g.flags&stream.Canonical != 0 && g.flags&stream.Echo != 0
}

func (g *guestTerminal) Ready(wake func()) bool {
	g.wake.Store(&wake)
	return g.typed.Len() > 0 || g.readsLines() || g.keys.Ready()
}

func (g *guestTerminal) Read(p []byte) (int, error) {
	if g.typed.Len() > 0 || g.readsLines() {
		return g.typed.Read(p)
	}
	return g.keys.Read(p)
}

func (g *guestTerminal) Size() (rows, columns int, err error) {
	if output := stream.TerminalOf(os.Stdout); output != nil { // on Windows only output has a size
		return output.Size()
	}
	return g.real.Size()
}

func (g *guestTerminal) Flags() (uint32, error) { return g.flags, nil }

func (g *guestTerminal) SetFlags(flags uint32) error {
	if g.flags = flags; !g.lent {
		return nil
	}
	return g.lend()
}

// lend leaves signals on, so that Ctrl-C can always pause.
func (g *guestTerminal) lend() error {
	if g.lent = true; g.readsLines() {
		return g.real.Restore()
	}
	return g.real.SetFlags(g.flags | stream.Signals)
}

func (g *guestTerminal) takeBack() error {
	g.lent = false
	return g.real.Restore()
}

// Stdin is the guest's standard input. At a terminal it makes all of the guest's streams terminals. In a script it is empty.
func (t *Terminal) Stdin() io.Reader {
	if t.guest == nil {
		return new(bytes.Buffer)
	}
	return t.guest
}

// BeforeRead prompts for a line of the guest's input, if it reads lines and has used up the last.
func (t *Terminal) BeforeRead() {
	if t.editor == nil || !t.guest.readsLines() || t.guest.typed.Len() > 0 {
		return
	}
	t.out.endLine()
	switch line, err := t.editor.Prompt("input> "); {
	case err == nil:
		t.guest.typed.WriteString(line + "\n")
	case errors.Is(err, io.EOF):
		t.printf("")
	default:
		t.pause()
	}
}

const showCursor = "\x1b[?25h"

// lendTerminal puts the terminal in the guest's mode until the result is called.
func (t *Terminal) lendTerminal() (takeBack func()) {
	if t.guest == nil {
		return func() {}
	}
	t.report(t.guest.lend())
	return func() {
		t.report(t.guest.takeBack())
		if t.colour && t.guest.flags&stream.Canonical == 0 { // the guest may be half way through drawing
			_, _ = io.WriteString(t.out.to, plain+showCursor)
		}
	}
}

// resetTerminal gives a new guest no input and no mode of the old one's.
func (t *Terminal) resetTerminal() {
	if t.guest != nil {
		t.guest.typed.Reset()
		t.guest.flags = stream.Cooked
	}
}
