package mp3

import (
	"bytes"
	"io"

	"github.com/hajimehoshi/go-mp3"
)

const (
	frameSize = 4 // two samples of 16 bits
	// runUp is how many frames are decoded and dropped before a place that is sought. A block of the file
	// borrows bits from those before it, and so this many make the result that of a read from the start.
	runUp = 32 * 1152
	// decoderDelay is the number of frames by which every decoder lags.
	decoderDelay = 529
)

// stream is a file that is being decoded.
type stream struct {
	decoder *mp3.Decoder
	// The encoder's silence is left out: frames begins after skipped.
	skipped, frames int64
	next            int64 // the frame that the decoder gives next, with those skipped; negative if unknown
}

// attempt runs a step of the decoder, which panics on some damaged files.
func attempt(step func() error) (ok bool) {
	defer func() { _ = recover() }()
	return step() == nil
}

// openStream returns nil for a file that cannot be decoded.
func openStream(file []byte) *stream {
	file = withoutTags(file)
	s := new(stream)
	opened := attempt(func() (err error) {
		s.decoder, err = mp3.NewDecoder(bytes.NewReader(file))
		return err
	})
	if !opened {
		return nil
	}
	skipped, padding := silenceIn(file)
	s.skipped, s.frames = skipped, max(s.decoder.Length()/frameSize-skipped-padding, 0)
	return s
}

// withoutTags drops ID3 tags at both ends. The decoder would trust their sizes, or take their text for sound.
func withoutTags(file []byte) []byte {
	const headerSize, trailerSize = 10, 128
	for len(file) >= headerSize && bytes.HasPrefix(file, []byte("ID3")) {
		size := 0
		for _, digit := range file[6:headerSize] {
			size = size<<7 | int(digit&0x7f)
		}
		file = file[min(headerSize+size, len(file)):]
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

// readAt returns how many frames it has read. Damage ends the sound.
func (s *stream) readAt(to []byte, first int64) int {
	if first < 0 || first >= s.frames || !s.seek(first+s.skipped) {
		return 0
	}
	to = to[:min(int64(len(to)), (s.frames-first)*frameSize)]
	size := 0
	complete := attempt(func() (err error) {
		size, err = io.ReadFull(s.decoder, to)
		return err
	})
	if s.next += int64(size / frameSize); !complete {
		s.next = -1
	}
	return size / frameSize
}

// seek goes back ever further, since the decoder may fail on the first blocks, which lack their borrowed bits.
func (s *stream) seek(frame int64) bool {
	for back := int64(runUp); s.next != frame; back *= 2 {
		start := max(frame-back, 0)
		arrived := attempt(func() error {
			if _, err := s.decoder.Seek(start*frameSize, io.SeekStart); err != nil {
				return err
			}
			_, err := io.CopyN(io.Discard, s.decoder, (frame-start)*frameSize)
			return err
		})
		if s.next = frame; !arrived {
			s.next = -1
		}
		if start == 0 {
			return arrived
		}
	}
	return true
}
