package stream

import "io"

// Console is standard input that a person types, though not at a terminal. Its guest's standard streams
// look like a terminal to libc, which then writes each line at once.
type Console interface {
	io.Reader
	IsConsole()
}

// IsConsole reports whether a reader is a Console.
func IsConsole(r io.Reader) bool {
	_, ok := r.(Console)
	return ok
}
