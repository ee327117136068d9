package main

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestTheLoopRunsWhileTheGameWaits(t *testing.T) {
	testkit.Tool(t, "clang")
	input, keyboard := io.Pipe()
	nudges := make(chan time.Time)
	go func() {
		nudges <- time.Now()
		_, err := io.WriteString(keyboard, "50\nmany\n25\n42\n")
		assert.NoError(t, err)
	}()
	var screen strings.Builder
	require.NoError(t, play(t.Context(), 42, input, &screen, nudges))
	assert.Equal(t, "> (still there?) Lower.\n> That is not a number.\n> Higher.\n> Right, at try 3.\n",
		strings.ReplaceAll(screen.String(), "Your guess (1-100)?", ">"))
}

func TestEndOfInputEndsTheGame(t *testing.T) {
	testkit.Tool(t, "clang")
	var screen strings.Builder
	require.NoError(t, play(t.Context(), 42, strings.NewReader(""), &screen, nil))
	assert.Equal(t, "Your guess (1-100)? Goodbye.\n", screen.String())
}
