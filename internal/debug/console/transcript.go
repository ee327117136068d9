package console

import (
	"slices"
	"sort"
	"strings"
)

const (
	// maxTranscriptBytes bounds the output that is kept for going back.
	maxTranscriptBytes = 32 << 20
	// pieceBytes is the size of a piece without its text.
	pieceBytes = 40
	// segmentWork bounds the emulation that a step back needs. A byte is 1, and a new line, which scrolls, is lineWork.
	segmentWork, lineWork = 64 << 10, 64
)

// piece is text that was written at one time.
type piece struct {
	at   int64
	from Source
	text string
}

// segment is a stretch of output, with what the screen was like before it.
type segment struct {
	keyframe    string // draws that screen on a blank one
	scrolled    int    // the lines that had left it
	pieces      []piece
	work, bytes int
}

// transcript is the output of one run, in order of time. Only its last segment can be empty.
type transcript struct {
	segments []*segment
	bytes    int
}

func newTranscript(s *screen) transcript {
	return transcript{segments: []*segment{{scrolled: s.history.end()}}}
}

// add records a piece and writes it to the present screen.
func (t *transcript) add(p piece, present *screen) {
	present.write(p.from, p.text)
	last := t.segments[len(t.segments)-1]
	last.pieces = append(last.pieces, p)
	last.work += len(p.text) + lineWork*strings.Count(p.text, "\n")
	t.grow(last, pieceBytes+len(p.text))
	// A keyframe cannot hold half of an escape sequence. One that never ends must not make a segment without end.
	if last.work >= segmentWork && present.isBetweenSequences() || last.work >= 4*segmentWork {
		next := &segment{keyframe: present.keyframe(), scrolled: present.history.end()}
		t.segments = append(t.segments, next)
		t.grow(next, len(next.keyframe))
	}
	for t.bytes > maxTranscriptBytes && len(t.segments) > 1 {
		t.bytes -= t.segments[0].bytes
		t.segments = slices.Delete(t.segments, 0, 1)
	}
}

func (t *transcript) grow(s *segment, bytes int) { s.bytes, t.bytes = s.bytes+bytes, t.bytes+bytes }

// replay returns the screen of a moment, or nil if nothing has been written since.
func (t *transcript) replay(now int64, present *screen) *screen {
	index := slices.IndexFunc(t.segments, func(s *segment) bool { return len(s.pieces) > 0 && s.pieces[len(s.pieces)-1].at > now })
	if index < 0 {
		return nil
	}
	from := t.segments[index]
	s := newScreen(present.emulator.Height(), present.emulator.Width(), present.history.before(from.scrolled))
	s.write(Stdout, from.keyframe)
	for _, p := range from.pieces[:sort.Search(len(from.pieces), func(i int) bool { return from.pieces[i].at > now })] {
		s.write(p.from, p.text)
	}
	return s
}
