package job

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestCallsResultsAndOutputStopAtTheirLimits(t *testing.T) {
	if testkit.RanCapped(t, 256<<20) {
		return
	}
	data, name := make([]byte, 16<<20+1), strings.Repeat("n", 257)
	s := &Session{}
	assert.NoError(t, s.call(1, name[1:], data[2:]))
	assert.Equal(t, errTooLarge, s.call(2, name, nil))
	assert.Equal(t, errTooLarge, s.call(2, "tool", data))
	assert.Equal(t, &emterp.ExitError{}, s.finish(data[1:]))
	assert.Equal(t, errTooLarge, s.finish(data))

	var output boundedOutput
	for _, size := range []int{1<<20 - 1, 2, 1} {
		n, err := output.Write(data[:size])
		assert.NoError(t, err)
		assert.Equal(t, size, n)
	}
	assert.Equal(t, 1<<20, output.Len())
}
