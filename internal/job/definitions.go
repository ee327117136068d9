package job

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/emterp/emterp/durable/define"
)

// Check reports all that is wrong with the definitions.
func Check(d define.Definitions) error {
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(d.Kinds)) {
		problems = append(problems, CheckName("kind", name))
		switch kind := d.Kinds[name]; {
		case kind.Program == nil:
			problems = append(problems, fmt.Errorf("kind %q has no Program: compile one with package emterp", name))
		case kind.MaxMemory < 0:
			problems = append(problems, fmt.Errorf("kind %q has a negative MaxMemory: use zero for no limit", name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.Tools)) {
		problems = append(problems, CheckName("tool", name))
		switch tool := d.Tools[name]; {
		case tool.Run == nil:
			problems = append(problems, fmt.Errorf("tool %q has no Run function", name))
		case min(tool.Timeout, tool.Retry.First, tool.Retry.Longest) < 0:
			problems = append(problems, fmt.Errorf("tool %q has a negative timeout or delay: use zero for the default", name))
		}
	}
	return errors.Join(problems...)
}

// CheckName checks the name of a job, a kind, a tool or a signal. The error says which of these it is.
func CheckName(of, name string) error {
	if name == "" || len(name) > MaxNameBytes || !utf8.ValidString(name) || strings.ContainsRune(name, 0) {
		return fmt.Errorf("%.40q cannot name a %s: use 1 to %d bytes of UTF-8, without a zero byte", name, of, MaxNameBytes)
	}
	return nil
}

// CheckData checks the size of an input, an answer or a signal.
func CheckData(what string, data []byte) error {
	if len(data) > MaxDataBytes {
		return fmt.Errorf("%s has %d bytes, and the limit is %d MiB: store it elsewhere, and pass its name", what, len(data), MaxDataBytes>>20)
	}
	return nil
}
