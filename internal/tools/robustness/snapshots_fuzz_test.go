package robustness

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"hash/crc64"
	"io"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/host/journal"
	"github.com/emterp/emterp/internal/state/snapshot"
	"github.com/emterp/emterp/internal/wasm"
)

const snapshotHeader = len(snapshot.Magic) + 4

// noProgram is the piece that a snapshot has in place of a program that it does not carry.
func noProgram(version uint32) []byte {
	if version == snapshot.PlainVersion {
		return nil
	}
	return []byte{0, 0}
}

// unseal returns a snapshot's encoded state, and the pieces of memory that follow it.
func unseal(t testing.TB, file []byte) (version uint32, state, memory []byte) {
	decompressor, err := zstd.NewReader(bytes.NewReader(file[snapshotHeader:]))
	require.NoError(t, err)
	defer decompressor.Close()
	contents, err := io.ReadAll(decompressor)
	require.NoError(t, err)
	version = binary.LittleEndian.Uint32(file[len(snapshot.Magic):])
	r := wasm.Reader{Data: contents, Pos: len(noProgram(version))}
	length, _ := r.U32(), r.U32()
	return version, r.Bytes(length), contents[r.Pos:]
}

var sealer, _ = snapshot.NewCompressor(nil) // its options are constants

// seal is the reverse of unseal.
func seal(version uint32, state, memory []byte) []byte {
	return sealPieces(version, slices.Concat(binary.AppendUvarint(noProgram(version), uint64(len(state))), []byte{0}, state, memory))
}

func sealPieces(version uint32, contents []byte) []byte {
	file := sealer.EncodeAll(contents, binary.LittleEndian.AppendUint32([]byte(snapshot.Magic), version))
	file = append(file, "\x50\x2a\x4d\x18\x04\x00\x00\x00"...)
	return binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file))
}

func saved(t testing.TB, in interface{ Save(io.Writer) error }) []byte {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, in.Save(&file))
	return file.Bytes()
}

// interpretedAndHot compiles a module of testdata both ways, by whether it is hot.
func interpretedAndHot(t testing.TB, name string) map[bool]*emterp.Program {
	module := assemble(t, name)
	return map[bool]*emterp.Program{false: compile(t, module, allBytecode), true: compile(t, module, allHot)}
}

// atEachStop runs a guest to its end in short steps, and closes it.
func atEachStop(t testing.TB, in *emterp.Instance, visit func(stop int)) {
	for stop, done := 0, false; !done; stop++ {
		visit(stop)
		in.SetFuel(60)
		var err error
		if done, err = in.Resume(t.Context()); !errors.Is(err, emterp.ErrOutOfFuel) {
			require.NoError(t, err)
		}
	}
	require.NoError(t, in.Close())
}

// fuzzSnapshots changes snapshots beneath their compression and checksum, and runs those that are accepted.
func fuzzSnapshots(f *testing.F, programs map[bool]*emterp.Program, config emterp.Config, save func(*emterp.Instance) []byte) {
	in, err := programs[false].Instantiate(confined())
	require.NoError(f, err)
	atEachStop(f, in, func(stop int) {
		version, state, memory := unseal(f, save(in))
		restored, err := programs[false].Restore(bytes.NewReader(seal(version, state, memory)), config)
		require.NoError(f, err, "the seeds must reach the engine")
		require.NoError(f, restored.Close())
		f.Add(version, state, bytes.Clone(memory[:min(len(memory), 200)]), stop%2 == 0)
	})
	f.Fuzz(func(t *testing.T, version uint32, state, memory []byte, hot bool) {
		// The memory is cut short to keep the seeds small. Zeros complete its piece, and end the list.
		r := wasm.Reader{Data: memory}
		length, _ := r.U32(), r.U32()
		if missing := r.Pos + int(length) + 2 - len(memory); missing > 0 && missing < wasm.PageSize {
			memory = append(slices.Clip(memory), make([]byte, missing)...)
		}
		file := seal(version, state, memory)
		_, unreadable := emterp.ReadSnapshotInfo(bytes.NewReader(file))
		if in, err := programs[hot].Restore(bytes.NewReader(file), config); err == nil {
			require.NoError(t, unreadable)
			exercise(t, in)
		}
		if base, err := programs[hot].OpenBase(bytes.NewReader(file), config.MaxMemory); err == nil {
			if in, err := base.Instantiate(confined()); err == nil {
				require.NoError(t, in.Close())
			}
			require.NoError(t, base.Close())
		}
	})
}

