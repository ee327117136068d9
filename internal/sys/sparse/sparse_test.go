package sparse

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMapAgreesWithAPlainOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var m Map[uint32, int]
	plain := map[uint32]int{}
	for step := range 20_000 {
		key := random.Uint32N(300) - 150 // on both sides of the wrap
		want, wanted := plain[key]
		got, found := m.Get(key)
		require.Equal(t, wanted, found)
		require.Equal(t, want, got)
		if filling := step/2000%2 == 0; filling {
			m.Set(key, step)
			plain[key] = step
		} else {
			require.Equal(t, wanted, m.Delete(key))
			delete(plain, key)
		}
		require.Equal(t, len(plain), m.Len())
		if step%50 == 0 {
			require.Equal(t, slices.Sorted(maps.Keys(plain)), m.Keys())
		}
	}
}

func TestKeysThatComeAndGoAllocateNothing(t *testing.T) {
	var m Map[uint32, int]
	key := uint32(0)
	assert.Zero(t, testing.AllocsPerRun(1000, func() {
		key++
		m.Set(key, 1)
		m.Delete(key)
	}))
}
