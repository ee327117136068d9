package profile

import (
	"io"
	"slices"
	"time"

	pprof "github.com/google/pprof/profile"
)

// Call is a call as the source sees it. File is empty without debug information.
type Call struct {
	Name, File string
	Line       int
}

// Write writes the samples so far, gzipped. describe returns the calls in a frame, innermost first.
func (r *Recorder) Write(w io.Writer, describe func(Frame) []Call) error {
	r.mu.Lock()
	totals := slices.Clone(r.totals)
	r.mu.Unlock()
	cpu := &pprof.ValueType{Type: "cpu", Unit: "nanoseconds"}
	b := builder{describe: describe, locations: map[Frame]*pprof.Location{}, functions: map[Call]*pprof.Function{}, out: &pprof.Profile{
		SampleType: []*pprof.ValueType{{Type: "samples", Unit: "count"}, cpu}, PeriodType: cpu, Period: FirstPeriod.Nanoseconds(),
		TimeNanos: r.begun.UnixNano(), DurationNanos: time.Since(r.begun).Nanoseconds(),
		// This tells pprof not to look for a binary to take names from.
		Mapping: []*pprof.Mapping{{ID: 1, File: "guest", HasFunctions: true, HasFilenames: true, HasLineNumbers: true, HasInlineFrames: true}},
	}}
	for _, t := range totals {
		b.addSample(t)
	}
	return b.out.Write(w)
}

type builder struct {
	out       *pprof.Profile
	describe  func(Frame) []Call
	locations map[Frame]*pprof.Location
	functions map[Call]*pprof.Function // without lines
}

func (b *builder) addSample(t total) {
	s := &pprof.Sample{
		Value: []int64{t.count, t.Time.Nanoseconds()},
		Label: map[string][]string{"engine": {t.Engine}}, NumLabel: map[string][]int64{"thread": {int64(t.Thread)}},
	}
	for _, f := range t.Frames {
		s.Location = append(s.Location, b.location(f))
	}
	b.out.Sample = append(b.out.Sample, s)
}

func (b *builder) location(f Frame) *pprof.Location {
	if known := b.locations[f]; known != nil {
		return known
	}
	calls := []Call{{Name: "[further frames]"}}
	if f != Omitted {
		calls = b.describe(f)
	}
	l := &pprof.Location{ID: uint64(len(b.locations) + 1), Mapping: b.out.Mapping[0], Address: uint64(f.Offset)}
	for _, call := range calls {
		l.Line = append(l.Line, pprof.Line{Function: b.function(call), Line: int64(call.Line)})
	}
	b.locations[f], b.out.Location = l, append(b.out.Location, l)
	return l
}

func (b *builder) function(call Call) *pprof.Function {
	call.Line = 0
	if b.functions[call] == nil {
		// With a SystemName, pprof would cut a C++ name down.
		f := &pprof.Function{ID: uint64(len(b.functions) + 1), Name: call.Name, Filename: call.File}
		b.functions[call], b.out.Function = f, append(b.out.Function, f)
	}
	return b.functions[call]
}
