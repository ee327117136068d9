package bundle

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/sys/mapfile"
)

func contentsOf(t *testing.T, b *Bundle, entry Entry) []byte {
	data := make([]byte, entry.Size+1)
	n, err := b.ReadAt(&entry, data, 0)
	require.NoError(t, err)
	return data[:n]
}

// numbers is /d/numbers of testdata/v1.bundle.
func numbers() (text []byte) {
	for i := range 2000 {
		text = fmt.Appendln(text, i+1)
	}
	return text
}

// packedLike packs the files of testdata/v1.bundle, with other contents for /d/numbers.
func packedLike(t *testing.T, numbers []byte) []byte {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, fstest.MapFS{"d/numbers": {Data: numbers}, "greeting": {Data: []byte("hello\n")}}))
	return packed(t, Spec{dir, "/"})
}

func eachVersion(t *testing.T, test func(t *testing.T, data []byte)) {
	first, err := os.ReadFile("testdata/v1.bundle")
	require.NoError(t, err)
	t.Run("version 1", func(t *testing.T) { test(t, first) })
	t.Run("version 2", func(t *testing.T) { test(t, packedLike(t, numbers())) })
}

func TestAnyRangeIsRead(t *testing.T) {
	want := numbers()
	repacked, err := Open(packedLike(t, want), "test")
	require.NoError(t, err)
	eachVersion(t, func(t *testing.T, data []byte) {
		b, err := Open(data, "test")
		require.NoError(t, err)
		assert.Equal(t, repacked.Digest(), b.Digest(), "a snapshot takes either version")
		entry, _ := b.Find("/d/numbers")
		random := rand.New(rand.NewPCG(1, 2))
		for range 500 {
			offset, got := random.IntN(len(want)+1), make([]byte, random.IntN(len(want)))
			n, err := b.ReadAt(&entry, got, int64(offset))
			require.NoError(t, err)
			require.Equal(t, want[offset:min(offset+len(got), len(want))], got[:n])
		}
	})
}

func TestEveryChangedByteIsFound(t *testing.T) {
	eachVersion(t, func(t *testing.T, data []byte) {
		for i := range data {
			if i > headerSize && i < len(data)-400 && i%97 != 0 { // a sample of the contents, and all the rest
				continue
			}
			data[i] ^= 1
			b, err := Open(data, "test")
			if err == nil {
				err = b.Verify()
			}
			require.Error(t, err, "byte %d", i)
			data[i] ^= 1
		}
	})
}

func TestOnlyWhatIsReadIsChecked(t *testing.T) {
	data := packedLike(t, make([]byte, 10*blockSize))
	data[headerSize+5*blockSize] = 1
	b, err := Open(data, "game.emt")
	require.NoError(t, err)
	entry, _ := b.Find("/d/numbers")
	_, err = b.ReadAt(&entry, make([]byte, 4*blockSize), 0)
	require.NoError(t, err)
	_, err = b.ReadAt(&entry, make([]byte, 1), 5*blockSize+100)
	require.ErrorContains(t, err, "reading /d/numbers from game.emt: the file is damaged")
}

func TestOverwritingIsAnError(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows refuses to overwrite a mapped file")
	}
	sameShape := packedLike(t, bytes.ReplaceAll(numbers(), []byte("7"), []byte("8")))
	eachVersion(t, func(t *testing.T, data []byte) {
		for _, replacement := range [][]byte{nil, data[:100], sameShape} {
			path := filepath.Join(t.TempDir(), "live")
			require.NoError(t, os.WriteFile(path, data, 0o600))
			mapped, err := mapfile.Open(path)
			require.NoError(t, err)
			b, err := Open(mapped.Data, "live")
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(path, replacement, 0o600))
			require.ErrorContains(t, b.Verify(), "overwritten")
			require.NoError(t, mapped.Close())
		}
	})
}
