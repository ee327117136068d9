// Package profile collects samples of a guest's stacks, and writes them in pprof's format.
package profile

import (
	"encoding/binary"
	"slices"
	"sync"
	"time"
)

// Frame is a frame of a source function. Offset is its instruction in the source module, or zero if unknown.
type Frame struct{ Func, Offset uint32 }

// Omitted stands for frames that a sample lacks.
var Omitted = Frame{Func: ^uint32(0)}

// Sample is a stack, with the processor time that it stands for.
type Sample struct {
	// Frames is innermost first.
	Frames []Frame
	// Engine is what ran the innermost frame.
	Engine string
	Thread uint32
	Time   time.Duration
}

// Recorder adds up the samples of equal stacks. It is safe for concurrent use.
type Recorder struct {
	begun time.Time

	mu     sync.Mutex
	totals []total // in the order of their first samples
	index  map[string]int
	frames int // in all totals
	key    []byte
}

type total struct {
	Sample
	count int64
}

// NewRecorder begins a profile.
func NewRecorder() *Recorder { return &Recorder{begun: time.Now(), index: map[string]int{}} }

// Add records a sample, and does not keep its frames.
func (r *Recorder) Add(s Sample) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.key = append(binary.AppendUvarint(r.key[:0], uint64(s.Thread)), s.Engine...)
	r.key = append(r.key, 0)
	for _, f := range s.Frames {
		r.key = binary.AppendUvarint(binary.AppendUvarint(r.key, uint64(f.Func)), uint64(f.Offset))
	}
	if i, known := r.index[string(r.key)]; known {
		r.totals[i].Time += s.Time
		r.totals[i].count++
		return
	}
	s.Frames = slices.Clone(s.Frames)
	r.index[string(r.key)], r.frames = len(r.totals), r.frames+len(s.Frames)
	r.totals = append(r.totals, total{s, 1})
}

// FirstPeriod is the period of a new profile. Tests lower it.
var FirstPeriod = 500 * time.Microsecond

// Period returns the processor time that should now lie between samples. It doubles with every million frames
// that are kept, because a recursive program has ever new stacks.
func (r *Recorder) Period() time.Duration {
	const framesPerDoubling, mostDoublings = 1 << 20, 20
	r.mu.Lock()
	defer r.mu.Unlock()
	return FirstPeriod << min(r.frames/framesPerDoubling, mostDoublings)
}
