package console

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host/stream"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// guest writes to a console. Each write takes one unit of time.
type guest struct {
	*Console
	now int64
}

func newGuest() *guest {
	g := &guest{}
	g.Console = New(24, 80, func() int64 { return g.now }, func() {})
	return g
}

func (g *guest) printf(format string, args ...any) {
	g.now++
	_, _ = fmt.Fprintf(Writer{g.Console, Stdout}, format, args...)
}

func (g *guest) text() string {
	var lines []string
	for _, line := range g.view().lines {
		lines = append(lines, line.String())
	}
	return strings.Join(lines, "\n")
}

func (g *guest) read(t *testing.T) string {
	p := make([]byte, 100)
	n, err := g.Read(p)
	require.NoError(t, err)
	return string(p[:n])
}

func TestOutput(t *testing.T) {
	for written, shown := range map[string]string{
		"0%\r50%\r100%\n":                     "100%",
		"a\x1b[3;2Hb":                         "a\n\n b",
		"old\n\x1b[2J\x1b[Hnew":               "new",
		"under\x1b[?1049hover\x1b[?1049l":     "under",
		"\x1b(0lqk\x1b(B":                     "┌─┐",
		"\x1b]0;title\a\x1b]52;c;YQ==\a世界\a!": "世界!",
		"\x1b[c\x1b]11;?\a\x1b[?1$pasked":     "asked",
		"a\x1b[2000000000b":                   "a",
		"kept\x1b[2;999r\x1b[2H\x1b[M":        "kept",
	} {
		g := newGuest()
		for i := range len(written) {
			g.printf("%s", written[i:i+1])
		}
		assert.Equal(t, shown, g.text(), "%q", written)
	}
}

func TestStyles(t *testing.T) {
	g := newGuest()
	g.printf("\x1b[1;31ma\x1b[0;48;2;1;2;3mb\x1b[m\x1b]8;;https://site.test\ac\x1b]8;;\a")
	_, _ = io.WriteString(Writer{g.Console, Stderr}, "d")
	assert.Equal(t, []Line{{
		{"a", Style{Class: "bold", Foreground: "var(--colour-1)"}}, {"b", Style{Background: "#010203"}}, {"c", Style{}}, {"d", Style{Class: "stderr"}},
	}}, g.view().lines)
}

func TestEveryMomentCanBeShownAgain(t *testing.T) {
	g := newGuest()
	seen := map[int64][]Line{}
	g.printf("under\n\x1b[?1049h\x1b[?25l\x1b[44mtitle\x1b[3;20r\x1b[20H\x1b[0;32m")
	for i := range 3000 {
		if i == 2500 {
			g.printf("\x1b[r\x1b[?1049l")
		}
		if g.printf("%d 世\x1b[1m界\x1b[22m\n", i); i%251 == 0 {
			seen[g.now] = g.view().lines
		}
	}
	require.Greater(t, len(g.transcript.segments), 3)
	present := g.text()
	for now, lines := range seen {
		g.ShowMoment(now)
		require.Equal(t, lines, g.view().lines, "at %d", now)
	}
	g.ShowMoment(0)
	assert.Empty(t, g.text())
	g.ShowMoment(g.now)
	assert.Equal(t, present, g.text())
}

func TestAViewerIsSentOnlyChanges(t *testing.T) {
	if testkit.RanCapped(t, 256<<20) {
		return
	}
	g := newGuest()
	for i := range 6000 {
		g.printf("%d\n", i)
	}
	var v Viewer
	u := g.CatchUp(&v)
	assert.Len(t, u.Lines, maxHistoryLines+23)
	assert.Nil(t, g.CatchUp(&v))
	g.printf("new\n")
	next := g.CatchUp(&v)
	assert.Equal(t, u.First+1, next.First)
	assert.Equal(t, map[int]Line{6000: {{Text: "new"}}}, next.Lines)
}

func TestTheTranscriptIsBounded(t *testing.T) {
	if testkit.RanCapped(t, 256<<20) {
		return
	}
	g := newGuest()
	g.printf("title")
	for range maxTranscriptBytes/maxPieceBytes + 100 {
		g.printf("%s", strings.Repeat("\x7f", maxPieceBytes))
	}
	assert.LessOrEqual(t, g.transcript.bytes, maxTranscriptBytes)
	g.ShowMoment(0)
	assert.Equal(t, "title", g.text(), "the oldest screen that is known")
}

func TestInput(t *testing.T) {
	if testkit.RanCapped(t, 256<<20) {
		return
	}
	g := newGuest()
	woken := make(chan struct{})
	assert.False(t, g.Ready(func() { close(woken) }))
	require.NoError(t, g.Type("one\n\x1b[A\n"))
	<-woken
	require.NoError(t, g.Type(""))
	assert.Equal(t, []string{"one\n", "\x1b[A\n"}, []string{g.read(t), g.read(t)})
	_, err := g.Read(make([]byte, 1))
	require.ErrorIs(t, err, io.EOF)

	require.NoError(t, g.SetFlags(0))
	require.NoError(t, g.Type("secret\r"))
	assert.Equal(t, "secret\r", g.read(t))
	g.printf("\x1b[?25la\nb\x1b[6n")
	assert.Equal(t, "\x1b[4;3R", g.read(t))
	assert.Equal(t, "one\n^[[A\na\n b", g.text())

	require.NoError(t, g.Type(strings.Repeat("x", maxUnreadBytes)))
	assert.ErrorContains(t, g.Type(""), "has not read the input")
}

func TestReplace(t *testing.T) {
	g := newGuest()
	g.printf("first\n\x1b[?1049h\x1b[31m")
	require.NoError(t, g.SetFlags(0))
	require.NoError(t, g.Type("unread"))
	require.Error(t, g.Replace(func() error { return errors.New("damaged") }))
	assert.True(t, g.Ready(nil))
	assert.Zero(t, g.flags)

	require.NoError(t, g.Replace(func() error { return nil }))
	assert.False(t, g.Ready(nil))
	assert.EqualValues(t, stream.Cooked, g.flags)
	g.printf("second")
	assert.Equal(t, []Line{{{Text: "first"}}, {{Text: "second"}}}, g.view().lines)
	g.ShowMoment(0)
	assert.Equal(t, "first", g.text())
}

func FuzzOutput(f *testing.F) {
	f.Add("\x1b[?69h\x1b[5;999s\x1b[9;9H\x1b[L\x1b[@世\x1b[?1049h")
	f.Fuzz(func(t *testing.T, written string) {
		g := newGuest()
		g.printf("%s", written)
		for _, line := range g.view().lines {
			for _, run := range line {
				assert.Regexp(t, `^[a-z ]*(#[0-9a-f]{6}|var\(--colour-\d+\)){0,2}$`, run.Class+run.Foreground+run.Background)
			}
		}
	})
}

func BenchmarkLine(b *testing.B) {
	for g := newGuest(); b.Loop(); {
		g.printf("line %d\n", g.now)
	}
}

func BenchmarkStepBack(b *testing.B) {
	g := newGuest()
	for range 30_000 {
		g.printf("line %d\n", g.now)
	}
	last := g.transcript.segments[len(g.transcript.segments)-2].pieces
	for b.Loop() {
		g.ShowMoment(last[len(last)-2].at)
	}
}
