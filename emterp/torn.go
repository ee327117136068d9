package emterp

import (
	"context"
	"errors"
)

// ErrTorn reports that a cancelled context or spent fuel has ended an earlier call where it stood, so
// that the guest's data may be half changed. Close the instance, or call [Instance.AcceptTorn].
var ErrTorn = errors.New("an earlier call was cut short, so the guest's data may be half changed: " +
	"use a fresh instance or fork, or call AcceptTorn")

// Torn reports whether the instance refuses calls with [ErrTorn].
func (in *Instance) Torn() bool { return in.bindings().torn }

// AcceptTorn lets a torn instance run again. Call it only if the guest's data is sound at every
// place where the call that was cut short could have stood.
func (in *Instance) AcceptTorn() {
	in.thaw()
	in.bindings().torn = false
}

// noteEnd follows a call that has ended with err. A call that seems to have gone well fails too if
// one that an import made beneath it was cut short.
func (b *bindings) noteEnd(ctx context.Context, err error) error {
	if err == nil && b.torn {
		return ErrTorn
	}
	ended := ctx.Err()
	if errors.Is(err, ErrOutOfFuel) || ended != nil && errors.Is(err, ended) {
		b.torn = true
	}
	return err
}
