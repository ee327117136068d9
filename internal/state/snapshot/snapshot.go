// Package snapshot reads and writes a stopped instance as a file. docs/formats.md describes it.
package snapshot

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/emterp/emterp/internal/state"
	"github.com/emterp/emterp/internal/state/pages"
	"github.com/emterp/emterp/internal/state/record"
	"github.com/emterp/emterp/internal/wasm"
)

// Magic begins every snapshot.
const Magic = "EMTSNAP\x00"

// The format's versions. A snapshot has the lowest that can hold it.
const (
	PlainVersion = 1
	// ThreadsVersion adds the program, which may be empty, the registers of tasks, and threads.
	ThreadsVersion = 2
	// Version is the newest. It adds the base and the log.
	Version = 3
)

// MaxStateBytes bounds everything but the guest's memory.
const MaxStateBytes = 2 << 30

// Snapshot is everything but the contents of the guest's memory.
type Snapshot struct {
	// Module is the SHA-256 of the source module.
	Module [sha256.Size]byte
	State  state.Instance
	// Names holds the names of the functions that State mentions, for readers without the program.
	Names    []Name
	Services []Service
	// Base, unless it is zero, identifies a memory of which the snapshot holds only the changes.
	Base [sha256.Size]byte
	// Log, unless it is zero, names the log that begins here.
	Log uint64
	// Program is what Write puts before the rest, if it is not nil. Only ReadProgram reads it back.
	Program *Program
}

// HasBase reports whether the snapshot holds only the changes from a base.
func (s *Snapshot) HasBase() bool { return s.Base != [sha256.Size]byte{} }

// Name is a function's name.
type Name struct {
	Func uint32
	Text string
}

// Service is what one host.Service saved.
type Service struct {
	Name string
	Data []byte
	// Parts, if there are any, are written in place of Data, without being joined.
	Parts record.Parts
}

const (
	window = 4 << 20
	// trailerStart makes the checksum a frame that zstd skips.
	trailerStart = "\x50\x2a\x4d\x18\x04\x00\x00\x00"
	// residue is the CRC-32 of any text that ends with its own.
	residue = 0x2144df1c
)

var (
	// ErrNotSnapshot reports another kind of file.
	ErrNotSnapshot = errors.New("not an emterp snapshot")
	// ErrDamaged reports a snapshot that cannot be read to its end, or whose checksum is wrong.
	ErrDamaged = errors.New("the snapshot is truncated or altered")
)

// NewCompressor returns the compressor that snapshots use.
func NewCompressor(w io.Writer) (*zstd.Encoder, error) {
	return zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(window))
}

// spareCompressors holds idle ones, since making one costs more than a small checkpoint does.
var spareCompressors sync.Pool

func takeCompressor(w io.Writer) (*zstd.Encoder, error) {
	compressor, found := spareCompressors.Get().(*zstd.Encoder)
	if !found {
		return NewCompressor(w)
	}
	compressor.Reset(w)
	return compressor, nil
}

// Write writes a snapshot with the guest's memory, of which it skips the blocks that are zero.
func Write(w io.Writer, s *Snapshot, guest []byte) error { return WriteRuns(w, s, pages.Used(guest)) }

// WriteRuns writes a snapshot with these parts of the memory.
func WriteRuns(w io.Writer, s *Snapshot, memory pages.Runs) error {
	c := codec{version: PlainVersion}
	if s.Program != nil || s.State.Threads != nil || slices.ContainsFunc(s.State.Tasks, func(t state.Task) bool { return len(t.Registers) > 0 }) {
		c.version = ThreadsVersion
	}
	if s.HasBase() || s.Log != 0 {
		c.version = Version
	}
	c.snapshot(s)
	encoded := c.out.Parts()
	if encoded.Len() > MaxStateBytes || c.items > maxItems {
		return errors.New("the guest's stacks and files are too large for a snapshot")
	}
	sum := crc32.NewIEEE()
	summed := io.MultiWriter(w, sum)
	if _, err := summed.Write(binary.LittleEndian.AppendUint32([]byte(Magic), c.version)); err != nil {
		return err
	}
	compressor, err := takeCompressor(summed)
	if err != nil {
		return err
	}
	// The compressor keeps its first error for Close.
	piece := func(offset int, parts ...[]byte) {
		_, _ = compressor.Write(binary.AppendUvarint(binary.AppendUvarint(nil, uint64(record.Parts(parts).Len())), uint64(offset)))
		for _, part := range parts {
			_, _ = compressor.Write(part)
		}
	}
	if s.Program != nil {
		piece(0, s.Program.Sources[:], s.Program.File)
	} else if c.version > PlainVersion {
		piece(0)
	}
	piece(0, encoded...)
	for offset, run := range memory {
		piece(offset, run)
	}
	piece(0)
	if err := compressor.Close(); err != nil {
		return err
	}
	compressor.Reset(nil) // so that it does not keep w alive
	spareCompressors.Put(compressor)
	if _, err := io.WriteString(summed, trailerStart); err != nil {
		return err
	}
	_, err = w.Write(binary.LittleEndian.AppendUint32(nil, sum.Sum32()))
	return err
}

