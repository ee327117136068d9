package journal

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host"
)

func FuzzDecode(f *testing.F) {
	seed := Entry{Follows: 9, Clock: 5, Services: []Patch{{"wasi", 1, 2, []byte("new")}}, Events: []Event{
		{Func: 1, Values: []uint64{7}, Writes: []Write{{16, []byte("read")}}},
		{Func: 2, CallsGuest: true},
		{Status: host.Blocked, Unfinished: &Unfinished{Wait: host.Wait{Kind: host.Input}}},
		{Status: host.CallBack, Unfinished: &Unfinished{Callback: host.Callback{Pointer: 3, Params: 1}}},
		{Status: host.Exited, Unfinished: &Unfinished{ExitCode: 3}},
		{Status: host.Trapped, Unfinished: &Unfinished{Err: errors.New("trap")}},
	}}
	decoded, err := Decode(seed.Encode())
	require.NoError(f, err)
	require.Equal(f, seed.Encode(), decoded.Encode())
	f.Add(seed.Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		entry, err := Decode(data)
		if err != nil {
			return
		}
		again, err := Decode(entry.Encode())
		require.NoError(t, err)
		require.Equal(t, entry.Encode(), again.Encode())
		for _, p := range entry.Services {
			if record, ok := p.Apply([]byte("an old record")); ok {
				require.Len(t, record, p.Head+len(p.Middle)+p.Tail)
			}
		}
	})
}
