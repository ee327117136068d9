package wasi

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/vfs"
)

func FuzzTimeZone(f *testing.F) {
	f.Add("CET-1CEST,M3.5.0,M10.5.0/3", int64(1_720_000_000))
	f.Add("<+0330>-3:30<a name that is too long>,J79/24,263/-1", int64(math.MaxInt64))
	f.Add(":Europe/Paris", int64(math.MinInt64))
	f.Fuzz(func(t *testing.T, tz string, seconds int64) {
		const resultSize = 8 + abbreviationSize
		c := &host.Call{Memory: append(make([]byte, resultSize), tz...), Stack: []uint64{resultSize, uint64(len(tz)), uint64(seconds), 0}}
		if new(Service).timeZone(c) != vfs.OK {
			return
		}
		const widest = (7*24 + 2) * 3600 // of a POSIX rule, with its minutes and its summer time
		require.InDelta(t, 0, int32(le.Uint32(c.Memory)), widest)
		require.Zero(t, c.Memory[resultSize-1], "the abbreviation ends")
	})
}
