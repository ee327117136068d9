package profile

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestSamplesBecomeRarerAfterEachMillionFrames(t *testing.T) {
	if testkit.RanCapped(t, 128<<20) {
		return
	}
	r, frames := NewRecorder(), make([]Frame, 128)
	for doublings := range 3 {
		assert.Equal(t, FirstPeriod<<doublings, r.Period())
		for range (1 << 20) / len(frames) {
			frames[0].Offset++
			r.Add(Sample{Frames: frames})
			r.Add(Sample{Frames: frames}) // an equal stack costs nothing
		}
	}
}
