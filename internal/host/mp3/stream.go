package mp3

import "bytes"

// decoderDelay is the number of frames by which every decoder lags.
const decoderDelay = 529

// stream is a file that is being decoded.
type stream struct {
	decoder decoder
	// The encoder's silence is left out: frames begins after skipped.
	skipped, frames int64
}

// openStream returns nil for a file that cannot be decoded.
func openStream(file []byte) *stream {
	x := newIndex(withoutTags(file))
	if len(x.blocks) == 0 {
		return nil
	}
	skipped, padding := silenceIn(x.file[x.blocks[0].start:])
	all := int64(len(x.blocks)) * int64(x.first.frames())
	return &stream{decoder: decoder{index: x}, skipped: skipped, frames: max(all-skipped-padding, 0)}
}

// withoutTags drops ID3 tags at both ends. Their contents could be taken for sound.
func withoutTags(file []byte) []byte {
	const tagHeaderSize, trailerSize = 10, 128
	for len(file) >= tagHeaderSize && bytes.HasPrefix(file, []byte("ID3")) {
		size := 0
		for _, digit := range file[6:tagHeaderSize] {
			size = size<<7 | int(digit&0x7f)
		}
		file = file[min(tagHeaderSize+size, len(file)):]
	}
	if end := len(file) - trailerSize; end >= 0 && bytes.HasPrefix(file[end:], []byte("TAG")) {
		return file[:end]
	}
	return file
}

// silenceIn returns how many frames at each end are not the recording's, as LAME's header in the first block tells.
func silenceIn(file []byte) (before, after int64) {
	const latestStart, delayField = 42, 21
	start := file[:min(len(file), latestStart)]
	at := max(bytes.Index(start, []byte("Xing")), bytes.Index(start, []byte("Info")))
	if at < 0 || len(file) < at+8 {
		return 0, 0
	}
	block := int64(576)
	if isMPEG1 := file[1]&0x08 != 0; isMPEG1 {
		block *= 2
	}
	present := file[at+7]
	at += 8
	for bit, size := range []int{4, 4, 100, 4} { // the counts of blocks and bytes, a table for seeking, the quality
		at += int(present>>bit&1) * size
	}
	if len(file) < at+delayField+3 || file[at] == 0 {
		return block, 0
	}
	field := file[at+delayField:]
	delay, padding := int64(field[0])<<4|int64(field[1])>>4, int64(field[1]&15)<<8|int64(field[2])
	return block + delay + decoderDelay, max(padding-decoderDelay, 0)
}

// readAt returns how many frames it has read.
func (s *stream) readAt(to []byte, first int64) int {
	if first < 0 || first >= s.frames {
		return 0
	}
	to = to[:min(int64(len(to)), (s.frames-first)*frameSize)]
	blockSize := int64(s.decoder.first.frames()) * frameSize
	for done := 0; done < len(to); {
		at := (first+s.skipped)*frameSize + int64(done)
		done += copy(to[done:], s.decoder.block(int(at / blockSize))[at%blockSize:])
	}
	return len(to) / frameSize
}
