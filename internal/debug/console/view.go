package console

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/emterp/emterp/internal/host/stream"
)

// The types with JSON names are those of internal/debug/web/page/protocol.d.ts.

// Line is one row of text, without blanks at its end.
type Line []Run

// Run is text of one style.
type Run struct {
	Text string `json:"text"`
	Style
}

// Style is made only of this package's own words and of numbers, never of the guest's text.
type Style struct {
	// Class holds the page's names for the source and the attributes.
	Class string `json:"class,omitempty"`
	// The colours are as CSS writes them.
	Foreground string `json:"foreground,omitempty"`
	Background string `json:"background,omitempty"`
}

// Mode says how the page lays out the console, and what it does with keys.
type Mode struct {
	Rows            int  `json:"rows"`
	Columns         int  `json:"columns"`
	Raw             bool `json:"raw"`
	Echo            bool `json:"echo"`
	Signals         bool `json:"signals"`
	Alternate       bool `json:"alternate"`
	ApplicationKeys bool `json:"applicationKeys"`
	BracketedPaste  bool `json:"bracketedPaste"`
}

// Update makes a page show the lines from First up to End. It has those that the page lacks, by number.
type Update struct {
	Mode  Mode         `json:"mode"`
	First int          `json:"first"`
	End   int          `json:"end"`
	Lines map[int]Line `json:"lines"`
}

// Viewer is what one page has been sent. The zero value has been sent nothing.
type Viewer struct {
	mode  Mode
	first int
	lines []Line
}

// CatchUp returns what a viewer lacks, or nil.
func (c *Console) CatchUp(v *Viewer) *Update {
	now, old := c.view(), *v
	*v = now
	u := &Update{now.mode, now.first, now.first + len(now.lines), map[int]Line{}}
	for i, line := range now.lines {
		if had := now.first + i - old.first; had < 0 || had >= len(old.lines) || !slices.Equal(old.lines[had], line) {
			u.Lines[now.first+i] = line
		}
	}
	if len(u.Lines) == 0 && now.mode == old.mode && now.first == old.first && len(now.lines) == len(old.lines) {
		return nil
	}
	return u
}

func (c *Console) view() Viewer {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.shown()
	// Keys go to the guest of the present, whichever moment is shown.
	mode := Mode{
		Rows: c.rows, Columns: c.columns, Alternate: s.emulator.IsAltScreen(),
		Raw: c.flags&stream.Canonical == 0, Echo: c.flags&stream.Echo != 0, Signals: c.flags&stream.Signals != 0,
		ApplicationKeys: c.present.applicationKeys, BracketedPaste: c.present.bracketedPaste,
	}
	if mode.Alternate {
		return Viewer{mode, s.history.end(), s.lines(true)}
	}
	return Viewer{mode, s.history.first, slices.Concat(s.history.lines, s.lines(mode.Raw))}
}

// String returns the text of the line.
func (l Line) String() string {
	var b strings.Builder
	for _, run := range l {
		b.WriteString(run.Text)
	}
	return b.String()
}

const noCursor = -1

// lineOf joins cells into runs, and marks the one in the cursor's column.
func lineOf(cells uv.Line, cursor int) Line {
	end := len(cells)
	for end > cursor+1 && cells[end-1].Content == " " && cells[end-1].Style.IsZero() {
		end--
	}
	line := Line{}
	for x := 0; x < end; {
		style, first := styleOf(&cells[x], x == cursor), x
		var text strings.Builder
		for ; x < end && (x == first || x != cursor && first != cursor && looksSame(&cells[first], &cells[x])); x++ {
			text.WriteString(cells[x].Content) // the second half of a wide character is empty
		}
		line = append(line, Run{text.String(), style})
	}
	return line
}

func looksSame(a, b *uv.Cell) bool {
	return b.Content == "" || a.Link.URL == b.Link.URL && a.Style.Equal(&b.Style)
}

var attributeNames = []struct {
	bit  uint8
	name string
}{{uv.AttrBold, "bold"}, {uv.AttrFaint, "faint"}, {uv.AttrItalic, "italic"}, {uv.AttrReverse, "reverse"}, {uv.AttrConceal, "conceal"}, {uv.AttrStrikethrough, "strike"}}

func styleOf(cell *uv.Cell, isCursor bool) Style {
	var names []string
	if from := Source(cell.Link.URL); from == Stderr || from == echoed || from == note {
		names = append(names, string(from))
	}
	for _, attribute := range attributeNames {
		if cell.Style.Attrs&attribute.bit != 0 {
			names = append(names, attribute.name)
		}
	}
	if cell.Style.Underline != uv.UnderlineNone {
		names = append(names, "underline")
	}
	if isCursor {
		names = append(names, "cursor")
	}
	return Style{strings.Join(names, " "), cssColour(cell.Style.Fg), cssColour(cell.Style.Bg)}
}

// cssColour leaves the first 16 colours to the page's theme.
func cssColour(c color.Color) string {
	if indexed, ok := c.(ansi.IndexedColor); ok && indexed < 16 {
		c = ansi.BasicColor(indexed)
	}
	switch c := c.(type) {
	case nil:
		return ""
	case ansi.BasicColor:
		return fmt.Sprintf("var(--colour-%d)", c)
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
