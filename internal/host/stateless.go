package host

import (
	"errors"

	"github.com/emterp/emterp/internal/state/record"
)

// Stateless is the Service of imports that are pure functions of guest memory.
type Stateless struct{}

// Save returns nothing.
func (Stateless) Save() (record.Parts, error) { return nil, nil }

// Restore fails, since nothing is ever saved.
func (Stateless) Restore([]byte) error {
	return errors.New("the snapshot holds state of imports that have none")
}

// Close does nothing.
func (Stateless) Close() error { return nil }
