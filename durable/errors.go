package durable

import (
	"errors"

	"github.com/emterp/emterp/durable/internal/database"
)

// A store's errors wrap these.
var (
	// ErrInUse reports a store that this process or another has open.
	ErrInUse = database.ErrInUse
	// ErrFull reports a full disk, or a store that has reached Options.MaxBytes.
	ErrFull = database.ErrFull
	// ErrDamaged reports stored data that is altered or missing.
	ErrDamaged = database.ErrDamaged
	// ErrNotFound reports an ID that no job has.
	ErrNotFound = database.ErrNotFound
	// ErrExists reports a Start with the ID of a different job.
	ErrExists = database.ErrExists
	// ErrEnded reports a signal for a job that has ended.
	ErrEnded = database.ErrEnded
	// ErrRunning reports a Remove of a job that has not ended.
	ErrRunning = database.ErrRunning
	// ErrBacklog reports a signal for a job that has yet to take 1,000 messages, or 32 MiB.
	ErrBacklog = database.ErrBacklog
	// ErrClosed reports a use of a store after Close.
	ErrClosed = errors.New("the store is closed")
)