func FuzzSnapshot(f *testing.F) {
	fuzzSnapshots(f, interpretedAndHot(f, "tour.wat"), confined(), func(in *emterp.Instance) []byte { return saved(f, in) })
}

func FuzzThreads(f *testing.F) {
	fuzzSnapshots(f, interpretedAndHot(f, "threads.wat"), confined(), func(in *emterp.Instance) []byte { return saved(f, in) })
}

func FuzzCheckpoint(f *testing.F) {
	programs, config := interpretedAndHot(f, "tour.wat"), confined()
	var err error
	config.Base, err = instantiate(f, programs[false], config).Freeze()
	require.NoError(f, err)
	f.Cleanup(func() { require.NoError(f, config.Base.Close()) })
	fuzzSnapshots(f, programs, config, func(in *emterp.Instance) []byte {
		checkpoint, err := in.Checkpoint(config.Base)
		require.NoError(f, err)
		return saved(f, checkpoint)
	})
}

// FuzzCarried changes the piece that holds a snapshot's program. FuzzEmt goes beneath the program's own checksum.
func FuzzCarried(f *testing.F) {
	const version = snapshot.PlainVersion + 1
	piece := append(make([]byte, sha256.Size), assemble(f, "tour.wat")...)
	sound := slices.Concat(binary.AppendUvarint(nil, uint64(len(piece))), []byte{0}, piece)
	_, err := snapshot.ReadProgram(bytes.NewReader(sealPieces(version, sound)), mib)
	require.NoError(f, err, "the seeds must reach the program")
	f.Add(sound)
	f.Add([]byte{0xff, 0xff, 0xff, 0x3f, 0})
	f.Fuzz(func(t *testing.T, contents []byte) {
		file := sealPieces(version, contents)
		_, _ = emterp.ReadSnapshotInfo(bytes.NewReader(file))
		if p, err := snapshot.ReadProgram(bytes.NewReader(file), mib); err == nil {
			require.True(t, bytes.Contains(contents, append(p.Sources[:], p.File...)))
		}
	})
}

const entryChecksumSize = 8

// sealEntry gives an entry of a log its checksum.
func sealEntry(entry []byte) []byte {
	return binary.LittleEndian.AppendUint64(slices.Clip(entry), crc64.Checksum(entry, crc64.MakeTable(crc64.ECMA))|1)
}

// loggedStart returns a guest that keeps a log, and the checkpoint at which that begins.
func loggedStart(t testing.TB, p *emterp.Program) (*emterp.Instance, []byte) {
	config := confined()
	config.Logged = true
	in := instantiate(t, p, config)
	checkpoint, err := in.Checkpoint(nil)
	require.NoError(t, err)
	return in, saved(t, checkpoint)
}

// FuzzLog changes an entry beneath its checksum, and replays it.
func FuzzLog(f *testing.F) {
	programs := interpretedAndHot(f, "threads.wat")
	in, checkpoint := loggedStart(f, programs[false])
	var all journal.Entry
	atEachStop(f, in, func(stop int) {
		data, err := in.LogEntry()
		require.NoError(f, err)
		entry, err := journal.Decode(data[:len(data)-entryChecksumSize])
		require.NoError(f, err)
		if stop == 0 {
			all.Follows = entry.Follows
		}
		all.Events, all.Services, all.Clock = append(all.Events, entry.Events...), append(all.Services, entry.Services...), entry.Clock
		replayed, err := programs[false].Replay(bytes.NewReader(checkpoint), [][]byte{sealEntry(all.Encode())}, confined())
		require.NoError(f, err, "the seeds must reach the engine")
		require.NoError(f, replayed.Close())
		seed := all
		seed.Follows = 0 // it differs between processes
		f.Add(seed.Encode(), stop%2 == 0)
		seed.Events = append([]journal.Event{{Func: uint32(stop), CallsGuest: true, Values: []uint64{1}}}, seed.Events...)
		f.Add(seed.Encode(), stop%2 == 1)
	})
	f.Fuzz(func(t *testing.T, data []byte, hot bool) {
		entry, err := journal.Decode(data)
		if err != nil {
			return
		}
		entry.Follows = all.Follows
		if in, err := programs[hot].Replay(bytes.NewReader(checkpoint), [][]byte{sealEntry(entry.Encode())}, confined()); err == nil {
			exercise(t, in)
		}
	})
}
