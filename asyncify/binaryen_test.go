package asyncify_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/bench/guests"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
)

// BenchmarkBesideBinaryen compares Transform with wasm-opt --asyncify -O2, both starting from wasm-opt -O2.
// It takes Duktape, and the WASI programs in the folder that EMTERP_GUESTS names, which they see as "/".
// Size and run time are multiples of the plain module's; run times are the best of all iterations.
func BenchmarkBesideBinaryen(b *testing.B) {
	b.Run("duktape", func(b *testing.B) { compareWithBinaryen(b, buildDuktape(b), b.TempDir()) })
	if folder := os.Getenv("EMTERP_GUESTS"); folder != "" {
		paths, _ := filepath.Glob(filepath.Join(folder, "*.wasm"))
		for _, path := range paths {
			b.Run(filepath.Base(path), func(b *testing.B) { compareWithBinaryen(b, path, folder) })
		}
	}
}

func buildDuktape(b *testing.B) string {
	binary, err := guests.BuildWithoutSetjmp(b.Context(), "javascript")
	require.NoError(b, err)
	return testkit.File(b, "duktape.wasm", string(binary))
}

func compareWithBinaryen(b *testing.B, input, root string) {
	plain, theirs := filepath.Join(b.TempDir(), "plain.wasm"), filepath.Join(b.TempDir(), "binaryen.wasm")
	testkit.Run(b, "wasm-opt", input, "-O2", "-g", "--strip-dwarf", "-o", plain)
	start := time.Now()
	testkit.Run(b, "wasm-opt", plain, "--asyncify", "-O2", "-g", "--pass-arg=asyncify-"+onlySleep, "-o", theirs)
	theirTime := time.Since(start)
	start = time.Now()
	ours := testkit.File(b, "emterp.wasm", string(transformed(b, readBinary(b, plain), onlySleep)))
	speedup := float64(theirTime) / float64(time.Since(start))

	best := map[string]float64{}
	for b.Loop() {
		var want string
		for _, path := range []string{plain, theirs, ours} {
			// Without these flags a function that never returns would stay in V8's baseline tier, but only in the plain module.
			out := strings.TrimSpace(string(testkit.Run(b, "node", "--no-liftoff", "--no-wasm-lazy-compilation", "testdata/timed.mjs", path, root)))
			last := strings.LastIndexByte(out, '\n') + 1
			if path == plain {
				want = out[:last]
			}
			require.Equal(b, want, out[:last])
			ms, err := strconv.ParseFloat(out[last:], 64)
			require.NoError(b, err)
			if best[path] == 0 || ms < best[path] {
				best[path] = ms
			}
		}
	}
	for name, path := range map[string]string{"binaryen": theirs, "emterp": ours} {
		b.ReportMetric(codeSize(b, path)/codeSize(b, plain), "size-"+name)
		b.ReportMetric(best[path]/best[plain], "node-"+name)
	}
	b.ReportMetric(speedup, "transform-speedup")
	b.ReportMetric(0, "ns/op")
}

func readBinary(b *testing.B, path string) []byte {
	binary, err := os.ReadFile(path)
	require.NoError(b, err)
	return binary
}

func codeSize(b *testing.B, path string) (size float64) {
	sections, err := wasm.Sections(readBinary(b, path))
	require.NoError(b, err)
	for _, s := range sections {
		if s.ID == wasm.SectionCode {
			size += float64(len(s.Data))
		}
	}
	return size
}
