package vfs

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRangesAgreeWithALockForEachByte(t *testing.T) {
	const size = 24
	random := rand.New(rand.NewPCG(1, 2))
	want := slices.Repeat([]LockType{Unlocked}, size)
	var held []Lock
	for range 5000 {
		start := random.Int64N(size)
		lock := Lock{start, start + 1 + random.Int64N(min(size-start, 8)), LockType(random.IntN(3))}
		for i := lock.Start; i < lock.End; i++ {
			want[i] = lock.Type
		}
		held = withLock(held, lock)
		got := slices.Repeat([]LockType{Unlocked}, size)
		for i, each := range held {
			require.True(t, each.IsValid())
			require.True(t, i == 0 || held[i-1].End < each.Start || held[i-1].End == each.Start && held[i-1].Type != each.Type, "%v", held)
			for i := each.Start; i < each.End; i++ {
				got[i] = each.Type
			}
		}
		require.Equal(t, want, got)
	}
}
