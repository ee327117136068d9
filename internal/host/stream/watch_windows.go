package stream

// Watch is never made on Windows, where a guest has no sockets of the host's.
type Watch struct{}

// NewWatch returns nil.
func NewWatch(int, func()) *Watch { return nil }

// Arm does nothing.
func (*Watch) Arm() {}

// Close does nothing.
func (*Watch) Close() {}
