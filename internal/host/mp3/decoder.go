package mp3

import (
	"encoding/binary"
	"math"
)

const frameSize = 4 // two samples of 16 bits

// decoder decodes any block of a file, to the same samples in whatever order they are asked for.
type decoder struct {
	*index
	next         int // the block that the synthesizers are ready for
	synthesizers [2]synthesizer
	granules     [2][2]granule
	samples      [2 * granuleSize * frameSize]byte // of the block before next
}

// block returns the samples of a block. They are valid until the next call.
func (d *decoder) block(number int) []byte {
	const runUp = 2 // as many as a synthesizer remembers
	if number != d.next && number != d.next-1 {
		d.next, d.synthesizers = max(number-runUp, 0), [2]synthesizer{}
	}
	for ; d.next <= number; d.next++ {
		d.decode(d.blocks[d.next])
	}
	return d.samples[:d.first.frames()*frameSize]
}

func (d *decoder) decode(b block) {
	h, _ := parseHeader(d.file[b.start:])
	borrowed := readSideInformation(&bitReader{data: d.file[int(b.start)+h.sideStart():]}, h, &d.granules)
	// A file that was cut from a longer one lacks the data of its first blocks, which stay silent.
	if start := int(b.data) - borrowed; start >= 0 {
		d.readGranules(&bitReader{data: d.data[start:]}, h)
	}
	for i := range h.granules() {
		var samples [2][granuleSize]float32
		for channel := range h.channels {
			d.synthesizers[channel].play(&d.granules[i][channel], &samples[channel])
		}
		if h.channels == 1 {
			d.synthesizers[1], samples[1] = d.synthesizers[0], samples[0]
		}
		out := d.samples[i*granuleSize*frameSize:]
		for frame := range granuleSize {
			binary.LittleEndian.PutUint16(out[frame*frameSize:], to16Bits(samples[0][frame]))
			binary.LittleEndian.PutUint16(out[frame*frameSize+2:], to16Bits(samples[1][frame]))
		}
	}
}

func (d *decoder) readGranules(r *bitReader, h header) {
	for i := range h.granules() {
		for channel := range h.channels {
			g := &d.granules[i][channel]
			end := r.at + g.size
			if h.mpeg1 {
				g.readFactorsIn1(r, &d.granules[0][channel])
			} else {
				g.readFactorsIn2(r, h.intensity && channel == 1)
			}
			g.readLines(r, end)
			g.scale()
			r.at = end
		}
		if h.midSide || h.intensity {
			separate(h, &d.granules[i][0], &d.granules[i][1])
		}
	}
}

func to16Bits(sample float32) uint16 {
	return uint16(int16(math.RoundToEven(float64(min(max(sample*32768, math.MinInt16), math.MaxInt16)))))
}
