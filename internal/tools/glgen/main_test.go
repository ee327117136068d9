package main

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	functions, err := parse(table)
	require.NoError(t, err)
	for path, want := range generate(functions) {
		got, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, want, string(got), "run go generate ./internal/tools/glgen")
	}
	assert.Len(t, slices.DeleteFunc(functions, function.isExtension), 142, "the functions of OpenGL ES 2.0")
}
