package image

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

func compiled(t testing.TB) (objects [][]byte) {
	source := testkit.File(t, "seed.c", `__attribute__((visibility("hidden"))) double f2(double); double f1(double x) { return f2(x * 1.2345) + 1; }`)
	for _, target := range []string{"x86_64", "aarch64"} {
		object := testkit.Run(t, "clang", "--target="+target+"-linux-gnu", "-O2", "-fPIC", "-gline-tables-only", "-c", "-o", "-", source)
		im, err := Link([][]byte{object})
		require.NoError(t, err)
		require.Len(t, im.Imports, 1)
		require.NotEmpty(t, im.Lines)
		objects = append(objects, object)
	}
	return objects
}

// requireRefusedOrWhole checks that an object is refused, or gives an image that can be stored and read.
func requireRefusedOrWhole(t *testing.T, object []byte) {
	im, err := Link([][]byte{object})
	if err != nil {
		return
	}
	require.Less(t, len(im.Text), 100*len(object))
	stored := im.Append(nil)
	read, err := Read(stored)
	require.NoError(t, err)
	require.Equal(t, stored, read.Append(nil))
}

func TestAnyChangedByteIsRefusedOrLinked(t *testing.T) {
	for _, object := range compiled(t) {
		for i := range object {
			for _, value := range []byte{0, 0x7f} {
				changed := slices.Clone(object)
				changed[i] = value
				requireRefusedOrWhole(t, changed)
			}
		}
	}
}

func FuzzLink(f *testing.F) {
	for _, object := range compiled(f) {
		f.Add(object)
	}
	f.Fuzz(requireRefusedOrWhole)
}
