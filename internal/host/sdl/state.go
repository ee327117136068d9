package sdl

import (
	"slices"
	"time"

	"github.com/emterp/emterp/internal/state/record"
)

var stateFormat = record.Format{Name: "SDL", Version: 2}

// Save takes in the queue's events too. It returns nil for a guest that has not used SDL.
func (s *Service) Save() (record.Parts, error) {
	if s.config.Queue != nil {
		s.Pending = s.config.Queue.moveTo(s.Pending, s.env)
	}
	if s.Screen == 0 && s.Simultaneous == 0 && len(s.Pending) == 0 {
		return nil, nil
	}
	w := stateFormat.NewWriter()
	w.U32(s.Screen)
	w.Signed(int64(s.Played))
	w.U64(uint64(s.Simultaneous))
	w.Flag(s.NoWaitSinceFrame)
	record.WriteList(w, s.Pending, func(e Event) {
		for _, field := range e.fields() {
			w.Signed(int64(field))
		}
	})
	return w.Parts(), nil
}

func (s *state) read(r *record.Reader) {
	if r.Version == 1 {
		r.JSON(s, maxPending)
		return
	}
	s.Screen = r.U32()
	s.Played = time.Duration(r.Signed(64))
	s.Simultaneous = uint(r.U64())
	s.NoWaitSinceFrame = r.Flag()
	field := func() int32 { return int32(r.Signed(32)) }
	s.Pending = record.ReadList(r, maxPending, func() Event {
		return eventOf([...]int32{field(), field(), field(), field(), field()})
	})
}

// Restore takes over a saved state, and passes over the part of the script that has been played.
func (s *Service) Restore(data []byte) error {
	if err := stateFormat.Read(data, s.read); err != nil {
		return err
	}
	script := s.config.Script
	first, _ := slices.BinarySearchFunc(script, s.Played, Event.compareTime)
	next := first
	for next < len(script) && script[next].At == s.Played && uint(next-first) < s.Simultaneous {
		next++
	}
	s.config.Script = script[next:]
	return nil
}
