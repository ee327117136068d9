package bind_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/bind"
	"github.com/emterp/emterp/internal/bind/golang"
	"github.com/emterp/emterp/internal/bind/model"
	"github.com/emterp/emterp/internal/bind/script"
	"github.com/emterp/emterp/internal/browser"
	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
)

// FuzzDamagedTypes changes bytes of a module's debug information. Whatever is accepted must give valid Go and JavaScript.
func FuzzDamagedTypes(f *testing.F) {
	testkit.Tool(f, "clang")
	tools, err := toolchain.Find(cache.Default)
	require.NoError(f, err)
	binary, err := tools.Build(f.Context(), toolchain.Job{Inputs: []string{testkit.Path("cmd/emterp/testdata/bind/guest/library.c")}, Types: true})
	require.NoError(f, err)
	for seed := range uint64(testkit.Sweep(60, 20000)) {
		f.Add(seed, uint8(seed))
	}
	f.Fuzz(func(t *testing.T, seed uint64, changes uint8) {
		damaged, random := slices.Clone(binary), rand.New(rand.NewPCG(seed, 0))
		m, err := wasm.Decode(damaged)
		require.NoError(t, err)
		const ownUnit = 1500 // the program's own entries and names come first
		for range changes % 4 {
			section := m.Custom([]string{".debug_info", ".debug_info", ".debug_str"}[random.IntN(3)])
			section[random.IntN(min(ownUnit, len(section)))] = byte(random.Uint32())
		}
		p, err := bind.Read(m.Encode(), bind.Options{Slots: 1, Hints: model.Hints{Skip: []string{"sort", "walk", "listen_to"}}})
		if changes%4 == 0 {
			require.NoError(t, err)
		} else if err != nil {
			return
		}
		_, goErr := golang.Write(p, "p", "p.emt")
		target := &browser.Program{Module: p.Binary, Suspends: func(string, string) bool { return false }}
		if target.Bindings, err = script.Write(p, target, script.Options{}); err == nil {
			_, err = browser.Build(target, "p.mjs")
		}
		require.NoError(t, errors.Join(goErr, err))
	})
}
