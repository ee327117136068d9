package emterp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/vm"
)

// ErrOutOfMemory reports that the guest's malloc failed.
var ErrOutOfMemory = errors.New("the guest is out of memory")

func (in *Instance) view(address, length uint32) ([]byte, error) {
	memory, end := in.engine.Memory(), uint64(address)+uint64(length)
	switch {
	case in.closed:
		return nil, ErrClosed
	case end > uint64(len(memory)):
		return nil, fmt.Errorf("%w: %d bytes at address %#x", vm.ErrOutOfBounds, length, address)
	}
	return memory[address:end:end], nil
}

// viewBytes gives nil for a null pointer with no length.
func (in *Instance) viewBytes(address, length uint32) ([]byte, error) {
	if address == 0 && length == 0 {
		return nil, nil
	}
	data, err := in.view(address, length)
	if err == nil {
		in.mayWrite(address, length)
	}
	return data, err
}

// mayWrite notes, for whatever is to replay the guest, that the embedder has been given a part of the memory.
func (in *Instance) mayWrite(address, length uint32) {
	in.log.mayWrite(address, length)
	if in.debugJournal != nil {
		*in.debugJournal = append(*in.debugJournal, host.Range{Start: address, Length: length})
	}
}

func (in *Instance) viewString(address uint32) ([]byte, error) {
	if _, err := in.view(address, 0); err != nil || address == 0 {
		return nil, err
	}
	text, _, ended := bytes.Cut(in.engine.Memory()[address:], []byte{0})
	if !ended {
		return nil, fmt.Errorf("%w: the string at address %#x has no end", vm.ErrOutOfBounds, address)
	}
	return text, nil
}

// ReadString returns the C string at an address. A null pointer gives the empty string.
func (in *Instance) ReadString(address uint32) (string, error) {
	text, err := in.viewString(address)
	return string(text), err
}

// ReadBytes returns a copy of a part of the guest's memory.
func (in *Instance) ReadBytes(address, length uint32) ([]byte, error) {
	data, err := in.view(address, length)
	return bytes.Clone(data), err
}

// View returns a part of the guest's memory in place, for writing. Use it only until the guest next runs or is forked.
func (in *Instance) View(address, length uint32) ([]byte, error) {
	in.thaw()
	data, err := in.view(address, length)
	if err == nil {
		in.mayWrite(address, length)
	}
	return data, err
}

// WriteBytes copies data to an address. If it does not all fit, nothing is written.
func (in *Instance) WriteBytes(address uint32, data []byte) error {
	target, err := in.View(address, uint32(min(len(data), math.MaxUint32)))
	copy(target, data)
	return err
}

// NewString copies text, as a C string, into memory from the guest's malloc.
func (in *Instance) NewString(ctx context.Context, text string) (address uint32, err error) {
	if at := strings.IndexByte(text, 0); at >= 0 {
		return 0, fmt.Errorf("a C string cannot hold the NUL at byte %d: pass it as []byte", at)
	}
	return in.NewBytes(ctx, append([]byte(text), 0))
}

// NewBytes copies data into memory from the guest's malloc. A nil slice gives a null pointer.
func (in *Instance) NewBytes(ctx context.Context, data []byte) (address uint32, err error) {
	if data == nil {
		return 0, nil
	}
	if address, err = in.Allocate(ctx, uint32(min(len(data), math.MaxUint32))); err != nil {
		return 0, err
	}
	return address, in.WriteBytes(address, data)
}

// Allocate returns the address of size bytes from the guest's malloc.
func (in *Instance) Allocate(ctx context.Context, size uint32) (address uint32, err error) {
	if address, err = in.allocate(ctx, max(size, 1)); err == nil && address == 0 {
		err = fmt.Errorf("%w: malloc(%d) failed", ErrOutOfMemory, size)
	}
	return address, err
}

// Free passes an address to the guest's free. It does nothing if the allocator has none, as cabi_realloc has not.
func (in *Instance) Free(ctx context.Context, address uint32) error { return in.free(ctx, address, 0) }
