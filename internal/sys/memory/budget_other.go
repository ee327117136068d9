//go:build !linux

package memory

// Only Linux limits the mappings of a process, and only there do forks make them by the thousand.

func admit(int) error { return nil }

func dismiss(int) {}
