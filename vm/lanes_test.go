package vm_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"

	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/vm"
)

// edgyWord has bytes that are often where a lane overflows or changes its sign.
func edgyWord(random *rand.Rand) (word uint64) {
	for range 8 {
		word = word<<8 | uint64([]uint8{0, 0, 0xff, 0xff, 0x7f, 0x80, 1, uint8(random.Uint32())}[random.IntN(8)])
	}
	return word
}

// Many of these work on whole words, where a carry could reach the next lane.
func TestIntegerLanesAgreeWithWazero(t *testing.T) {
	integerLanes, random := regexp.MustCompile(`^i\d+x\d+\.`), rand.New(rand.NewPCG(1, 2))
	runtime := wazero.NewRuntime(t.Context())
	defer func() { require.NoError(t, runtime.Close(t.Context())) }()
	compared := 0
	for op := range wasm.Opcode(wasm.NumOpcodes) {
		info := op.Info()
		if !integerLanes.MatchString(info.Name) {
			continue
		}
		var params, body strings.Builder
		for i, param := range info.Params {
			fmt.Fprint(&params, " ", param)
			fmt.Fprint(&body, " local.get ", i)
		}
		switch body.WriteString(" " + info.Name); info.Imm {
		case wasm.ImmLane:
			fmt.Fprint(&body, " ", random.IntN(int(info.Size)))
		case wasm.ImmV128:
			for range 16 {
				fmt.Fprint(&body, " ", random.IntN(32))
			}
		}
		text := fmt.Sprintf(`(module (func (export "f") (param%s) (result %s)%s))`, &params, info.Results[0], &body)
		module := testkit.Module(t, text)
		image, store := link(t, module)
		peer, err := runtime.InstantiateWithConfig(t.Context(), module.Source, wazero.NewModuleConfig().WithName(""))
		require.NoError(t, err)
		f := peer.ExportedFunction("f")
		for range testkit.Sweep(300, 30_000) {
			args := make([]uint64, wasm.Slots(info.Params))
			for i := range args {
				args[i] = edgyWord(random)
			}
			want, err := f.Call(t.Context(), args...)
			require.NoError(t, err)
			m := begin(t, image, store, 0, args...)
			require.Equal(t, vm.Returned, m.Run())
			got := m.Results()[:len(want)]
			if info.Results[0] == wasm.I32 {
				got[0], want[0] = uint64(uint32(got[0])), uint64(uint32(want[0]))
			}
			require.Equal(t, want, got, "%s of %x", &body, args)
			m.Free()
		}
		compared++
	}
	require.Greater(t, compared, 140)
}
