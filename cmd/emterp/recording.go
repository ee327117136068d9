package main

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/emterp/emterp/emterp"
)

const (
	waveHeaderSize = 44
	waveFrameSize  = 4
	maxWaveBytes   = math.MaxUint32 - waveHeaderSize
	silentRate     = 44100 // stands in the header until there is sound
)

// recording writes sound to a WAV file, which is whole after each piece, however the process ends.
type recording struct {
	path string
	file *os.File
	size int64
}

// startRecording makes the file at once, so that a silent program leaves an empty recording and not an earlier one.
func startRecording(path string) (*recording, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return &recording{path: path, file: file}, writeWaveHeader(io.NewOffsetWriter(file, 0), silentRate, 0)
}

func (r *recording) add(sound emterp.Sound) error {
	if err := r.write(sound); err != nil {
		return &statusError{statusFailure, err} // the guest is not at fault
	}
	return nil
}

func (r *recording) write(sound emterp.Sound) error {
	// A gap is left as a hole, which reads as silence.
	start := r.size + min(sound.Gap, maxWaveBytes)*waveFrameSize
	if start+int64(len(sound.Samples)) > maxWaveBytes {
		return fmt.Errorf("%s has reached the 4 GiB that a WAV file can hold: end the program sooner, or leave out --audio", r.path)
	}
	if _, err := r.file.WriteAt(sound.Samples, waveHeaderSize+start); err != nil {
		return err
	}
	r.size = start + int64(len(sound.Samples))
	return writeWaveHeader(io.NewOffsetWriter(r.file, 0), uint32(sound.Rate), uint32(r.size))
}

func writeWaveHeader(w io.Writer, rate, size uint32) error {
	tag := func(text string) [4]byte { return [4]byte([]byte(text)) }
	return binary.Write(w, binary.LittleEndian, struct {
		RIFF               [4]byte
		Rest               uint32
		WAVE, Format       [4]byte
		FormatSize         uint32
		Encoding, Channels uint16
		Rate, ByteRate     uint32
		FrameSize, Bits    uint16
		Data               [4]byte
		Size               uint32
	}{
		tag("RIFF"), waveHeaderSize - 8 + size, tag("WAVE"), tag("fmt "), 16,
		1, 2, rate, rate * waveFrameSize, waveFrameSize, 16, tag("data"), size,
	})
}
