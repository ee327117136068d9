package mp3

import (
	"math"
	"sync"
)

// tree decodes a Huffman code. A branch is the index of a node or, if negative, the complement of the values.
type tree [][2]int16

const quadTable = 32

// escapeBits is how many further bits a value of 15 has, in the tables from 16 on.
var escapeBits = [16]int{1, 2, 3, 4, 6, 8, 10, 13, 4, 5, 6, 7, 8, 9, 11, 13}

var trees = sync.OnceValue(func() (all [quadTable + 1]tree) {
	for table, codes := range huffmanCodes {
		all[table].grow(&codes, 0)
	}
	for table := 16; table < quadTable; table++ {
		all[table] = all[table&^7]
	}
	return all
})

// grow takes the codes that lie under one branch at the given depth, and returns that branch.
func (t *tree) grow(codes *[]uint16, depth int) int16 {
	if code := (*codes)[0]; int(code>>8) == depth {
		*codes = (*codes)[1:]
		return ^int16(code & 0xff)
	}
	node := len(*t)
	*t = append(*t, [2]int16{})
	branches := [2]int16{t.grow(codes, depth+1), t.grow(codes, depth+1)}
	(*t)[node] = branches
	return int16(node)
}

// read gives zero for a table without codes.
func (t tree) read(r *bitReader) int {
	if t == nil {
		return 0
	}
	branch := t[0][r.bit()]
	for branch >= 0 {
		branch = t[branch][r.bit()]
	}
	return int(^branch)
}

// readLines reads the frequency lines up to the bit end: three regions of pairs, and then fours of -1, 0 or 1.
func (g *granule) readLines(r *bitReader, end int) {
	trees, line := trees(), 0
	for region, bands := range [3]int{g.regionBands[0], g.regionBands[0] + g.regionBands[1], maxBands} {
		table, escape := g.tables[region], 0
		if table >= 16 {
			escape = escapeBits[table-16]
		}
		regionEnd := min(g.bands[min(bands, len(g.bands))-1].end, 2*g.pairs)
		for ; line < regionEnd; line += 2 {
			pair := trees[table].read(r)
			g.lines[line] = readLine(r, pair>>4, escape)
			g.lines[line+1] = readLine(r, pair&15, escape)
		}
	}
	for ; line < granuleSize && r.at < end; line += 4 {
		var values int
		if g.plainQuads {
			values = ^r.bits(4)
		} else {
			values = trees[quadTable].read(r)
		}
		var quad [4]float32
		for i := range quad {
			quad[i] = readLine(r, values>>(3-i)&1, 0)
		}
		if r.at <= end { // otherwise it was padding
			copy(g.lines[line:], quad[:])
		}
	}
}

// readLine completes a value with its further bits and its sign, and raises it to the power of 4/3.
func readLine(r *bitReader, value, escape int) float32 {
	if value == 0 {
		return 0
	}
	if value == 15 {
		value += r.bits(escape)
	}
	line := float32(float64(value) * math.Cbrt(float64(value)))
	if r.flag() {
		return -line
	}
	return line
}

var boosts = [maxBands]int{11: 1, 1, 1, 1, 2, 2, 3, 3, 3, 2}

// scale applies the gains and scale factors.
func (g *granule) scale() {
	const unitGain = 210
	step := 2
	if g.coarse {
		step = 4
	}
	for i, b := range g.bands {
		quarters := g.gain - unitGain - step*g.factors[i]
		if b.window != longWindow {
			quarters -= 8 * g.windowGains[b.window]
		} else if g.boosted {
			quarters -= step * boosts[i]
		}
		factor := float32(math.Exp2(float64(quarters) / 4))
		for line := b.start; line < b.end; line++ {
			g.lines[line] *= factor
		}
	}
}
