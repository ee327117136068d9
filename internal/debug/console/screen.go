package console

import (
	"fmt"
	"io"
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"
	"github.com/charmbracelet/x/vt"
)

const (
	// maxHistoryLines is how many lines are kept above the screen.
	maxHistoryLines = 5000
	// maxRepeats bounds the count of a sequence that the emulator carries out in a loop.
	maxRepeats = 1000
)

// history is the lines that have scrolled off a screen. They are numbered from the console's start, and never change.
type history struct {
	first int
	lines []Line
}

func (h *history) end() int { return h.first + len(h.lines) }

func (h *history) add(line Line) {
	if h.lines = append(h.lines, line); len(h.lines) > maxHistoryLines {
		h.first, h.lines = h.first+1, h.lines[1:]
	}
}

// before returns the history as it was when it ended at a line, as far as that is still known.
func (h *history) before(end int) history {
	return history{min(h.first, end), slices.Clip(h.lines[:max(end-h.first, 0)])}
}

// screen is an emulator, with the parts of its state that it does not tell.
type screen struct {
	emulator *vt.Emulator
	history  history
	// reply, if not nil, takes answers to the guest's questions.
	reply func(string)

	source                  Source
	parserState             parser.State
	pen                     uv.Style
	topMargin, bottomMargin int    // zero is the screen's edge
	covered                 string // draws what the alternate screen hides
	applicationKeys         bool
	bracketedPaste          bool
}

func newScreen(rows, columns int, above history) *screen {
	s := &screen{history: above}
	s.reset(rows, columns)
	return s
}

// reset puts in a blank emulator. A handler that returns false passes the sequence on to the emulator's own.
func (s *screen) reset(rows, columns int) {
	e := vt.NewEmulator(columns, rows)
	*s = screen{emulator: e, history: s.history, reply: s.reply}
	// The emulator would wait for its replies to be read. The one that programs need is made by reportCursor.
	_ = e.InputPipe().(io.Closer).Close()
	e.RegisterCsiHandler('n', s.reportCursor)
	e.RegisterCsiHandler('J', s.erase)
	e.RegisterCsiHandler('r', s.setMargins)
	e.RegisterCsiHandler('m', func(params ansi.Params) bool {
		uv.ReadStyle(params, &s.pen)
		return false
	})
	e.RegisterCsiHandler(ansi.Command('?', 0, 'h'), func(params ansi.Params) bool {
		if mode, _, _ := params.Param(0, 0); !e.IsAltScreen() && slices.Contains(alternateScreenModes, ansi.DECMode(mode)) {
			s.covered = s.drawing()
		}
		return false
	})
	e.RegisterEscHandler('c', func() bool {
		s.takeScrolledLines()
		s.pen, s.topMargin, s.bottomMargin = uv.Style{}, 0, 0
		return false
	})
	for _, command := range "bIZ" { // repeat a character, and tab forwards or backwards
		e.RegisterCsiHandler(int(command), func(params ansi.Params) bool {
			count, _, _ := params.Param(0, 1)
			return count > maxRepeats
		})
	}
	e.SetCallbacks(vt.Callbacks{
		EnableMode:  func(mode ansi.Mode) { s.setMode(mode, true) },
		DisableMode: func(mode ansi.Mode) { s.setMode(mode, false) },
	})
}

var alternateScreenModes = []ansi.DECMode{ansi.ModeAltScreen, ansi.ModeAltScreenSaveCursor}

func (s *screen) setMode(mode ansi.Mode, on bool) {
	switch mode {
	case ansi.ModeCursorKeys:
		s.applicationKeys = on
	case ansi.ModeBracketedPaste:
		s.bracketedPaste = on
	}
}

func (s *screen) reportCursor(params ansi.Params) bool {
	if question, _, _ := params.Param(0, 0); question == 6 && s.reply != nil {
		at := s.emulator.CursorPosition()
		s.reply(ansi.CursorPositionReport(at.Y+1, at.X+1))
	}
	return true
}

