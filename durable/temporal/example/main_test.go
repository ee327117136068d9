package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/durable/temporal/internal/testserver"
	"github.com/emterp/emterp/examples/agent/shopper"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestShopperBuysAfterItsSleep(t *testing.T) {
	testkit.Tool(t, "clang")
	testkit.PackageDir(t, "duktape-dev", shopper.Duktape)
	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	require.NoError(t, err)
	require.NoError(t, shop(t.Context(), settings{testserver.Start(t), t.TempDir(), "tea", time.Second}, out))
	require.NoError(t, out.Close())

	printed, err := os.ReadFile(out.Name())
	require.NoError(t, err)
	assert.Contains(t, string(printed), "buy-tea: best offer: 285 cents at east\n")
	assert.Contains(t, string(printed), `"bought tea at east for 285 cents"`)
}
