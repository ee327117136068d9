package web

import (
	"bytes"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/emterp/emterp/emterp"
)

// The types with JSON names are those of page/protocol.d.ts.

type state struct {
	Program     string       `json:"program"`
	Phase       string       `json:"phase"`
	Status      string       `json:"status"`
	Stop        int          `json:"stop"`
	Stack       []stackFrame `json:"stack"`
	Breakpoints []breakpoint `json:"breakpoints"`
	Threads     []thread     `json:"threads,omitempty"` // if there are several
}

type thread struct {
	place
	ID       int    `json:"id"`
	Status   string `json:"status"`
	Function string `json:"function"`
	Selected bool   `json:"selected"`
}

type place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

type stackFrame struct {
	place
	Function string `json:"function"`
	Offset   uint32 `json:"offset"`
	Own      bool   `json:"own"`
	Mode     string `json:"mode"`
}

type breakpoint struct {
	place
	ID       int    `json:"id"`
	Function string `json:"function"`
	Offset   uint32 `json:"offset,omitzero"`
}

type screen struct {
	Title         string `json:"title"`
	Width         int    `json:"width"`
	Height        int    `json:"height"`
	Top           int    `json:"top"`
	HidesCursor   bool   `json:"hidesCursor"`
	CapturesMouse bool   `json:"capturesMouse"`
	Cursor        string `json:"cursor"`
}

type output struct {
	Stream string `json:"stream"`
	Text   string `json:"text"`
}

type update struct {
	State  *state   `json:"state,omitempty"`
	Output []output `json:"output,omitempty"`
	Screen *screen  `json:"screen,omitempty"`
}

// stream says where a piece of the console's text is from.
type stream byte

const (
	stdout stream = iota
	stderr
	stdin
	note
)

var streamNames = [...]string{"stdout", "stderr", "stdin", "note"}

// consoleBytes is how much of the console's text a page gets.
const consoleBytes = 256 << 10

// viewState holds the latest of what pages show. Its size is bounded, and it is locked only for copying.
type viewState struct {
	mu      sync.Mutex
	changed chan struct{} // closed at the next change, if anyone waits

	state  *state // replaced, never changed
	frame  emterp.ScreenFrame
	frames int

	text    []byte
	streams []stream // for each byte of text
	dropped int64    // the bytes before text
}

func (vs *viewState) change(apply func()) {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	if apply(); vs.changed != nil {
		close(vs.changed)
		vs.changed = nil
	}
}

func (vs *viewState) setState(s state) { vs.change(func() { vs.state = &s }) }

func (vs *viewState) amendState(amend func(*state)) {
	vs.change(func() {
		vs.state = new(*vs.state)
		amend(vs.state)
	})
}

func (vs *viewState) setFrame(frame emterp.ScreenFrame) {
	vs.change(func() {
		frame.Pixels = append(vs.frame.Pixels[:0], frame.Pixels...)
		vs.frame = frame
		vs.frames++
	})
}

// blankFrame keeps the screen's size, so that the page's layout stays.
func (vs *viewState) blankFrame() {
	vs.change(func() {
		if clear(vs.frame.Pixels); vs.frames > 0 {
			vs.frames++
		}
	})
}

func (vs *viewState) print(from stream, text []byte) {
	text = text[max(len(text)-consoleBytes, 0):]
	vs.change(func() {
		if len(vs.text) > 2*consoleBytes {
			old := len(vs.text) - consoleBytes
			vs.text, vs.streams, vs.dropped = slices.Delete(vs.text, 0, old), slices.Delete(vs.streams, 0, old), vs.dropped+int64(old)
		}
		vs.text = append(vs.text, text...)
		for range text {
			vs.streams = append(vs.streams, from)
		}
	})
}

// writer is one of the guest's output streams.
type writer struct {
	view   *viewState
	stream stream
}

func (w writer) Write(p []byte) (int, error) {
	w.view.print(w.stream, p)
	return len(p), nil
}

// viewer is what one page has been sent.
type viewer struct {
	state   *state
	frame   emterp.ScreenFrame
	frames  int
	printed int64
}

// catchUp returns what the viewer lacks, with the rows of the screen that have changed, and a channel
// that is closed when there is more. The rows are valid until the next call.
func (vs *viewState) catchUp(v *viewer) (u update, rows emterp.ScreenFrame, more <-chan struct{}) {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	if v.state != vs.state {
		u.State, v.state = vs.state, vs.state
	}
	if u.Output = vs.outputSince(&v.printed); v.frames != vs.frames {
		v.frames = vs.frames
		u.Screen, rows = v.takeFrame(vs.frame)
	}
	if vs.changed == nil {
		vs.changed = make(chan struct{})
	}
	return u, rows, vs.changed
}

func (vs *viewState) outputSince(printed *int64) (pieces []output) {
	start, end := int(max(*printed-vs.dropped, int64(len(vs.text)-consoleBytes), 0)), len(vs.text)
	// The rest of a character may be in the guest's next write.
	for i := max(start, end-utf8.UTFMax+1); i < end; i++ {
		if !utf8.FullRune(vs.text[i:]) {
			end = i
		}
	}
	*printed = vs.dropped + int64(end)
	for i := start; start < end; i++ {
		if i == end || vs.streams[i] != vs.streams[start] {
			pieces, start = append(pieces, output{streamNames[vs.streams[start]], string(vs.text[start:i])}), i
		}
	}
	return pieces
}

func (v *viewer) takeFrame(f emterp.ScreenFrame) (*screen, emterp.ScreenFrame) {
	top, bottom, pitch := 0, f.Height, 4*f.Width
	if v.frame.Width == f.Width && v.frame.Height == f.Height {
		same := func(y int) bool { return bytes.Equal(f.Pixels[y*pitch:][:pitch], v.frame.Pixels[y*pitch:][:pitch]) }
		for top < bottom && same(top) {
			top++
		}
		for top < bottom && same(bottom-1) {
			bottom--
		}
	} else {
		v.frame = emterp.ScreenFrame{Width: f.Width, Height: f.Height, Pixels: make([]byte, len(f.Pixels))}
	}
	rows := emterp.ScreenFrame{Width: f.Width, Height: bottom - top, Pixels: v.frame.Pixels[top*pitch : bottom*pitch]}
	copy(rows.Pixels, f.Pixels[top*pitch:])
	return &screen{f.Title, f.Width, f.Height, top, f.HidesCursor, f.CapturesMouse, f.Cursor}, rows
}