// erase clears the whole screen without adding it to the history, which a game would do for every frame.
func (s *screen) erase(params ansi.Params) bool {
	if part, _, _ := params.Param(0, 0); part != 2 {
		return false
	}
	blank := uv.EmptyCell
	blank.Style.Bg = s.pen.Bg
	for y := range s.emulator.Height() {
		for x := range s.emulator.Width() {
			s.emulator.SetCell(x, y, &blank)
		}
	}
	return true
}

// setMargins keeps the bottom margin on the screen, which the emulator does not check.
func (s *screen) setMargins(params ansi.Params) bool {
	rows := s.emulator.Height()
	top, _, _ := params.Param(0, 1)
	bottom, _, _ := params.Param(1, rows)
	if bottom > rows {
		bottom, params[1] = rows, ansi.Param(rows)
	}
	s.takeScrolledLines()
	s.topMargin, s.bottomMargin = top, bottom
	return false
}

func (s *screen) write(from Source, text string) {
	// The emulator indexes past its cells after some senseless sequences. That costs the screen, and not the session.
	defer func() {
		if recover() != nil {
			s.reset(s.emulator.Height(), s.emulator.Width())
		}
	}()
	// The emulator keeps a link with each cell. The page shows no links, so that place holds the source.
	if from != s.source {
		s.source, text = from, ansi.SetHyperlink(string(from))+text
	}
	for i := range len(text) {
		s.parserState, _ = parser.Table.Transition(s.parserState, min(text[i], '~'))
	}
	_, _ = s.emulator.WriteString(text) // it fails only once it is closed
	s.takeScrolledLines()
}

// takeScrolledLines moves them to the history, unless they have left only a region lower down the screen.
func (s *screen) takeScrolledLines() {
	if s.topMargin <= 1 {
		for _, cells := range s.emulator.Scrollback().Lines() {
			s.history.add(lineOf(cells, noCursor))
		}
	}
	s.emulator.ClearScrollback()
}

func (s *screen) isBetweenSequences() bool { return s.parserState == parser.GroundState }

// drawing returns output that draws the cells and places the cursor.
func (s *screen) drawing() string {
	var b strings.Builder
	for y := range s.emulator.Height() {
		fmt.Fprint(&b, ansi.CursorPosition(1, y+1), s.row(y).Render())
	}
	return b.String() + s.placeCursor()
}

func (s *screen) placeCursor() string {
	at := s.emulator.CursorPosition()
	return ansi.CursorPosition(at.X+1, at.Y+1)
}

// keyframe returns output that makes a blank screen like this one.
func (s *screen) keyframe() string {
	text := s.drawing() + ansi.SetTopBottomMargins(s.topMargin, s.bottomMargin) + s.placeCursor() + s.pen.String()
	if s.emulator.IsAltScreen() {
		text = s.covered + ansi.SetModeAltScreenSaveCursor + text
	}
	if s.emulator.CursorHidden() {
		text += ansi.HideCursor
	}
	return text
}

func (s *screen) row(y int) uv.Line {
	cells := make(uv.Line, s.emulator.Width())
	for x := range cells {
		cells[x] = *s.emulator.CellAt(x, y)
	}
	return cells
}

// lines returns the rows, without blank ones at the bottom unless this is the alternate screen.
func (s *screen) lines(withCursor bool) []Line {
	at := s.emulator.CursorPosition()
	lines, used := make([]Line, s.emulator.Height()), 0
	for y := range lines {
		cursor := noCursor
		if withCursor && y == at.Y && !s.emulator.CursorHidden() {
			cursor = at.X
		}
		if lines[y] = lineOf(s.row(y), cursor); len(lines[y]) > 0 || s.emulator.IsAltScreen() {
			used = y + 1
		}
	}
	return lines[:used]
}

// finish returns the history with the screen's rows added.
func (s *screen) finish() history {
	if s.emulator.IsAltScreen() {
		s.write(Stdout, ansi.ResetModeAltScreenSaveCursor)
	}
	for _, line := range s.lines(false) {
		s.history.add(line)
	}
	return s.history
}
