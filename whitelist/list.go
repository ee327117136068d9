// Package whitelist decides which functions can be on the stack when a program stops.
//
// It reads lists in emterp's, the Emterpreter's and Asyncify's dialects, makes them from the call graph
// or from traces of real runs, explains them, and writes them for other tools.
package whitelist

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/emterp/emterp/internal/sys/textfile"
)

// List is a set of function names and patterns, not yet tied to a module.
type List struct {
	entries []entry // sorted by text, each text once
}

type entry struct {
	text   string
	hot    bool
	quoted bool // never a pattern
}

const hotPrefix = "hot:"

// Open reads the list that a command line names: a file, @file, or an inline JSON array.
func Open(spec string) (*List, error) {
	if strings.HasPrefix(strings.TrimSpace(spec), "[") {
		if _, err := os.Stat(spec); err != nil {
			return Parse([]byte(spec))
		}
	}
	path := strings.TrimPrefix(spec, "@")
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf(`%w (a list is a file, or a JSON array such as ["main"])`, err)
	}
	list, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return list, nil
}

// Parse reads a JSON array of names, or names separated by newlines or commas, with # comments.
func Parse(data []byte) (*List, error) {
	text := textfile.Decode(data)
	if strings.ContainsRune(text, 0) {
		return nil, errors.New("a list is text, and this is a binary file")
	}
	parse := parseLines
	if start := strings.TrimSpace(text); strings.HasPrefix(start, "[") || strings.HasPrefix(start, "{\"") {
		parse = parseJSON
	}
	entries, err := parse(text)
	if err != nil {
		return nil, err
	}
	return newList(entries), nil
}

// With returns a list that also has the functions of these exact names.
func (l *List) With(names ...string) *List {
	entries := slices.Clone(l.entries)
	for _, name := range names {
		entries = append(entries, entry{text: name, quoted: true})
	}
	return newList(entries)
}

func newList(entries []entry) *List {
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.text, b.text) })
	list := &List{}
	for _, e := range entries {
		if last := len(list.entries) - 1; last >= 0 && list.entries[last].text == e.text {
			kept := &list.entries[last]
			kept.hot, kept.quoted = kept.hot || e.hot, kept.quoted && e.quoted
		} else if e.text != "" {
			list.entries = append(list.entries, e)
		}
	}
	return list
}

func parseJSON(text string) ([]entry, error) {
	var items []string
	if err := json.Unmarshal([]byte(text), &items); err != nil {
		offset := int64(len(text))
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = syntax.Offset
		} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			offset, err = mismatch.Offset, fmt.Errorf("found a JSON %s", mismatch.Value)
		}
		line := 1 + bytes.Count(bytes.TrimRight([]byte(text[:offset]), " \t\n"), []byte("\n"))
		return nil, fmt.Errorf("line %d: not a JSON array of names: %w", line, err)
	}
	entries := make([]entry, len(items))
	for i, item := range items {
		entries[i] = itemEntry(item)
	}
	return entries, nil
}

// itemEntry reads an entry that stands alone, and so has no comment and is not split.
func itemEntry(item string) entry {
	name, hot := cutHot(item)
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return entry{unquoted, hot, true}
	}
	return entry{text: name, hot: hot}
}

func parseLines(text string) ([]entry, error) {
	var entries []entry
	for i, line := range strings.Split(text, "\n") {
		for line != "" {
			e, rest, ok := cutEntry(line)
			if !ok {
				return nil, fmt.Errorf("line %d: a quoted name is not closed, or has an unknown escape", i+1)
			}
			entries, line = append(entries, e), rest
		}
	}
	return entries, nil
}

func cutHot(text string) (name string, hot bool) {
	text = strings.TrimSpace(text)
	// "hot::f" is a name in the namespace hot.
	if name, hot := strings.CutPrefix(text, hotPrefix); hot && !strings.HasPrefix(name, ":") {
		return strings.TrimSpace(name), true
	}
	return text, false
}

// cutEntry takes the first entry from a line. Its text is empty if the line begins with a comment or a comma.
func cutEntry(line string) (e entry, rest string, ok bool) {
	line, e.hot = cutHot(line)
	if strings.HasPrefix(line, `"`) {
		literal, err := strconv.QuotedPrefix(line)
		e.text, _ = strconv.Unquote(literal)
		e.quoted = true
		return e, line[len(literal):], err == nil
	}
	end := nameEnd(line)
	e.text = strings.TrimSpace(line[:end])
	if rest, more := strings.CutPrefix(line[end:], ","); more {
		return e, rest, true
	}
	return e, "", true
}

// nameEnd finds the first comment, or comma outside brackets.
func nameEnd(line string) int {
	depth := 0
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '#' && (i == 0 || endsInSpace(line[:i])), c == ',' && depth == 0:
			return i
		case strings.HasPrefix(line[i:], "operator"):
			i += len("operator") - 1
			for i+1 < len(line) && strings.IndexByte("<>=-", line[i+1]) >= 0 || strings.HasPrefix(line[i+1:], ",(") {
				i++
			}
		case strings.HasPrefix(line[i:], "->"):
			i++
		case strings.IndexByte("(<[{", c) >= 0:
			depth++
		case strings.IndexByte(")>]}", c) >= 0:
			depth = max(depth-1, 0)
		}
	}
	return len(line)
}

func endsInSpace(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return unicode.IsSpace(last)
}

// quote returns name as it is written in a list.
func quote(name string) string {
	const comment = " #"
	e, rest, _ := cutEntry(name + comment)
	if e != (entry{text: name}) || rest != "" || strings.ContainsAny(name[:1], "[{") ||
		strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) || r == '\ufffd' }) {
		return strconv.Quote(name)
	}
	return name
}
