package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
)

func output(t *testing.T, source string) (string, error) {
	t.Setenv("PATH", "") // it needs no toolchain
	var out strings.Builder
	err := run(t.Context(), "test.tiny", source, emterp.Config{Stdout: &out, VirtualTime: true, Strict: true})
	return out.String(), err
}

func TestCountdown(t *testing.T) {
	source, err := os.ReadFile("countdown.tiny")
	require.NoError(t, err)
	got, err := output(t, string(source))
	require.NoError(t, err)
	assert.Equal(t, "3\n2\n1\n2432902008176640000\nslept 22 times\n", got)
}

func TestTrapShowsTheLine(t *testing.T) {
	got, err := output(t, "func main() {\n print 1 + 2 * (7 - 3) / 4\n zero = 0 sleep 1\n print 1 / zero\n}")
	assert.Equal(t, "3\n", got)
	assert.ErrorContains(t, err, "test.tiny:4")
}

func TestSyntaxError(t *testing.T) {
	_, err := output(t, "func main() {\n print x\n}")
	assert.ErrorContains(t, err, "x is not defined")
}
