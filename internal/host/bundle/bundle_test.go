package bundle

import (
	"bytes"
	"crypto/sha256"
	"io"
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseSpec(t *testing.T) {
	for text, want := range map[string]Spec{
		"./assets/a": {"./assets/a", "/assets/a"}, ".": {".", "/"}, "dir@/": {"dir", "/"}, "a@@2x@b@@": {"a@2x", "b@"},
		"http://user@example.test/a@/b": {"http://user@example.test/a", "/b"},
	} {
		got, err := ParseSpec(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "@/a", "a@", "../a", "http://example.test/a"} {
		_, err := ParseSpec(text)
		assert.Error(t, err, text)
	}
}

func sources(t testing.TB) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS(".", fstest.MapFS{
		"dir/b": {Data: []byte("bee")}, "dir/sub/a": {Data: []byte("ay")}, "dir/empty": {}, "other": {Data: []byte("other")},
	}))
}

func packed(t testing.TB, specs ...Spec) []byte {
	plan, err := Scan(specs)
	require.NoError(t, err)
	var out bytes.Buffer
	n, err := plan.WriteTo(&out)
	require.NoError(t, err)
	require.Equal(t, []int64{n, n}, []int64{plan.Size(), int64(out.Len())})
	return out.Bytes()
}

func TestRoundTrip(t *testing.T) {
	sources(t)
	b, err := Open(packed(t, Spec{"dir", "/x/y"}, Spec{"other", "/x/"}, Spec{"other", "x/y/b"}, Spec{"dir/sub", "/"}), "test")
	require.NoError(t, err)
	for path, want := range map[string]string{"/x/y/sub/a": "ay", "/x/y/empty": "", "/x/other": "other", "/x/y/b": "other", "/a": "ay"} {
		entry, ok := b.Find(path)
		require.True(t, ok, path)
		assert.Equal(t, want, string(contentsOf(t, b, entry)))
		assert.Equal(t, sha256.Sum256([]byte(want)), entry.Hash)
		assert.Equal(t, path, b.Path(entry.Index))
	}
	_, ok := b.Find("/a/b")
	assert.False(t, ok)
}

func TestPackingErrors(t *testing.T) {
	sources(t)
	_, err := Scan([]Spec{{"absent", "/"}})
	require.ErrorContains(t, err, "absent")
	_, err = Scan([]Spec{{"other", "/x"}, {"dir", "/x"}})
	require.ErrorContains(t, err, "both a file and a folder")

	plan, err := Scan([]Spec{{"other", "/"}})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile("other", []byte("longer now"), 0o644))
	_, err = plan.WriteTo(io.Discard)
	require.ErrorContains(t, err, "size changed")

	require.NoError(t, os.Symlink("..", "dir/sub/loop"))
	_, err = Scan([]Spec{{"dir", "/"}})
	require.ErrorContains(t, err, "a folder that holds it")
}

func TestOpenRefusesWhatIsNotWhole(t *testing.T) {
	data := packed(t)
	for size := range data {
		_, err := Open(data[:size], "test")
		require.Error(t, err, size)
	}
	data[len(magic)]++
	_, err := Open(data, "test")
	require.ErrorContains(t, err, "format 3")
}

func FuzzOpen(f *testing.F) {
	f.Add(packed(f))
	f.Add(packed(f, Spec{"../wasi/testdata/copy.c", "/a/b"}, Spec{"../wasi/testdata/copy.c", "/c"}))
	f.Fuzz(func(t *testing.T, data []byte) {
		b, err := Open(data, "test")
		if err != nil {
			return
		}
		for i := range uint32(b.Len()) {
			if entry, ok := b.Entry(i); ok && i > 0 {
				require.True(t, ValidName(entry.Name))
			}
			first, end := b.Children(i)
			require.True(t, first == end || first > i && int(end) <= b.Len())
			b.Find(b.Path(i))
		}
	})
}
