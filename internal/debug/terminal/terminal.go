// Package terminal is the debugger's command line, with gdb's names for its commands.
package terminal

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/peterh/liner"
	"golang.org/x/term"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/sys/atomicfile"
	"github.com/emterp/emterp/internal/sys/textfile"
)

// Terminal reads commands, and prints what they show.
type Terminal struct {
	out    *column
	editor *liner.State // nil where the commands come from a script
	script *bufio.Scanner
	// historyFile keeps the commands between sessions, unless it is empty.
	historyFile string
	guest       *guestTerminal // nil in a script
	colour      bool

	d        *emterp.Debugger
	frame    int // the selected one
	displays []display
	lastID   int
	listing  emterp.Place // the next line that list shows
	examined examination
	repeat   string // what an empty line does
	pause    context.CancelFunc
	done     bool
}

// New reads commands from in. If that is the process's terminal, they can be edited, and are kept in historyFile.
func New(in io.Reader, out io.Writer, historyFile string) *Terminal {
	t := &Terminal{out: &column{to: out}, historyFile: historyFile}
	if in != os.Stdin || out != os.Stdout || !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
		t.script = textfile.NewScanner(in)
	} else {
		t.guest = newGuestTerminal(os.Stdin)
	}
	return t
}

// Stdout is where the guest should write, so that the debugger's own words begin on a new line.
func (t *Terminal) Stdout() io.Writer { return guestOutput{t.out} }

// column knows whether the guest has left a line unfinished.
type column struct {
	to      io.Writer
	midLine bool
}

type guestOutput struct{ *column }

func (o guestOutput) Write(p []byte) (int, error) {
	if len(p) > 0 {
		o.midLine = p[len(p)-1] != '\n'
	}
	return o.to.Write(p)
}

func (c *column) endLine() {
	if c.midLine {
		fmt.Fprintln(c.to)
	}
	c.midLine = false
}

// printf prints one or more whole lines. Names and source come from the guest's files, so they stay text.
func (t *Terminal) printf(format string, args ...any) { t.print("", fmt.Sprintf(format, args...)) }

const bold, plain = "\x1b[1m", "\x1b[m"

func (t *Terminal) print(style, text string) {
	t.out.endLine()
	text = strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' || r >= 0x7f && r < 0xa0 {
			return '\ufffd'
		}
		return r
	}, text)
	if t.colour && style != "" {
		text = style + text + plain
	}
	fmt.Fprintln(t.out.to, text)
}

// Run carries out commands until quit or the end of the input. A new guest first runs to main.
func (t *Terminal) Run(d *emterp.Debugger, isNew bool) (err error) {
	if t.d = d; t.script == nil {
		defer t.openEditor()()
	}
	if d.Damage() != nil {
		t.printf("Warning: %v.", d.Damage())
	} else if len(d.Files()) == 0 {
		t.printf("The program has no debug information, so it steps by instruction. Build it with -g to see its source.")
	}
	if d.MissesHeap() {
		t.printf("The program has no function names, so its heap is not checked.")
	}
	if isNew {
		t.report(t.move(emterp.ToMain, 1))
	} else {
		t.showStop(d.LastStop(), true)
	}
	for !t.done {
		line, err := t.readLine()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("reading commands: %w", err)
		}
		t.report(t.execute(line))
	}
	t.out.endLine()
	return nil
}

func (t *Terminal) report(err error) {
	if err != nil {
		t.printf("Error: %v.", err)
	}
}

func (t *Terminal) openEditor() (closeEditor func()) {
	t.editor, t.colour = liner.NewLiner(), os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	t.editor.SetCtrlCAborts(true)
	t.editor.SetTabCompletionStyle(liner.TabPrints)
	t.editor.SetWordCompleter(t.complete)
	// The history is a convenience: a session is as good without it.
	if saved, err := os.ReadFile(t.historyFile); err == nil {
		_, _ = t.editor.ReadHistory(bytes.NewReader(saved))
	}
	// Between commands, Ctrl-C must not end the process with the terminal in raw mode.
	ignored := make(chan os.Signal, 1)
	signal.Notify(ignored, os.Interrupt)
	return func() {
		signal.Stop(ignored)
		if t.historyFile != "" {
			_ = atomicfile.Write(t.historyFile, 0o600, func(w io.Writer) error {
				_, err := t.editor.WriteHistory(w)
				return err
			})
		}
		t.guest.keys.Close()
		_ = t.editor.Close()
	}
}

func (t *Terminal) readLine() (string, error) {
	if t.script != nil {
		if !t.script.Scan() {
			return "", cmp.Or(t.script.Err(), io.EOF)
		}
		return t.script.Text(), nil
	}
	t.out.endLine()
	line, err := t.editor.Prompt("(emterp) ")
	switch {
	case errors.Is(err, liner.ErrPromptAborted):
		return "", nil
	case err != nil:
		t.printf("")
	case strings.TrimSpace(line) == "":
		line = t.repeat
	default:
		t.editor.AppendHistory(line)
	}
	return line, err
}

// complete finishes the name of a command, a function, a variable or a file.
func (t *Terminal) complete(line string, position int) (head string, matches []string, tail string) {
	runes := []rune(line)
	head, tail = string(runes[:position]), string(runes[position:])
	start := strings.LastIndexAny(head, " \t*&([+=<>!,") + 1
	head, word := head[:start], head[start:]
	var names []string
	switch command := strings.TrimSpace(head); command {
	case "", "help":
		for _, c := range commands {
			names = append(names, c.name)
		}
	case "info", "i":
		names = infoTopics
	default:
		names = t.d.Names(t.frame)
		for _, path := range t.d.Files() {
			names = append(names, shortPath(path))
		}
	}
	matches = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.HasPrefix(name, word) })
	return head, matches, tail
}
