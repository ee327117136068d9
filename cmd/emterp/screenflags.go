package main

import (
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/sys/atomicfile"
)

// screenFlags give an SDL program a screen, a speaker and input without a browser.
type screenFlags struct{ frames, audio, input string }

func (s *screenFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&s.frames, "frames", "", "write each frame that an SDL program presents to `DIR`, as PNG")
	flags.StringVar(&s.audio, "audio", "", "record an SDL program's sound in `FILE`, as WAV")
	flags.StringVar(&s.input, "input", "", "play the key and mouse events in `FILE` to an SDL program")
}

func (s *screenFlags) apply(c *emterp.Config, inputs []string) error {
	if s.input != "" {
		f, err := os.Open(s.input)
		if err != nil {
			return err
		}
		defer f.Close() //nolint:errcheck // only read
		if c.EventScript, err = emterp.ParseEvents(f); err != nil {
			return fmt.Errorf("%s: %w", s.input, err)
		}
	}
	if s.audio != "" {
		if err := checkWritable(s.audio, inputs); err != nil {
			return err
		}
		recording, err := startRecording(s.audio)
		if err != nil {
			return err
		}
		c.OnSound = recording.add
	}
	if s.frames == "" {
		return nil
	}
	c.OnFrame = s.writeFrame
	return os.MkdirAll(s.frames, 0o755)
}

func (s *screenFlags) writeFrame(frame emterp.ScreenFrame) error {
	path := filepath.Join(s.frames, fmt.Sprintf("frame-%06d.png", frame.Number))
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	err := atomicfile.Write(path, 0o644, func(w io.Writer) error { return encoder.Encode(w, frame.Image()) })
	if err != nil {
		return &statusError{statusFailure, err} // the guest is not at fault
	}
	return nil
}
