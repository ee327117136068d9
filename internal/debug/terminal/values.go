package terminal

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/debug/debuginfo"
)

var formatted = regexp.MustCompile(`(?s)^(?:/(\w*)\s*)?(.*)$`)

// splitFormat separates "/x a + b" into its letters and its expression.
func splitFormat(arguments string) (letters, expression string) {
	match := formatted.FindStringSubmatch(arguments)
	return match[1], match[2]
}

func (t *Terminal) evaluate(arguments string) (string, error) {
	letters, expression := splitFormat(arguments)
	if len(letters) > 1 || !strings.Contains("xduotc", letters) {
		return "", fmt.Errorf("the format is one of /x, /d, /u, /o, /t and /c, not /%s", letters)
	}
	if expression == "" {
		return "", errors.New("an expression is missing")
	}
	v, err := t.d.Evaluate(t.frame, expression)
	if err != nil {
		return "", err
	}
	return expression + " = " + v.Print((letters + "\x00")[0]), nil
}

func (t *Terminal) printValue(arguments string) error {
	text, err := t.evaluate(arguments)
	if err == nil {
		t.printf("%s", text)
	}
	return err
}

func (t *Terminal) whatIs(expression string) error {
	v, err := t.d.Evaluate(t.frame, expression)
	if err == nil {
		t.printf("type = %s", v.Type)
	}
	return err
}

type display struct {
	id        int
	arguments string
}

func (t *Terminal) addDisplay(arguments string) error {
	if arguments == "" {
		t.showDisplays(t.displays)
		return nil
	}
	if _, err := t.evaluate(arguments); err != nil {
		return err
	}
	t.lastID++
	t.displays = append(t.displays, display{t.lastID, arguments})
	t.showDisplays(t.displays[len(t.displays)-1:])
	return nil
}

// showDisplays passes over those that mean nothing in this frame.
func (t *Terminal) showDisplays(displays []display) {
	for _, shown := range displays {
		if text, err := t.evaluate(shown.arguments); err == nil {
			t.printf("%d: %s", shown.id, text)
		} else if _, unknown := errors.AsType[debuginfo.UnknownName](err); !unknown {
			t.printf("%d: %s: %v", shown.id, shown.arguments, err)
		}
	}
}

func (t *Terminal) undisplay(arguments string) error {
	id, err := number(arguments, -1)
	if err != nil {
		return err
	}
	count := len(t.displays)
	if t.displays = slices.DeleteFunc(t.displays, func(shown display) bool { return id < 0 || shown.id == id }); id >= 0 && len(t.displays) == count {
		return fmt.Errorf("there is no display %d", id)
	}
	return nil
}

var infoTopics = []string{"locals", "args", "breakpoints", "watchpoints", "display", "globals", "history", "threads"}

func (t *Terminal) info(topic string) error {
	i := slices.IndexFunc(infoTopics, func(name string) bool { return strings.HasPrefix(name, topic) })
	if i < 0 || topic == "" {
		return fmt.Errorf("info takes one of %s", strings.Join(infoTopics, ", "))
	}
	var lines []string
	switch topic = infoTopics[i]; topic {
	case "locals", "args", "globals":
		list := t.d.Locals
		if topic == "globals" {
			list = t.d.Globals
		}
		variables, err := list(t.frame)
		if err != nil {
			return err
		}
		for _, v := range variables {
			if v.Parameter == (topic == "args") {
				lines = append(lines, fmt.Sprintf("%s = %s", v.Name, v))
			}
		}
	case "display":
		for _, shown := range t.displays {
			lines = append(lines, fmt.Sprintf("%d: %s", shown.id, shown.arguments))
		}
	case "threads":
		for _, thread := range t.d.Threads() {
			lines = append(lines, describeThread(thread))
		}
	case "history":
		at := t.d.Timeline()
		lines = []string{fmt.Sprintf("At instruction %s. The history reaches from %s to %s, and takes %s.",
			humanize.Comma(at.Now), humanize.Comma(at.Oldest), humanize.Comma(at.Newest), humanize.IBytes(uint64(at.Bytes)))}
	default:
		for _, b := range slices.DeleteFunc(t.d.Breakpoints(), func(b emterp.Breakpoint) bool { return topic == "watchpoints" && !b.Watch }) {
			lines = append(lines, fmt.Sprintf("%s; hits: %d", describeBreakpoint(b), b.Hits))
		}
	}
	if lines == nil {
		lines = []string{"No " + topic + "."}
	}
	t.printf("%s", strings.Join(lines, "\n"))
	return nil
}

// examination is what x does if it is not told otherwise.
type examination struct {
	next         uint32
	count, size  int
	letter       byte
	hasAnAddress bool
}

const maxExamined = 1 << 16

var examineFormat = regexp.MustCompile(`^(\d*)([bhwg]?)([xduotcsf]?)([bhwg]?)$`)

func (e *examination) parse(letters string) error {
	match := examineFormat.FindStringSubmatch(letters)
	if match == nil {
		return errors.New("x takes /COUNT, a format of x, d, u, o, t, c, s or f, and a size of b, h, w or g")
	}
	count, err := number(match[1], 1)
	if err != nil || count > maxExamined {
		return fmt.Errorf("x shows at most %d values", maxExamined)
	}
	if e.count = count; match[3] != "" {
		e.letter = match[3][0]
	}
	if size := match[2] + match[4]; size != "" {
		e.size = 1 << strings.IndexByte("bhwg", size[0])
	} else if e.letter == 'c' {
		e.size = 1
	}
	return nil
}

func (t *Terminal) examine(arguments string) error {
	e := t.examined
	if e.letter == 0 {
		e = examination{count: 1, size: 4, letter: 'x'}
	}
	letters, expression := splitFormat(arguments)
	if arguments != "" {
		if err := e.parse(letters); err != nil {
			return err
		}
	}
	if expression != "" || !e.hasAnAddress {
		v, err := t.d.Evaluate(t.frame, expression)
		if err == nil {
			e.next, err = v.Address()
		}
		if err != nil {
			return err
		}
	}
	e.hasAnAddress = true
	for left := e.count; left > 0; {
		shown, err := t.examineRow(&e, left)
		if err != nil {
			return err
		}
		left -= shown
	}
	t.examined = e
	return nil
}

// maxString is how far x/s looks for a string's end.
const maxString = 200

// examineRow prints one line of at most this many values, and returns how many it did.
func (t *Terminal) examineRow(e *examination, most int) (int, error) {
	data, err := t.d.ReadMemory(e.next, max(8*e.size, maxString))
	if err != nil {
		return 0, err
	}
	row := fmt.Sprintf("%#x:", e.next)
	if e.letter == 's' {
		text, _, ended := bytes.Cut(data, []byte{0})
		t.printf("%s\t%s", row, debuginfo.Quote(text))
		if e.next += uint32(len(text)); ended {
			e.next++
		}
		return 1, nil
	}
	count := min(most, 8, 16/e.size)
	for value := range slices.Chunk(data[:min(count*e.size, len(data))], e.size) {
		text := debuginfo.FormatBytes(value, e.letter)
		if e.letter == 'x' {
			text = fmt.Sprintf("0x%0*s", 2*e.size, text[2:])
		}
		row += "\t" + text
	}
	t.printf("%s", row)
	e.next += uint32(count * e.size)
	return count, nil
}
