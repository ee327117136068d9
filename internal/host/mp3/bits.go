package mp3

// bitReader reads the highest bit first, and gives zeros beyond its data.
type bitReader struct {
	data []byte
	at   int // in bits
}

func (r *bitReader) bit() int {
	index, shift := r.at>>3, 7-r.at&7
	r.at++
	if index >= len(r.data) {
		return 0
	}
	return int(r.data[index] >> shift & 1)
}

func (r *bitReader) flag() bool { return r.bit() != 0 }

func (r *bitReader) bits(count int) (value int) {
	for range count {
		value = value<<1 | r.bit()
	}
	return value
}
