package browser

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/emterp/emterp/internal/host/emscripten"
	"github.com/emterp/emterp/internal/host/wasi"
)

func TestSystemImportsAllHaveProviders(t *testing.T) {
	for _, f := range slices.Concat(wasi.Funcs, emscripten.Funcs) {
		_, found := providerOf(f.Import)
		assert.True(t, found, f.Name)
	}
}
