package main

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/examples/agent/shopper"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestTheJobBuysOnTheNextDay(t *testing.T) {
	testkit.Tool(t, "clang")
	testkit.PackageDir(t, "duktape-dev", shopper.Duktape)
	dir := t.TempDir()
	var today, tomorrow strings.Builder
	require.NoError(t, run(t.Context(), dir, 0, &today))
	assert.Contains(t, today.String(), "best offer: 285 cents at east\nasleep until")
	require.NoError(t, run(t.Context(), dir, 25*time.Hour, &tomorrow))
	assert.Equal(t, 1, strings.Count(tomorrow.String(), "ordering tea"))
	assert.Contains(t, tomorrow.String(), `finished: "bought tea at east for 285 cents"`)
}
