package web

import (
	"bytes"
	"sync"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/debug/console"
)

// The types with JSON names are those of page/protocol.d.ts.

type state struct {
	Program     string       `json:"program"`
	Phase       string       `json:"phase"`
	Status      string       `json:"status"`
	Detail      string       `json:"detail"`
	Build       int          `json:"build"`
	Checks      bool         `json:"checks"`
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
	Index    int    `json:"index"`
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
	Watched  string `json:"watched,omitzero"`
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

type update struct {
	State  *state          `json:"state,omitempty"`
	Output *console.Update `json:"output,omitempty"`
	Screen *screen         `json:"screen,omitempty"`
}

// viewState holds the latest of what pages show. Its size is bounded, and it is locked only for copying.
type viewState struct {
	mu      sync.Mutex
	changed chan struct{} // closed at the next change, if anyone waits

	state  *state // replaced, never changed
	frame  emterp.ScreenFrame
	frames int

	console *console.Console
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

// viewer is what one page has been sent.
type viewer struct {
	state   *state
	frame   emterp.ScreenFrame
	frames  int
	console console.Viewer
}

// catchUp returns what the viewer lacks, with the rows of the screen that have changed, and a channel
// that is closed when there is more. The rows are valid until the next call.
func (vs *viewState) catchUp(v *viewer) (u update, rows emterp.ScreenFrame, more <-chan struct{}) {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	if v.state != vs.state {
		u.State, v.state = vs.state, vs.state
	}
	if u.Output = vs.console.CatchUp(&v.console); v.frames != vs.frames {
		v.frames = vs.frames
		u.Screen, rows = v.takeFrame(vs.frame)
	}
	if vs.changed == nil {
		vs.changed = make(chan struct{})
	}
	return u, rows, vs.changed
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
