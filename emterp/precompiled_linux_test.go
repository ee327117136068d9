//go:build amd64 || arm64

package emterp_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func precompiled(t *testing.T, module []byte) []byte {
	testkit.RunsLLVM(t)
	var file bytes.Buffer
	require.NoError(t, programOf(t, module, nil).Precompile(t.Context(), &file, metered))
	return file.Bytes()
}

func loading(t *testing.T, file []byte) *emterp.CompileOptions {
	return &emterp.CompileOptions{Precompiled: testkit.File(t, "program.code", string(file)), CacheDir: t.TempDir()}
}

func TestPrecompiledCodeNeedsNoCompiler(t *testing.T) {
	module := churner(t, small)
	options := loading(t, precompiled(t, module))
	fuelPerRound(t) // while there are tools
	t.Setenv("PATH", "")
	t.Setenv("EMTERP_LLVM", "")
	p := programOf(t, module, options)
	in := kept(t)(p.Instantiate(metered))
	require.Equal(t, emterp.LLVM, in.Stats().Backend)
	churn(t, in, 1000)
	churnInto(t, restoredIn(t, p, in), emterp.LLVM)

	_, err := p.Instantiate(emterp.Config{NoInterrupt: true})
	require.ErrorContains(t, err, "--for no-interrupt")
}

func TestUnfitPrecompiledCodeIsRefused(t *testing.T) {
	module := churner(t, small)
	file := precompiled(t, module)
	// changed returns a file with a right checksum.
	changed := func(old, replacement string) []byte {
		body := bytes.Replace(file[:len(file)-crc32.Size], []byte(old), []byte(replacement), 1)
		return binary.LittleEndian.AppendUint32(body, crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli)))
	}
	processor := map[string]string{"amd64": "x86-64-", "arm64": "generic"}[runtime.GOARCH]
	flipped := slices.Clone(file)
	flipped[len(file)/2] ^= 1
	for name, c := range map[string]struct {
		file  []byte
		cause string
	}{
		"module":       {precompiled(t, churner(t, 1)), "another program"},
		"version":      {changed(string(file[:12]), string(file[:8])+"\xff\xff\x00\x00"), "has version 65535"},
		"architecture": {changed(runtime.GOARCH, "riscv"), "is for riscv"},
		"processor":    {changed(processor, "unknown"), "(unknown"},
		"truncated":    {file[:len(file)-1], "truncated or damaged"},
		"header":       {file[:10], "truncated or damaged"},
		"flipped":      {flipped, "truncated or damaged"},
		"empty":        {nil, "not precompiled code"},
		"wasm":         {module, "not precompiled code"},
	} {
		_, err := emterp.Compile(module, loading(t, c.file))
		require.ErrorContains(t, err, c.cause, name)
	}
}
