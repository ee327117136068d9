package sdl

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The names that SDL gives a game controller's buttons and axes, in the order of their numbers.
var (
	padButtons = []string{
		"a", "b", "x", "y", "back", "guide", "start", "leftstick", "rightstick", "leftshoulder", "rightshoulder",
		"dpup", "dpdown", "dpleft", "dpright",
	}
	padAxes = []string{"leftx", "lefty", "rightx", "righty", "lefttrigger", "righttrigger"}
)

var errPadUsage = errors.New("pad takes a number and then attach, detach, press BUTTON, down BUTTON, up BUTTON or axis AXIS POSITION")

// parsePad reads what follows the word pad.
func parsePad(args []string) ([]Event, error) {
	if len(args) < 2 {
		return nil, errPadUsage
	}
	number, err := strconv.ParseInt(args[0], 10, 32)
	if err != nil || number < 1 || number > MaxPads {
		return nil, fmt.Errorf("%.40q is not a pad: they are numbered from 1 to %d", args[0], MaxPads)
	}
	pad, action, args := int32(number), strings.ToLower(args[1]), args[2:]
	switch {
	case action == "attach" && len(args) == 0:
		return []Event{{Kind: PadAttach, Pad: pad}}, nil
	case action == "detach" && len(args) == 0:
		return []Event{{Kind: PadDetach, Pad: pad}}, nil
	case (action == "press" || action == "down" || action == "up") && len(args) == 1:
		button, err := numberOf(args[0], "a button", padButtons)
		return stroke(action, Event{Kind: PadDown, Pad: pad, Code: button}, PadUp), err
	case action == "axis" && len(args) == 2:
		position, err := strconv.ParseInt(args[1], 10, 16)
		if err != nil {
			return nil, fmt.Errorf("%.40q is not a position from -32768 to 32767", args[1])
		}
		axis, err := numberOf(args[0], "an axis", padAxes)
		return []Event{{Kind: PadAxis, Pad: pad, Code: axis, X: int32(position)}}, err
	}
	return nil, errPadUsage
}

func numberOf(name, what string, names []string) (int32, error) {
	number := slices.Index(names, strings.ToLower(name))
	if number < 0 {
		return 0, fmt.Errorf("%.40q is not %s: %s", name, what, strings.Join(names, ", "))
	}
	return int32(number), nil
}

// withPadsAttached attaches at the start each pad that a script does not begin by attaching, since many games look only then.
func withPadsAttached(events []Event) []Event {
	var attachments []Event
	for pad := int32(1); pad <= MaxPads; pad++ {
		first := slices.IndexFunc(events, func(e Event) bool { return e.Pad == pad })
		if first >= 0 && events[first].Kind != PadAttach {
			attachments = append(attachments, Event{Kind: PadAttach, Pad: pad})
		}
	}
	return slices.Insert(events, 0, attachments...)
}