// Reader reads a snapshot in two steps, so that the memory can go straight to its place.
type Reader struct {
	Snapshot
	// Version is that of the file.
	Version uint32

	decompressor *zstd.Decoder
	contents     *bufio.Reader
	sum          hash.Hash32
}

// Open reads all but the memory. Nothing that it returns is verified until ReadMemory has succeeded.
// The caller must Close the Reader.
func Open(source io.Reader) (*Reader, error) { return OpenWithin(source, 0, 0) }

// OpenWithin is Open for an instance with a memory limit, if that is positive. It refuses stacks and
// files that such an instance could not hold before it allocates them.
func OpenWithin(source io.Reader, maxMemory, maxFileBytes int64) (*Reader, error) {
	r, err := begin(source)
	if err != nil {
		return nil, err
	}
	err = r.skipProgram()
	if err == nil {
		err = r.readState(roomFor(maxMemory), serviceRoomFor(maxMemory, maxFileBytes))
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// begin reads the header.
func begin(source io.Reader) (*Reader, error) {
	r := &Reader{sum: crc32.NewIEEE()}
	source = io.TeeReader(source, r.sum)
	var header [len(Magic) + 4]byte
	n, err := io.ReadFull(source, header[:])
	if !bytes.HasPrefix([]byte(Magic), header[:min(n, len(Magic))]) || n == 0 && errors.Is(err, io.EOF) {
		return nil, ErrNotSnapshot
	}
	if err != nil {
		return nil, damaged(err)
	}
	version := binary.LittleEndian.Uint32(header[len(Magic):])
	if version < PlainVersion || version > Version {
		return nil, fmt.Errorf("the snapshot has format version %d, and this emterp reads up to %d: %w", version, Version, record.ErrNewer)
	}
	if r.decompressor, err = zstd.NewReader(source, zstd.WithDecoderMaxWindow(window)); err != nil {
		return nil, err
	}
	r.contents, r.Version = bufio.NewReader(r.decompressor), version
	return r, nil
}

func damaged(err error) error { return fmt.Errorf("%w (%w)", ErrDamaged, err) }

func (r *Reader) piece() (length, offset uint64, err error) {
	if length, err = binary.ReadUvarint(r.contents); err == nil {
		offset, err = binary.ReadUvarint(r.contents)
	}
	return length, offset, err
}

func (r *Reader) readState(room, serviceRoom int) error {
	length, _, err := r.piece()
	if length > MaxStateBytes {
		return fmt.Errorf("the snapshot claims %d bytes of state, and the limit is %d", length, MaxStateBytes)
	}
	if err != nil {
		return damaged(err)
	}
	c := codec{version: r.Version, in: &decoder{source: r.contents, unread: int(length), room: room, serviceRoom: serviceRoom}}
	if c.snapshot(&r.Snapshot); c.in.left() > 0 {
		c.in.fail(damaged(errors.New("bytes are left over")))
	}
	return c.in.err
}

// ReadMemory fills a memory of State.Pages pages, which is zero or else the base, or skips the contents if
// guest is nil. It verifies the whole file, and returns how many bytes of memory that holds.
func (r *Reader) ReadMemory(guest []byte) (stored int64, err error) {
	return r.ReadRuns(func(offset, length int, from io.Reader) (err error) {
		if guest == nil {
			_, err = r.contents.Discard(length)
		} else {
			_, err = io.ReadFull(from, guest[offset:][:length])
		}
		return err
	})
}

// ReadRuns is ReadMemory through a function, which must read each run whole.
func (r *Reader) ReadRuns(take func(offset, length int, from io.Reader) error) (stored int64, err error) {
	size := uint64(r.State.Pages) * wasm.PageSize
	for end := uint64(0); ; {
		length, offset, err := r.piece()
		switch {
		case err != nil:
		case length == 0:
			if _, err = r.contents.ReadByte(); !errors.Is(err, io.EOF) || r.sum.Sum32() != residue {
				return 0, ErrDamaged
			}
			return stored, nil
		case offset < end || offset > size || length > size-offset:
			err = errors.New("contents outside the memory")
		default:
			err = take(int(offset), int(length), r.contents)
		}
		if err != nil {
			return 0, damaged(err)
		}
		end, stored = offset+length, stored+int64(length)
	}
}

// Close ends the reader's background work.
func (r *Reader) Close() { r.decompressor.Close() }
