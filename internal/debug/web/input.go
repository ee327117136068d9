package web

import (
	"strconv"
	"strings"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/debug/console"
)

// TerminalName is the entry of terminfo that describes the page's console.
const TerminalName = "xterm-256color"

// The size of the console, unless the guest's LINES and COLUMNS give another.
const (
	defaultRows, defaultColumns = 24, 80
	maxRows, maxColumns         = 100, 300
)

// openConsole makes the page's console the guest's terminal.
func (r *runner) openConsole(config *emterp.Config) {
	rows, columns := extent(config.Env, "LINES", defaultRows, maxRows), extent(config.Env, "COLUMNS", defaultColumns, maxColumns)
	c := console.New(rows, columns, func() int64 { return r.debugger.Timeline().Now }, func() { r.view.change(func() {}) })
	r.view.console, config.Stdin = c, c
	config.Stdout, config.Stderr = console.Writer{Console: c, Source: console.Stdout}, console.Writer{Console: c, Source: console.Stderr}
}

// extent returns the last value of a variable that is a number of at least 2, up to a limit.
func extent(env []string, name string, size, limit int) int {
	for _, entry := range env {
		text, named := strings.CutPrefix(entry, name+"=")
		if given, err := strconv.Atoi(text); named && err == nil && given >= 2 {
			size = min(given, limit)
		}
	}
	return size
}
