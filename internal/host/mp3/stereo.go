package mp3

import (
	"math"
	"slices"
)

// separate turns joint stereo into left and right.
func separate(h header, left, right *granule) {
	var shared [maxBands]bool
	if h.intensity {
		shared = right.silentTop()
	}
	for i, b := range right.bands {
		first, second := left.lines[b.start:b.end], right.lines[b.start:b.end]
		position, hasPosition := right.position(h, i)
		switch {
		case shared[i] && hasPosition:
			toLeft, toRight := panning(h, position, right.factorCoding&1)
			for j, line := range first {
				first[j], second[j] = line*toLeft, line*toRight
			}
		case h.midSide:
			for j, mid := range first {
				first[j], second[j] = (mid+second[j])/math.Sqrt2, (mid-second[j])/math.Sqrt2
			}
		}
	}
}

// silentTop marks the bands above the last that has sound, in each window. Intensity stereo begins there.
func (g *granule) silentTop() (silent [maxBands]bool) {
	var heard [3]bool
	for i, b := range slices.Backward(g.bands) {
		hasSound := slices.ContainsFunc(g.lines[b.start:b.end], func(line float32) bool { return line != 0 })
		if b.window == longWindow {
			heard[0] = heard[0] || hasSound
			silent[i] = heard == [3]bool{}
		} else {
			heard[b.window] = heard[b.window] || hasSound
			silent[i] = !heard[b.window]
		}
	}
	return silent
}

// position says where a band lies between the speakers. The top band has no scale factor, and follows the one below.
func (g *granule) position(h header, band int) (position int, ok bool) {
	windows := 3
	if g.division == longBands {
		windows = 1
	}
	if band >= len(g.bands)-windows {
		band -= windows
	}
	// MPEG 2 reserves each band's highest value instead, but this is how SDL_mixer on a desktop plays it.
	const none = 7
	position = g.factors[band]
	return position, position < none || position > none && !h.mpeg1
}

func panning(h header, position, steepness int) (left, right float32) {
	if h.mpeg1 {
		sin, cos := math.Sincos(float64(position) * math.Pi / 12)
		return float32(sin / (sin + cos)), float32(cos / (sin + cos))
	}
	quarters := (position + 1) / 2 << steepness
	far := float32(math.Exp2(-float64(quarters) / 4))
	if position%2 == 1 {
		return far, 1
	}
	return 1, far
}
