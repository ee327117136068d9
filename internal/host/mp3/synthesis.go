package mp3

import (
	"math"
	"sync"
)

// A granule is 32 subbands of 18 lines each, and becomes 18 slots of 32 samples each.
const subbands, slots = 32, 18

// filters holds the constants of synthesis.
type filters struct {
	keep, cross [8]float32                   // undo the aliasing between subbands
	inverse     [4][2 * slots][slots]float32 // the inverse MDCT with its window, for each shape
	cosines     [64][subbands]float32
	window      [512]float32
}

var sharedFilters = sync.OnceValue(func() *filters {
	f := new(filters)
	for i, c := range [8]float64{-0.6, -0.535, -0.33, -0.185, -0.095, -0.041, -0.0142, -0.0037} {
		f.keep[i], f.cross[i] = float32(1/math.Hypot(1, c)), float32(c/math.Hypot(1, c))
	}
	for k := range slots {
		for t := range 2 * slots {
			for _, shape := range []int{normalShape, startShape, stopShape} {
				f.inverse[shape][t][k] = float32(longWindowAt(shape, t) * mdctCosine(36, t, k))
			}
		}
		for t := range 12 {
			f.inverse[shortShape][6+6*(k%3)+t][k] = float32(sineWindow(12, t) * mdctCosine(12, t, k/3))
		}
	}
	for i := range f.cosines {
		for k := range subbands {
			f.cosines[i][k] = float32(math.Cos(float64((16+i)*(2*k+1)) * math.Pi / 64))
		}
	}
	for i := range f.window {
		f.window[i] = float32(halfWindow[min(i, 512-i)]) / 65536
		if i > 256 && i%64 != 0 {
			f.window[i] = -f.window[i]
		}
	}
	return f
})

func mdctCosine(size, t, k int) float64 {
	return math.Cos(math.Pi / float64(2*size) * float64((2*t+1+size/2)*(2*k+1)))
}

func sineWindow(size, t int) float64 { return math.Sin(math.Pi / float64(size) * (float64(t) + 0.5)) }

func longWindowAt(shape, t int) float64 {
	switch {
	case shape == stopShape:
		return longWindowAt(startShape, 35-t)
	case shape == normalShape || t < 18:
		return sineWindow(36, t)
	case t < 24:
		return 1
	case t < 30:
		return sineWindow(12, t-18)
	default:
		return 0
	}
}

// dot rounds each product, so that no processor fuses it with the sum and gives other samples.
func dot(a, b []float32) (sum float32) {
	for i, value := range b[:len(a)] {
		sum += float32(a[i] * value)
	}
	return sum
}

// synthesizer turns one channel's lines into samples. What it remembers comes from the last two granules alone.
type synthesizer struct {
	overlap [subbands][slots]float32
	history [16][64]float32
	newest  int
}

func (s *synthesizer) play(g *granule, samples *[granuleSize]float32) {
	f := sharedFilters()
	g.interleaveWindows()
	g.removeAliases(f)
	var bySlot [slots][subbands]float32
	for subband := range subbands {
		shape := g.shape
		if g.mixed && subband < 2 {
			shape = normalShape
		}
		inverse, lines := &f.inverse[shape], g.lines[subband*slots:][:slots]
		for slot := range slots {
			value := s.overlap[subband][slot] + dot(lines, inverse[slot][:])
			s.overlap[subband][slot] = dot(lines, inverse[slots+slot][:])
			if subband%2 == 1 && slot%2 == 1 {
				value = -value
			}
			bySlot[slot][subband] = value
		}
	}
	for slot := range slots {
		s.mergeSubbands(f, bySlot[slot][:], samples[slot*subbands:])
	}
}

// interleaveWindows puts the three short windows' lines of each frequency side by side.
func (g *granule) interleaveWindows() {
	lines := g.lines
	for _, b := range g.bands {
		if b.window == longWindow {
			continue
		}
		start := b.start - b.window*(b.end-b.start)
		for i, line := range lines[b.start:b.end] {
			g.lines[start+3*i+b.window] = line
		}
	}
}

func (g *granule) removeAliases(f *filters) {
	longSubbands := [...]int{longBands: subbands, shortBands: 0, mixedBands: 2}[g.division]
	for edge := slots; edge < longSubbands*slots; edge += slots {
		for i := range f.keep {
			below, above := g.lines[edge-1-i], g.lines[edge+i]
			g.lines[edge-1-i] = float32(below*f.keep[i]) - float32(above*f.cross[i])
			g.lines[edge+i] = float32(above*f.keep[i]) + float32(below*f.cross[i])
		}
	}
}

// mergeSubbands is the polyphase filter bank.
func (s *synthesizer) mergeSubbands(f *filters, values, samples []float32) {
	s.newest = (s.newest + 15) % 16
	vector := &s.history[s.newest]
	for i := range 16 { // the other half follows by symmetry
		low, high := dot(values, f.cosines[i][:]), dot(values, f.cosines[48-i][:])
		vector[i], vector[32-i] = low, -low
		vector[48-i], vector[48+i] = high, high
	}
	samples = samples[:subbands]
	clear(samples)
	for age := range 16 {
		half, window := s.history[(s.newest+age)%16][age%2*subbands:][:subbands], f.window[age*subbands:][:subbands]
		for i := range samples {
			samples[i] += float32(half[i] * window[i])
		}
	}
}
