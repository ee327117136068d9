package mp3

// The shapes of a granule's window.
const (
	normalShape = iota
	startShape
	shortShape
	stopShape
)

const maxBands = 39

// granule is one channel's part of a granule: its side information, and then what is decoded with that.
type granule struct {
	size            int // of its data, in bits
	pairs           int // how many pairs of lines may exceed one
	gain            int
	factorCoding    int
	shape           int
	mixed           bool
	tables          [3]int // for each region of pairs
	regionBands     [2]int // how many bands the first two regions have
	windowGains     [3]int
	boosted, coarse bool // its scale factors
	plainQuads      bool
	reused          [4]bool // which groups of scale factors are those of the block's first granule

	division int
	bands    []band
	factors  [maxBands]int
	lines    [granuleSize]float32
}

// readSideInformation fills in a block's granules, and returns how many bytes early their data begins.
func readSideInformation(r *bitReader, h header, granules *[2][2]granule) (borrowed int) {
	*granules = [2][2]granule{}
	if h.mpeg1 {
		borrowed = r.bits(9)
		r.at += 7 - 2*h.channels // private bits
		for channel := range h.channels {
			for group := range 4 {
				granules[1][channel].reused[group] = r.flag()
			}
		}
	} else {
		borrowed = r.bits(8)
		r.at += h.channels
	}
	for i := range h.granules() {
		for channel := range h.channels {
			granules[i][channel].readSide(r, h)
		}
	}
	return borrowed
}

func (g *granule) readSide(r *bitReader, h header) {
	g.size = r.bits(12)
	g.pairs = min(r.bits(9), granuleSize/2)
	g.gain = r.bits(8)
	if h.mpeg1 {
		g.factorCoding = r.bits(4)
	} else {
		g.factorCoding = r.bits(9)
	}
	if isSwitched := r.flag(); isSwitched {
		g.readSwitchedWindow(r)
	} else {
		g.tables = [3]int{r.bits(5), r.bits(5), r.bits(5)}
		g.regionBands = [2]int{r.bits(4) + 1, r.bits(3) + 1}
	}
	if h.mpeg1 {
		g.boosted = r.flag()
	}
	g.coarse = r.flag()
	g.plainQuads = r.flag()
	g.bands = bandsByRate[h.rate][g.division]
}

func (g *granule) readSwitchedWindow(r *bitReader) {
	g.shape = r.bits(2)
	g.mixed = r.flag()
	g.tables = [3]int{r.bits(5), r.bits(5)}
	g.windowGains = [3]int{r.bits(3), r.bits(3), r.bits(3)}
	g.regionBands = [2]int{8, maxBands}
	switch {
	case g.shape == shortShape && g.mixed:
		g.division = mixedBands
	case g.shape == shortShape:
		g.division, g.regionBands[0] = shortBands, 9
	}
}
