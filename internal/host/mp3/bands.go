package mp3

// band is a run of frequency lines that share a scale factor.
type band struct {
	start, end int
	window     int // which of the three short windows, or longWindow
}

const longWindow = -1

// A granule is divided into bands in one of three ways.
const (
	longBands = iota
	shortBands
	mixedBands // long at the bottom, and short above
)

var bandsByRate = func() map[int][3][]band {
	long22 := []int{0, 6, 12, 18, 24, 30, 36, 44, 54, 66, 80, 96, 116, 140, 168, 200, 238, 284, 336, 396, 464, 522, 576}
	at16 := divide(long22, []int{0, 4, 8, 12, 18, 26, 36, 48, 62, 80, 104, 134, 174, 192})
	return map[int][3][]band{
		48000: divide([]int{0, 4, 8, 12, 16, 20, 24, 30, 36, 42, 50, 60, 72, 88, 106, 128, 156, 190, 230, 276, 330, 384, 576},
			[]int{0, 4, 8, 12, 16, 22, 28, 38, 50, 64, 80, 100, 126, 192}),
		44100: divide([]int{0, 4, 8, 12, 16, 20, 24, 30, 36, 44, 52, 62, 74, 90, 110, 134, 162, 196, 238, 288, 342, 418, 576},
			[]int{0, 4, 8, 12, 16, 22, 30, 40, 52, 66, 84, 106, 136, 192}),
		32000: divide([]int{0, 4, 8, 12, 16, 20, 24, 30, 36, 44, 54, 66, 82, 102, 126, 156, 194, 240, 296, 364, 448, 550, 576},
			[]int{0, 4, 8, 12, 16, 22, 30, 42, 58, 78, 104, 138, 180, 192}),
		24000: divide([]int{0, 6, 12, 18, 24, 30, 36, 44, 54, 66, 80, 96, 114, 136, 162, 194, 232, 278, 332, 394, 464, 540, 576},
			[]int{0, 4, 8, 12, 18, 26, 36, 48, 62, 80, 104, 136, 180, 192}),
		22050: divide(long22, []int{0, 4, 8, 12, 18, 24, 32, 42, 56, 74, 100, 132, 174, 192}),
		16000: at16, 12000: at16, 11025: at16,
		8000: divide([]int{0, 12, 24, 36, 48, 60, 72, 88, 108, 132, 160, 192, 232, 280, 336, 400, 476, 566, 568, 570, 572, 574, 576},
			[]int{0, 8, 16, 24, 36, 52, 72, 96, 124, 160, 162, 164, 166, 192}),
	}
}()

// divide lists the bands in the order of the file, given the edges in a long window and in a short one.
func divide(longEdges, shortEdges []int) (bands [3][]band) {
	for i, end := range shortEdges[1:] {
		start, width := 3*shortEdges[i], end-shortEdges[i]
		for window := range 3 {
			bands[shortBands] = append(bands[shortBands], band{start + window*width, start + (window+1)*width, window})
		}
	}
	upper := bands[shortBands][3*3:]
	for i, end := range longEdges[1:] {
		b := band{longEdges[i], end, longWindow}
		bands[longBands] = append(bands[longBands], b)
		if end <= upper[0].start {
			bands[mixedBands] = append(bands[mixedBands], b)
		}
	}
	bands[mixedBands] = append(bands[mixedBands], upper...)
	return bands
}
