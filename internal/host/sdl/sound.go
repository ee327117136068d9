package sdl

import (
	"errors"

	"github.com/emterp/emterp/internal/host"
)

// Sound is a piece of what the speaker plays. It points into guest memory, and is valid until the guest runs on.
type Sound struct {
	Rate    int
	Gap     int64
	Samples []byte
}

// The limits of runtime/SDL2/audio.h and audio_speaker.c.
const (
	minRate, maxRate = 1000, 384000
	maxSoundFrames   = 2048
	soundFrameSize   = 4
)

// play(samples, frames, rate, gap) hands over sound. The guest paces it by the clock, so it never waits.
func (s *Service) play(c *host.Call) host.Status {
	if s.config.OnSound == nil {
		return host.Done
	}
	frames, rate, gap := c.U32(1), c.U32(2), int64(c.Stack[3])
	samples, ok := c.Read(c.U32(0), frames*soundFrameSize)
	if !ok || frames > maxSoundFrames || rate < minRate || rate > maxRate || gap < 0 {
		return c.Trap(errors.New("the program has overwritten SDL's speaker"))
	}
	if err := s.config.OnSound(Sound{Rate: int(rate), Gap: gap, Samples: samples}); err != nil {
		return c.Trap(err)
	}
	return host.Done
}
