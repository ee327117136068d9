package pages

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/sys/memory"
)

func TestRunsJoinNeighbouringBlocks(t *testing.T) {
	data := make([]byte, 5*BlockSize+10)
	data[BlockSize], data[3*BlockSize-1], data[len(data)-1] = 1, 2, 3
	assert.Equal(t, map[int][]byte{BlockSize: data[BlockSize : 3*BlockSize], 5 * BlockSize: data[5*BlockSize:]}, maps.Collect(Used(data)))

}

func TestImagesGiveTheMemoryBack(t *testing.T) {
	const most = 9 * pageSize
	random := rand.New(rand.NewPCG(1, 2))
	var store Store
	var base *Image
	var data []byte
	kept := map[*Image][]byte{}
	for range 100 {
		resized := make([]byte, 1+random.IntN(most))
		copy(resized, data)
		data = resized
		for range random.IntN(8) {
			data[random.IntN(len(data))] = byte(random.IntN(3))
		}
		base = store.Capture(data, base)
		kept[base] = slices.Concat(data, make([]byte, most-len(data)))
	}
	for image, want := range kept {
		got := slices.Repeat([]byte{9}, most)
		image.RestoreTo(got)
		require.Equal(t, want, got)
		store.Release(image)
	}
	assert.Zero(t, store.Bytes())
}

func TestASharedPageCountsOnce(t *testing.T) {
	const table = 4 * entryBytes
	var store Store
	data := make([]byte, 4*pageSize)
	data[0], data[pageSize] = 1, 1
	first := store.Capture(data, nil)
	data[0] = 2
	store.Capture(data, first)
	assert.EqualValues(t, 3*pageSize+2*table, store.Bytes())
	store.Release(first)
	assert.EqualValues(t, 2*pageSize+table, store.Bytes())
}

func TestCopiesOfATemplateAreIndependent(t *testing.T) {
	data := make([]byte, 64<<10)
	data[pageSize] = 7
	template, err := Freeze(data)
	require.NoError(t, err)
	for range 2 {
		m, err := memory.New(len(data))
		require.NoError(t, err)
		require.True(t, m.Grow(len(data)))
		require.NoError(t, template.CopyTo(m.Bytes()))
		require.Equal(t, data, m.Bytes())
		m.Bytes()[pageSize]++
		require.NoError(t, m.Release())
	}
	require.NoError(t, template.Close())
}

func TestChangesFromATemplateGiveTheMemoryBack(t *testing.T) {
	const size, grown = 64 << 10, 192 << 10
	random := rand.New(rand.NewPCG(3, 4))
	for range 50 {
		first := make([]byte, grown)
		for range 6 {
			first[random.IntN(size)] = 1
		}
		template, err := Freeze(first[:size])
		require.NoError(t, err)
		m, err := memory.New(grown)
		require.NoError(t, err)
		require.True(t, m.Grow(grown))
		data := m.Bytes()
		require.NoError(t, template.CopyTo(data))
		for range random.IntN(8) {
			data[random.IntN(grown)] = byte(random.IntN(2))
		}
		data[slices.Index(first, 1)] = 0

		changes := maps.Collect(template.Changed(data, true))
		require.Equal(t, maps.Collect(template.Changed(data, false)), changes)
		for offset, run := range changes {
			copy(first[offset:], run)
		}
		require.Equal(t, data, first)
		require.NoError(t, m.Release())
		require.NoError(t, template.Close())
	}
}
