//go:build linux || darwin

package stream

import "time"

// Watch has the shared poller tell when a descriptor is readable.
type Watch struct{ polled polled }

// NewWatch returns a Watch that is not yet armed. Any goroutine may call wake.
func NewWatch(fd int, wake func()) *Watch { return &Watch{polled{fd: fd, wake: wake}} }

// Arm has wake called once: when the descriptor is readable, or soon if it cannot be watched.
func (w *Watch) Arm() {
	const retry = 5 * time.Millisecond
	if !canPoll(w.polled.fd) || poller.watch(&w.polled) != nil {
		time.AfterFunc(retry, w.polled.wake)
	}
}

// Close must come before the descriptor is closed.
func (w *Watch) Close() { w.polled.close() }
