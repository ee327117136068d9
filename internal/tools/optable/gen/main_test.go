package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := generate()
	require.NoError(t, err)
	for _, f := range files {
		want, err := f.Source()
		require.NoError(t, err)
		got, err := os.ReadFile(filepath.Join("..", f.Path))
		require.NoError(t, err)
		require.True(t, string(want) == string(got), "%s is stale: run go generate ./internal/tools/optable", f.Path)
	}
}
