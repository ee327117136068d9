package sdl

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnOddNumberOfPixelsBecomesOpaqueRGBA(t *testing.T) {
	frame := Frame{Width: 3, Height: 1, Pixels: []byte{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}}
	assert.Equal(t, []byte{3, 2, 1, 255, 7, 6, 5, 255, 11, 10, 9, 255}, frame.Image().Pix)
}
