package terminal

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/emterp/emterp/emterp"
)

// command is one row of the table that gives the dispatch, the help and the completion.
type command struct {
	name, aliases, arguments, about string
	run                             func(t *Terminal, arguments string) error
	// repeats says that an empty line runs it again, without its arguments.
	repeats bool
}

func motion(name, aliases, about string, m emterp.Motion) command {
	return command{name, aliases, "[N]", about, func(t *Terminal, arguments string) error {
		count, err := number(arguments, 1)
		if err != nil {
			return err
		}
		return t.move(m, count)
	}, true}
}

var commands []command

func init() {
	commands = []command{
		motion("step", "s", "go to the next line, into calls", emterp.Step),
		motion("next", "n", "go to the next line, over calls", emterp.Next),
		motion("finish", "fin", "run until the selected frame returns", emterp.Finish),
		motion("continue", "c cont", "run until a breakpoint, a watchpoint, an error or the end", emterp.Continue),
		motion("stepi", "si", "go to the next instruction", emterp.StepInstruction),
		motion("nexti", "ni", "go to the next instruction, over calls", emterp.NextInstruction),
		motion("reverse-step", "rs", "go to the previous line, into calls", emterp.ReverseStep),
		motion("reverse-next", "rn", "go to the previous line, over calls", emterp.ReverseNext),
		motion("reverse-finish", "rf", "go back to the call of the selected frame", emterp.ReverseFinish),
		motion("reverse-continue", "rc", "run backwards until a breakpoint, a watchpoint or the start", emterp.ReverseContinue),
		motion("reverse-stepi", "rsi", "go to the previous instruction", emterp.ReverseStepInstruction),
		motion("reverse-nexti", "rni", "go to the previous instruction, over calls", emterp.ReverseNextInstruction),
		{"last-change", "lc", "EXPRESSION", "go back to where a value in memory last changed", (*Terminal).goToLastChange, false},
		{"break", "b br", "[LOCATION] [if CONDITION]", "stop at FUNCTION, LINE, FILE:LINE or *OFFSET", (*Terminal).setBreakpoint, false},
		{"catch", "", "throw", "stop wherever an exception is thrown", (*Terminal).catch, false},
		{"watch", "", "EXPRESSION [if CONDITION]", "stop when a value in memory changes", (*Terminal).setWatchpoint, false},
		{"delete", "d", "[N...]", "delete breakpoints and watchpoints, or all of them", (*Terminal).deleteBreakpoints, false},
		{"backtrace", "bt where", "[N]", "show the stack", (*Terminal).backtrace, false},
		{"frame", "f", "[N]", "select a frame, and show it", (*Terminal).selectFrame, false},
		{"thread", "t", "[N]", "select a thread, for frames and steps", (*Terminal).selectThread, false},
		{"up", "", "[N]", "select the caller", func(t *Terminal, n string) error { return t.shiftFrame(n, 1) }, true},
		{"down", "", "[N]", "select the callee", func(t *Terminal, n string) error { return t.shiftFrame(n, -1) }, true},
		{"list", "l", "[LOCATION]", "show source, or the lines after the last", (*Terminal).list, true},
		{"print", "p", "[/x|d|u|o|t|c] EXPRESSION", "show the value of a C expression", (*Terminal).printValue, false},
		{"whatis", "", "EXPRESSION", "show the type of an expression", (*Terminal).whatIs, false},
		{"display", "disp", "[/FORMAT] [EXPRESSION]", "print an expression at every stop", (*Terminal).addDisplay, false},
		{"undisplay", "", "[N]", "end one display, or all", (*Terminal).undisplay, false},
		{"info", "i", strings.Join(infoTopics, "|"), "list one of those", (*Terminal).info, false},
		{"x", "", "[/COUNT FORMAT SIZE] [ADDRESS]", "show memory, as in x/4xw p or x/s name", (*Terminal).examine, true},
		{"disassemble", "disas", "[LOCATION]", "show a function's WebAssembly", (*Terminal).disassemble, false},
		{"save", "", "FILE", "write a snapshot, for emterp resume or step --from", (*Terminal).save, false},
		{"restart", "run r start", "", "start again at main, with the same breakpoints", (*Terminal).restart, false},
		{"help", "h", "[COMMAND]", "describe the commands", (*Terminal).help, false},
		{"quit", "q exit", "", "leave the debugger", (*Terminal).quit, false},
	}
}

// find takes a name, an alias, or the start of just one name.
func find(word string) (*command, error) {
	var begun []string
	var found *command
	nearest := &commands[0]
	for i := range commands {
		c := &commands[i]
		if word == c.name || slices.Contains(strings.Fields(c.aliases), word) {
			return c, nil
		}
		if strings.HasPrefix(c.name, word) {
			found, begun = c, append(begun, c.name)
		}
		if levenshtein.ComputeDistance(word, c.name) < levenshtein.ComputeDistance(word, nearest.name) {
			nearest = c
		}
	}
	switch {
	case len(begun) == 1:
		return found, nil
	case len(begun) > 1:
		return nil, fmt.Errorf("%q could be %s", word, strings.Join(begun, ", "))
	case levenshtein.ComputeDistance(word, nearest.name) <= 2:
		return nil, fmt.Errorf("there is no command %q; the nearest is %s", word, nearest.name)
	}
	return nil, fmt.Errorf("there is no command %q; help lists them", word)
}

var commandLine = regexp.MustCompile(`(?s)^([\w-]+|\S+)\s*(.*)$`)

func (t *Terminal) execute(line string) error {
	match := commandLine.FindStringSubmatch(strings.TrimSpace(line))
	if match == nil || match[1][0] == '#' {
		return nil
	}
	t.repeat = ""
	c, err := find(match[1])
	if err != nil {
		return err
	}
	if c.arguments == "" && match[2] != "" {
		return fmt.Errorf("%s takes no arguments", c.name)
	}
	if c.repeats {
		t.repeat = c.name
	}
	return c.run(t, match[2])
}

func number(text string, otherwise int) (int, error) {
	if text == "" {
		return otherwise, nil
	}
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("%q is not a count", text)
	}
	return int(n), nil
}

func (t *Terminal) help(word string) error {
	listed := commands
	if word != "" {
		c, err := find(word)
		if err != nil {
			return err
		}
		listed = []command{*c}
	}
	for _, c := range listed {
		aliases := ""
		if c.aliases != "" {
			aliases = " (" + strings.ReplaceAll(c.aliases, " ", ", ") + ")"
		}
		t.printf("%-36s %s%s", c.name+" "+c.arguments, c.about, aliases)
	}
	if word == "" && t.editor != nil {
		t.printf("Enter repeats a step, Tab completes, and Ctrl-C pauses the program.")
	}
	return nil
}

func (t *Terminal) quit(string) error {
	t.done = true
	return nil
}
