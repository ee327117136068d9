package snapshot

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
)

// Program is the program that a snapshot carries.
type Program struct {
	// Sources identifies the source files that it was built from.
	Sources [sha256.Size]byte
	// File is the program as a .emt file, which has checksums of its own.
	File []byte
}

// MaxProgramBytes bounds a carried program with its preloaded files.
const MaxProgramBytes = 2 << 30

// ErrNoProgram reports a snapshot that does not carry its program.
var ErrNoProgram = errors.New("the snapshot does not carry its program")

// ReadProgram reads only the program of a snapshot. A positive memory limit bounds its size too.
func ReadProgram(source io.Reader, maxMemory int64) (*Program, error) {
	r, err := begin(source)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	if r.Version == PlainVersion {
		return nil, ErrNoProgram
	}
	length, err := r.programLength(serviceRoomFor(maxMemory, 0))
	if err != nil {
		return nil, err
	}
	if length == 0 {
		return nil, ErrNoProgram
	}
	d := decoder{source: r.contents, unread: length}
	p := &Program{}
	d.read(p.Sources[:])
	p.File = d.bytes(d.left())
	return p, d.err
}

func (r *Reader) programLength(limit int) (int, error) {
	length, _, err := r.piece()
	switch {
	case err != nil:
		return 0, damaged(err)
	case length == 0:
	case length < sha256.Size:
		return 0, ErrDamaged
	case length-sha256.Size > uint64(limit):
		return 0, fmt.Errorf("the snapshot's program takes %s, and the limit is %s", humanize.IBytes(length), humanize.IBytes(uint64(limit)))
	}
	return int(length), nil
}

func (r *Reader) skipProgram() error {
	if r.Version == PlainVersion {
		return nil
	}
	length, err := r.programLength(MaxProgramBytes)
	if err != nil {
		return err
	}
	if _, err := r.contents.Discard(length); err != nil {
		return damaged(err)
	}
	return nil
}
