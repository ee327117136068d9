package debuginfo

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestContrastKeepsWhatDiffers(t *testing.T) {
	same := strings.Repeat("a = 1, ", longValue)
	for _, c := range [][4]string{
		{"{a = 1, n = 2}", "{a = 1, n = 3}", "{a = 1, n = 2}", "{a = 1, n = 3}"},
		{same + "n = 2, " + same, same + "n = 3, " + same, "...n = 2...", "...n = 3..."},
		{"{n = 2, " + same, "{n = 3, " + same, "{n = 2...", "{n = 3..."},
		{same + "2}", same + "2, 3}", "...2}", "...2, 3}"},
	} {
		before, after := Contrast(c[0], c[1])
		assert.Equal(t, c[2:], []string{before, after})
	}
}
