package mp3

// Scale factors come in four groups, each with its own number of bits.
type groups = [4]int

var (
	// How many factors each group has, by the granule's division.
	groupsIn1 = [3]groups{{6, 5, 5, 5}, {9, 9, 9, 9}, {8, 9, 9, 9}}
	groupsIn2 = [6][3]groups{
		{{6, 5, 5, 5}, {9, 9, 9, 9}, {6, 9, 9, 9}},
		{{6, 5, 7, 3}, {9, 9, 12, 6}, {6, 9, 12, 6}},
		{{11, 10}, {18, 18}, {15, 18}},
		{{7, 7, 7}, {12, 12, 12}, {6, 15, 12}},
		{{6, 6, 6, 3}, {12, 9, 9, 6}, {6, 12, 9, 6}},
		{{8, 8, 5}, {15, 12, 9}, {6, 18, 9}},
	}
	lowWidths  = [16]int{0, 0, 0, 0, 3, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4}
	highWidths = [16]int{0, 1, 2, 3, 0, 1, 2, 3, 1, 2, 3, 1, 2, 3, 2, 3}
)

// readFactorsIn1 reads the scale factors of MPEG 1, which may repeat those of the block's first granule.
func (g *granule) readFactorsIn1(r *bitReader, first *granule) {
	low, high := lowWidths[g.factorCoding], highWidths[g.factorCoding]
	widths, band := groups{low, low, high, high}, 0
	for group, count := range groupsIn1[g.division] {
		for range count {
			if g.reused[group] && g.division == longBands {
				g.factors[band] = first.factors[band]
			} else {
				g.factors[band] = r.bits(widths[group])
			}
			band++
		}
	}
}

// readFactorsIn2 reads those of MPEG 2 and 2.5. In the right channel of intensity stereo they are positions.
func (g *granule) readFactorsIn2(r *bitReader, arePositions bool) {
	row, widths := factorWidths(g.factorCoding)
	if arePositions {
		row, widths = positionWidths(g.factorCoding >> 1)
	}
	g.boosted = row == 2
	band := 0
	for group, count := range groupsIn2[row][g.division] {
		for range count {
			g.factors[band] = r.bits(widths[group])
			band++
		}
	}
}

// factorWidths and positionWidths return a row of groupsIn2, and the bits of each group.
func factorWidths(coding int) (int, groups) {
	switch {
	case coding < 400:
		return 0, groups{coding / 80, coding / 16 % 5, coding / 4 % 4, coding % 4}
	case coding < 500:
		coding -= 400
		return 1, groups{coding / 20, coding / 4 % 5, coding % 4}
	default:
		coding -= 500
		return 2, groups{coding / 3, coding % 3}
	}
}

func positionWidths(coding int) (int, groups) {
	switch {
	case coding < 180:
		return 3, groups{coding / 36, coding / 6 % 6, coding % 6}
	case coding < 244:
		coding -= 180
		return 4, groups{coding / 16, coding / 4 % 4, coding % 4}
	default:
		coding -= 244
		return 5, groups{coding / 3, coding % 3}
	}
}
