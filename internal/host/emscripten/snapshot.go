package emscripten

import (
	"cmp"
	"container/heap"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/emterp/emterp/internal/state/record"
)

// Save returns the timers, the main loop, the transfers and the in-memory storage. It lets storage
// operations end first, so that a restored guest repeats none.
func (s *Service) Save() (record.Parts, error) {
	state := savedState{Sequence: s.sequence, Timers: s.timers, Loop: s.loop, Burst: s.burst}
	if s.io != nil {
		s.io.save(&state)
	}
	w := stateFormat.NewWriter()
	state.write(w)
	return w.Parts(), nil
}

func (io *transfers) save(state *savedState) {
	io.awaitStorage()
	state.LastID = io.lastID
	for _, t := range io.byID {
		saved := savedTransfer{request: t.request}
		// After Close, a download has failed only because it was abandoned.
		if t.finished() && (t.Operation != opDownload || t.err == nil || io.ctx.Err() == nil) {
			saved.Result = &t.result
		}
		state.Transfers = append(state.Transfers, saved)
	}
	slices.SortFunc(state.Transfers, func(a, b savedTransfer) int { return cmp.Compare(a.Sequence, b.Sequence) })
	for _, db := range slices.Sorted(maps.Keys(io.memory.databases)) {
		values := io.memory.databases[db]
		for _, key := range slices.Sorted(maps.Keys(values)) {
			state.Stored = append(state.Stored, savedEntry{[]byte(db), []byte(key), values[key]})
		}
	}
}

// Restore takes over a saved state. Unfinished downloads are issued again, under this service's Config.
func (s *Service) Restore(data []byte) error {
	var state savedState
	err := stateFormat.Read(data, state.read)
	if err != nil {
		return err
	}
	if err := s.restore(&state); err != nil {
		return fmt.Errorf("the saved event loop is damaged: %w", err)
	}
	return nil
}

func (s *Service) restore(state *savedState) error {
	if len(state.Timers) > maxTimers || state.Sequence < 0 || state.Sequence > math.MaxInt64/2 {
		return errors.New("too many timers")
	}
	if loop := state.Loop; loop != nil && (loop.Period <= 0 || loop.Period > int64(time.Second) || loop.Due < 0) {
		return errors.New("a main loop with an impossible rate")
	}
	s.sequence, s.timers, s.loop, s.burst = state.Sequence, state.Timers, state.Loop, state.Burst
	heap.Init(&s.timers)
	if state.LastID == 0 && len(state.Transfers) == 0 && len(state.Stored) == 0 {
		return nil
	}
	io := s.transfers()
	io.lastID = state.LastID
	for _, saved := range state.Transfers {
		if err := io.restore(saved); err != nil {
			return err
		}
	}
	for _, entry := range state.Stored {
		if err := io.memory.put(string(entry.Database), string(entry.Key), entry.Value); err != nil {
			return err
		}
	}
	return nil
}

func (io *transfers) restore(saved savedTransfer) error {
	if err := io.admit(saved.Operation, saved.Name, saved.Key); err != nil {
		return err
	}
	t := &transfer{request: saved.request}
	switch {
	case t.ID == 0 || io.byID[t.ID] != nil:
		return errors.New("a transfer without a number of its own")
	case saved.Result == nil && t.Operation != opDownload:
		return errors.New("an unfinished storage operation")
	case saved.Result == nil:
		io.unsent = append(io.unsent, t)
	case !io.reserve(len(saved.Result.Data)):
		return errTooLarge
	default:
		t.result = *saved.Result
		t.done.Store(true)
	}
	io.byID[t.ID] = t
	if t.Callback != 0 {
		io.queue = append(io.queue, t)
	}
	return nil
}
