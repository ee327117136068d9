package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestAdaptersAreCurrent(t *testing.T) {
	f := adapters()
	want, err := f.Source()
	require.NoError(t, err)
	got, err := os.ReadFile(testkit.Path("emterp", f.Path))
	require.NoError(t, err)
	require.True(t, string(want) == string(got), "run go generate ./emterp")
}
