package llvm

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/backend/llvm/abi"
	"github.com/emterp/emterp/internal/plan"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm/callgraph"
	"github.com/emterp/emterp/whitelist"
)

// FuzzPrecompiled changes a file beneath its checksum, and loads it. The code is trusted, so it is not run.
func FuzzPrecompiled(f *testing.F) {
	if !testkit.RunsLLVM(f) {
		f.Skip(Supported())
	}
	m := testkit.Module(f, `(module (func (export "f") (param i32) (loop (br_if 0 (local.get 0)))))`)
	planned := plan.New(callgraph.New(m), plan.Request{List: []whitelist.Mode{whitelist.Hot}, Metering: plan.Exact})
	var file bytes.Buffer
	require.NoError(f, Backend{Cache: cache.Folder(f.TempDir())}.Precompile(f.Context(), &file, []*plan.Plan{planned}))
	seed := file.Bytes()[:file.Len()-crc32.Size]
	f.Add(seed)
	for _, kind := range []abi.Kind{abi.Func, abi.Entry} {
		changed := slices.Clone(seed)
		changed[bytes.LastIndex(seed, []byte{byte(kind), 0, 0, 0})+7] = 0x7f // the symbol's index
		f.Add(changed)
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		p, err := OpenPrecompiled(binary.LittleEndian.AppendUint32(slices.Clip(body), crc32.Checksum(body, castagnoli)), m)
		if err == nil {
			if code, err := p.Load(planned); err == nil {
				require.NoError(t, code.Close())
				return
			}
		}
		require.NotEqual(t, seed, body)
	})
}
