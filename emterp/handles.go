package emterp

import (
	"errors"
	"fmt"
	"iter"
	"reflect"

	"github.com/emterp/emterp/internal/sys/sparse"
)

// Handle stands for a Go value in a guest, as an i32 or an externref. Zero is null.
type Handle uint32

// MaxHandles is how many handles an instance can hold at once.
const MaxHandles = 1 << 20

var (
	// ErrBadHandle reports a handle that has no value, or one of another type.
	ErrBadHandle = errors.New("bad handle")
	// ErrTooManyHandles reports that [MaxHandles] are in use.
	ErrTooManyHandles = fmt.Errorf("%d handles are in use: release those that the guest has finished with", MaxHandles)
)

// Handles holds the Go values that one instance can refer to. A number is not used again until all
// 2³² have been, so a stale handle is an error and not another value.
//
// Snapshots and forks keep the numbers and not the values: each is nil until [Handles.Set] binds it.
type Handles struct {
	owner  *Instance
	values sparse.Map[Handle, any]
	last   Handle
}

// Handles returns the instance's handles.
func (in *Instance) Handles() *Handles { return &in.bindings().handles }

// Add returns a new handle for value, or zero for nil.
func (t *Handles) Add(value any) (Handle, error) {
	switch {
	case value == nil:
		return 0, nil
	case t.owner.closed:
		return 0, ErrClosed
	case t.values.Len() >= MaxHandles:
		return 0, ErrTooManyHandles
	}
	t.owner.thaw()
	for t.last++; t.last == 0 || t.has(t.last); {
		t.last++
	}
	t.values.Set(t.last, value)
	return t.last, nil
}

func (t *Handles) clear() { t.values = sparse.Map[Handle, any]{} }

func (t *Handles) has(h Handle) bool {
	_, live := t.values.Get(h)
	return live
}

func (t *Handles) check(h Handle) error {
	if !t.has(h) {
		return fmt.Errorf("%w: %d was released or never made", ErrBadHandle, h)
	}
	return nil
}

// Get returns a handle's value, which is nil for zero.
func (t *Handles) Get(h Handle) (any, error) {
	if value, _ := t.values.Get(h); value != nil || h == 0 {
		return value, nil
	}
	if err := t.check(h); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("%w: %d has no value; after Restore or Fork, give it one with Handles.Set", ErrBadHandle, h)
}

// Set replaces the value of a handle that is in use.
func (t *Handles) Set(h Handle, value any) error {
	err := t.check(h)
	if err == nil {
		t.values.Set(h, value)
	}
	return err
}

// Release forgets a handle. Releasing zero does nothing.
func (t *Handles) Release(h Handle) error {
	if h == 0 {
		return nil
	}
	err := t.check(h)
	t.owner.thaw()
	t.values.Delete(h)
	return err
}

// All yields the handles in use, in order, with their values.
func (t *Handles) All() iter.Seq2[Handle, any] {
	return func(yield func(Handle, any) bool) {
		for _, h := range t.values.Keys() {
			if value, live := t.values.Get(h); live && !yield(h, value) {
				return
			}
		}
	}
}

func (t *Handles) assign(target reflect.Value, h Handle) error {
	value, err := t.Get(h)
	switch {
	case value == nil:
		return err
	case !reflect.TypeOf(value).AssignableTo(target.Type()):
		return fmt.Errorf("%w: %d is a %T, and is used as a %s", ErrBadHandle, h, value, target.Type())
	}
	target.Set(reflect.ValueOf(value))
	return nil
}
