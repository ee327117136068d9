//go:build !linux

package memory

// Admit accounts for a reservation on Linux, which alone limits the mappings of a process.
func Admit(_, _ int) error { return nil }

// Dismiss undoes Admit.
func Dismiss(_, _ int) {}
