package engine

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestDeadlinesAgreeWithAList(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var tree deadlines
	var list []uint64
	for range 5000 {
		i := random.IntN(len(list) + 1)
		switch {
		case i == len(list) || random.IntN(4) == 0:
			list = append(list, noDeadline)
		case random.IntN(4) == 0:
			tree.remove(i, len(list))
			list = slices.Delete(list, i, i+1)
		default:
			list[i] = random.Uint64N(100)
			tree.set(i, list[i])
		}
		from, latest := random.IntN(len(list)+1), random.Uint64N(30)
		want := slices.IndexFunc(list[from:], func(deadline uint64) bool { return deadline <= latest })
		if want >= 0 {
			want += from
		}
		require.Equal(t, want, tree.next(from, latest))
	}
}
