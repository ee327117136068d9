package vfs

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestContentsAgreeWithOneSlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	position := func() int {
		return max(random.IntN(4)*chunkSize+[]int{-1, 0, 1, random.IntN(chunkSize)}[random.IntN(4)], 0)
	}
	saved := bytes.Repeat([]byte("saved"), chunkSize/2)
	original := bytes.Clone(saved)
	var c Contents
	var want []byte
	for step := range 300 {
		if step%20 == 0 {
			c, want = ContentsOf(saved), bytes.Clone(saved)
		}
		size := position()
		c.resize(int64(size))
		want = append(want[:min(size, len(want))], make([]byte, max(size-len(want), 0))...)
		start := min(position(), size)
		data := bytes.Repeat([]byte{byte(step)}, min(position(), size-start))
		c.writeAt(data, int64(start))
		copy(want[start:], data)
		require.True(t, string(want) == c.String(), "step %d", step) //nolint:testifylint // too long to print
	}
	require.True(t, bytes.Equal(original, saved))
}
