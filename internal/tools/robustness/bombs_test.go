package robustness

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/state/snapshot"
	"github.com/emterp/emterp/vm"
)

// bomb returns a small snapshot that claims the largest state, of which it holds the numbers in
// start, after the fixed fields, and then zeros.
func bomb(t *testing.T, zeros int, start ...uint64) io.Reader {
	file := bytes.NewBuffer(binary.LittleEndian.AppendUint32([]byte(snapshot.Magic), snapshot.PlainVersion))
	compressor, err := snapshot.NewCompressor(file)
	require.NoError(t, err)
	var head []byte
	for _, n := range slices.Concat([]uint64{snapshot.MaxStateBytes, 0}, make([]uint64, 32+4), start) {
		head = binary.AppendUvarint(head, n)
	}
	// The compressor keeps its first error for Close.
	_, _ = compressor.Write(head)
	for block := make([]byte, mib); zeros > 0; zeros -= mib {
		_, _ = compressor.Write(block)
	}
	require.NoError(t, compressor.Close())
	return file
}

func TestASmallSnapshotCannotTakeMuchMemory(t *testing.T) {
	const values = 2*vm.MaxSlots + vm.MaxTableElements
	for _, c := range []struct {
		name, refusal string
		maxMemory     int64
		zeros         int
		start         []uint64
	}{
		{"bytes after the state", "left over", 0, 512 * mib, nil},
		{"too many values", "more frames and values", 0, 512 * mib, []uint64{values + 1}},
		{"values that are not there", "truncated", 0, mib, []uint64{values}},
		{"host state that is not there", "truncated", 0, mib, []uint64{0, 0, 0, 0, 0, 0, 0, 1, 0, 1 << 30}},
		{"values past the memory limit", "memory limit", mib, 512 * mib, []uint64{values}},
		{"files past the memory limit", "raise --max-memory", mib, 512 * mib, []uint64{0, 0, 0, 0, 0, 0, 0, 1, 0, 500 * mib}},
		{"a name past the memory limit", "memory limit", mib, 512 * mib, []uint64{0, 0, 0, 0, 0, 0, 1, 0, 500 * mib}},
	} {
		capped(t, c.name, 128*mib, func(t *testing.T) {
			_, err := compile(t, guest(t, ""), allBytecode).Restore(bomb(t, c.zeros, c.start...), emterp.Config{MaxMemory: c.maxMemory})
			require.ErrorContains(t, err, c.refusal)
		})
	}
}

func TestTheFullestStackIsReadUnderItsOwnMemoryLimit(t *testing.T) {
	for name, frame := range map[string]string{"small frames": "", "large frames": locals(1000)} {
		capped(t, name, 1024*mib, func(t *testing.T) {
			config := emterp.Config{MaxMemory: mib}
			descend := func(depth int) *emterp.Instance {
				return instantiate(t, compile(t, guest(t, `(func $a (export "_start") `+frame+`
					(if (i32.ne (call $next) (i32.const `+strconv.Itoa(depth)+`)) (then (call $a)) (else (call $sleep (i32.const 0)))))`), allBytecode), config)
			}
			in := descend(0)
			require.ErrorIs(t, in.Run(t.Context()), vm.ErrStackExhausted)
			in = descend(call(t, in, "count") - 1)
			_, err := in.Resume(t.Context())
			require.NoError(t, err)
			r, err := snapshot.OpenWithin(bytes.NewReader(saved(t, in)), config.MaxMemory, 0)
			require.NoError(t, err)
			r.Close()
		})
	}
}
