package mp3

// A file is a series of blocks, which the standard calls frames. Each has one or two granules of sound.
const (
	headerSize  = 4
	granuleSize = 576 // in frames of sound, and in frequency lines
)

type header struct {
	mpeg1, checksum    bool
	rate, size         int
	channels           int
	midSide, intensity bool
}

var (
	// By the version's bits: MPEG 2.5, none, MPEG 2, MPEG 1.
	rates       = [4][4]int{{11025, 12000, 8000}, {}, {22050, 24000, 16000}, {44100, 48000, 32000}}
	kilobitsIn1 = [16]int{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}
	kilobitsIn2 = [16]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}
)

// parseHeader reports whether data begins with a whole block of layer 3.
func parseHeader(data []byte) (h header, ok bool) {
	const jointStereo, mono = 1, 3
	if len(data) < headerSize || data[0] != 0xff || data[1]&0xe6 != 0xe2 {
		return h, false
	}
	version, mode := data[1]>>3&3, data[3]>>6
	h = header{mpeg1: version == 3, checksum: data[1]&1 == 0, rate: rates[version][data[2]>>2&3], channels: 2}
	kilobits := kilobitsIn2[data[2]>>4]
	if h.mpeg1 {
		kilobits = kilobitsIn1[data[2]>>4]
	}
	if h.rate == 0 || kilobits == 0 {
		return h, false
	}
	switch mode {
	case mono:
		h.channels = 1
	case jointStereo:
		h.midSide, h.intensity = data[3]&0x20 != 0, data[3]&0x10 != 0
	}
	h.size = h.frames()/8*kilobits*1000/h.rate + int(data[2]>>1&1)
	return h, h.size >= h.dataStart() && h.size <= len(data)
}

func (h header) granules() int {
	if h.mpeg1 {
		return 2
	}
	return 1
}

func (h header) frames() int { return h.granules() * granuleSize }

func (h header) sideStart() int {
	if h.checksum {
		return headerSize + 2
	}
	return headerSize
}

// dataStart is where the side information ends.
func (h header) dataStart() int {
	sizes := [2][2]int{{9, 17}, {17, 32}}
	return h.sideStart() + sizes[h.granules()-1][h.channels-1]
}

// index finds any block of a file at once.
type index struct {
	file   []byte
	first  header
	blocks []block
	// data joins what follows each block's side information, since a block's data may begin in earlier blocks.
	data []byte
}

// block holds offsets into the index's file and data.
type block struct{ start, data int32 }

// newIndex passes over whatever is not a block at the rate of the first.
func newIndex(file []byte) *index {
	x := &index{file: file, data: make([]byte, 0, len(file))}
	inStep := false
	for at := 0; at < len(file); {
		h, ok := parseHeader(file[at:])
		ok = ok && (x.blocks == nil || h.rate == x.first.rate)
		if inStep = ok && (inStep || isConfirmed(h, file[at+h.size:])); !inStep {
			at++
			continue
		}
		if x.blocks == nil {
			x.first = h
		}
		x.blocks = append(x.blocks, block{int32(at), int32(len(x.data))})
		x.data = append(x.data, file[at+h.dataStart():at+h.size]...)
		at += h.size
	}
	return x
}

// isConfirmed reports whether what follows a header's block shows that the header is not there by chance.
func isConfirmed(h header, rest []byte) bool {
	next, _ := parseHeader(rest)
	return len(rest) == 0 || next.rate == h.rate
}
