package sdl

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// holdTime is how long press and click hold down, so that games that only look at the state notice.
	holdTime = 50 * time.Millisecond

	maxScriptEvents = 1 << 20
	maxScriptBytes  = 64 << 20
	maxLineBytes    = 64 << 10
	maxScriptTime   = 10_000 * time.Hour
)

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ParseScript reads lines of the form "TIME ACTION ARGUMENTS", and returns the events in the order of their times.
func ParseScript(r io.Reader) ([]Event, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxScriptBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxScriptBytes {
		return nil, errors.New("a script is limited to 64 MiB")
	}
	var events []Event
	var at time.Duration
	number := 0
	for line := range strings.Lines(newlines.Replace(string(text))) {
		number, line = number+1, strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		more, err := parseLine(line, &at)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		if events = append(events, more...); len(events) > maxScriptEvents {
			return nil, fmt.Errorf("line %d: a script is limited to %d events", number, maxScriptEvents)
		}
	}
	slices.SortStableFunc(events, func(a, b Event) int { return a.compareTime(b.At) })
	return withPadsAttached(events), nil
}

// parseLine moves at to the line's time.
func parseLine(line string, at *time.Duration) ([]Event, error) {
	if len(line) > maxLineBytes {
		return nil, errors.New("too long: a line is limited to 64 KiB")
	}
	command, _, _ := strings.Cut(line, "#")
	words := strings.Fields(command)
	text := words[0]
	if last := text[len(text)-1]; last >= '0' && last <= '9' {
		text += "ms"
	}
	when, err := time.ParseDuration(text)
	if err != nil || when < 0 {
		return nil, fmt.Errorf("%.40q is not a time, such as 1500, 1.5s or +200", words[0])
	}
	if text[0] != '+' {
		*at = 0
	}
	if *at += min(when, maxScriptTime+1); *at > maxScriptTime {
		return nil, fmt.Errorf("times are limited to %.0f hours", maxScriptTime.Hours())
	}
	if len(words) < 2 {
		return nil, errors.New("an action must follow the time")
	}
	action, args := strings.ToLower(words[1]), words[2:]
	if action == "text" {
		_, rest, _ := strings.Cut(line[len(words[0]):], words[1])
		args = []string{strings.TrimSpace(rest)}
	}
	events, err := parseAction(action, args)
	for i := range events {
		events[i].At += *at
	}
	return events, err
}

var buttons = []string{"left", "middle", "right", "x1", "x2"}

// parseAction returns events with times relative to the line's.
func parseAction(action string, args []string) (events []Event, err error) {
	switch action {
	case "press", "down", "up":
		name := strings.Join(args, " ")
		code, ok := Scancode(name)
		if !ok {
			return nil, fmt.Errorf("%.40q is not a key, such as A, Space, Return, Left or Left Shift", name)
		}
		return stroke(action, Event{Kind: KeyDown, Code: code}, KeyUp), nil
	case "click", "mousedown", "mouseup":
		button := int32(1)
		if len(args)%2 == 1 {
			if button = int32(slices.Index(buttons, strings.ToLower(args[0]))) + 1; button == 0 {
				return nil, fmt.Errorf("%.40q is not a button: %s", args[0], strings.Join(buttons, ", "))
			}
			args = args[1:]
		}
		if len(args) > 0 {
			events, err = withPoint(action, Move, args)
		}
		return append(events, stroke(strings.TrimPrefix(action, "mouse"), Event{Kind: ButtonDown, Code: button}, ButtonUp)...), err
	case "move":
		return withPoint(action, Move, args)
	case "moveby":
		return withPoint(action, MoveBy, args)
	case "wheel":
		return withPoint(action, Wheel, args)
	case "text":
		for _, character := range args[0] {
			events = append(events, Event{Kind: Text, Character: character})
		}
		return events, nil
	case "pad":
		return parsePad(args)
	case "quit":
		if len(args) > 0 {
			return nil, errors.New("quit takes no arguments")
		}
		return []Event{{Kind: Quit}}, nil
	}
	return nil, fmt.Errorf("%.40q is not an action: press, down, up, text, move, moveby, click, mousedown, mouseup, wheel, pad or quit", action)
}

// stroke returns the half of a stroke that is named, or else both.
func stroke(half string, down Event, release Kind) []Event {
	up := Event{Kind: release, Code: down.Code, Pad: down.Pad}
	switch half {
	case "down":
		return []Event{down}
	case "up":
		return []Event{up}
	}
	up.At = holdTime
	return []Event{down, up}
}

func withPoint(action string, kind Kind, args []string) ([]Event, error) {
	if len(args) == 2 {
		x, errX := strconv.ParseInt(args[0], 10, 32)
		y, errY := strconv.ParseInt(args[1], 10, 32)
		if errX == nil && errY == nil {
			return []Event{{Kind: kind, X: int32(x), Y: int32(y)}}, nil
		}
	}
	return nil, fmt.Errorf("%s takes two whole numbers, X and Y", action)
}
