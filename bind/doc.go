// Package bind is what the packages that emterp bind writes are built on.
//
// A user of such a package meets only [Address], [Null], [Exception] and the error values. All else is for the generated
// code, and may change along with [Version].
package bind

import "errors"

// Version is that of the contract between generated code and this package.
const Version = 1

// Null is passed as a null pointer where a C string is expected.
const Null = "\x00"

// Address is a pointer into the guest's memory that the host does not follow.
type Address uint32

var (
	// ErrDestroyed reports the use of an object that has been destroyed or handed over, or that was only lent.
	ErrDestroyed = errors.New("the object no longer exists")
	// ErrWaiting reports that a call has stopped at a wait, as StopAtWaits asks. Repeat the call to go on.
	ErrWaiting = errors.New("the guest is waiting: repeat the call to go on")
	// ErrNoCallback is the cause of a trap in a guest that calls a Go function which it no longer has.
	ErrNoCallback = errors.New("the guest calls a callback that has gone")
)
