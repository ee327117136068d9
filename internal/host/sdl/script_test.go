package sdl

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestScriptsAsPeopleSaveThem(t *testing.T) {
	want, err := ParseScript(strings.NewReader("10 press Left Shift\n+5 text a  b\n"))
	require.NoError(t, err)
	require.Len(t, want, 6)
	got, err := ParseScript(strings.NewReader("\ufeff 10ms\tPRESS  left   shift \r\n\r\n  # note\r+5 text a  b \r\n"))
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestCommentsNeedNoSpace(t *testing.T) {
	got, err := ParseScript(strings.NewReader("0 down A #jump\n0 text #\n0 quit# done"))
	require.NoError(t, err)
	assert.Equal(t, []Event{{Kind: KeyDown, Code: 4}, {Kind: Text, Character: '#'}, {Kind: Quit}}, got)
}

func TestBadScriptsNameTheLine(t *testing.T) {
	for line, want := range map[string]string{
		"soon press A":             `"soon" is not a time`,
		"-5 press A":               "is not a time",
		"20000h quit":              "limited to 10000 hours",
		"5":                        "an action must follow",
		"5 jump":                   `"jump" is not an action`,
		"5 press Lefft":            `"Lefft" is not a key`,
		"5 click thumb":            `"thumb" is not a button`,
		"5 move 1":                 "two whole numbers",
		"5 wheel 1 99999999999":    "two whole numbers",
		"5 pad 9 attach":           `"9" is not a pad`,
		"5 pad 1":                  "pad takes a number",
		"5 pad 1 press":            "pad takes a number",
		"5 pad 1 press z":          `"z" is not a button`,
		"5 pad 1 axis up 5":        `"up" is not an axis`,
		"5 pad 1 axis leftx 32768": "is not a position",
		"5 quit now":               "no arguments",
		strings.Repeat("5", 1<<17): "too long",
	} {
		_, err := ParseScript(strings.NewReader("1 quit\n" + line))
		assert.ErrorContains(t, err, "line 2: ")
		assert.ErrorContains(t, err, want)
	}
	_, err := ParseScript(strings.NewReader(strings.Repeat("1 text "+strings.Repeat("x", 1<<15)+"\n", 33)))
	assert.ErrorContains(t, err, "limited to 1048576 events")
}

func TestAScriptIsAcceptedAtEachLimitAndRefusedPastIt(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	for refusal, c := range map[string]struct {
		limit int
		write func(n int) string
	}{
		"64 MiB":      {64 << 20, func(n int) string { return "#" + strings.Repeat("x", n-1) }},
		"64 KiB":      {64 << 10, func(n int) string { return "1 quit #" + strings.Repeat("x", n-8) }},
		"10000 hours": {10_000 * 3600, func(n int) string { return fmt.Sprintf("1s quit\n+%ds quit", n-1) }},
	} {
		_, err := ParseScript(strings.NewReader(c.write(c.limit)))
		assert.NoError(t, err, refusal)
		_, err = ParseScript(strings.NewReader(c.write(c.limit + 1)))
		assert.ErrorContains(t, err, "limited to "+refusal)
	}
}

func TestUnreadEventsAreBounded(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	var q Queue
	for i := range 10 * maxPending {
		q.Push(Event{Kind: KeyDown, Code: int32(i)})
	}
	q.Push(Event{Kind: Move, X: 1})
	q.Push(Event{Kind: Move, X: 2})
	require.LessOrEqual(t, len(q.events), maxPending)
	assert.Equal(t, Release, q.events[0].Kind, "no key stays down for want of its KeyUp")
	assert.Equal(t, []Event{{Kind: KeyDown, Code: 10*maxPending - 1}, {Kind: Move, X: 2}}, q.events[len(q.events)-2:])
}

func FuzzParseScript(f *testing.F) {
	f.Add("10 press Left Shift\n+1.5s click right 1 2 # note\n3 text é\n4 quit")
	f.Add("0 pad 8 press start\n+1 pad 2 axis leftx -32768\n5 pad 2 detach")
	f.Fuzz(func(t *testing.T, text string) {
		events, _ := ParseScript(strings.NewReader(text))
		assert.True(t, slices.IsSortedFunc(events, func(a, b Event) int { return a.compareTime(b.At) }))
	})
}

func FuzzRestore(f *testing.F) {
	f.Add([]byte("\x01"+`{"Screen":4,"Pending":[{"Kind":1,"Code":4}],"Played":5}`), []byte("....\x08\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00"))
	f.Add([]byte{2, 4, 5, 1, 0, 1, 1, 4, 0, 0, 0}, []byte{})
	f.Fuzz(func(t *testing.T, state, memory []byte) {
		s := New(host.NewEnv(true, func() {}), Config{})
		if s.Restore(state) != nil {
			return
		}
		memory = append(memory, make([]byte, screenSize)...)
		s.poll(&host.Call{Stack: []uint64{0}, Memory: slices.Clone(memory)})
		if frame, ok := s.Frame(memory); ok {
			assert.Len(t, frame.Pixels, len(frame.Image().Pix))
		}
	})
}
