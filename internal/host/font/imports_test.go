package font_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/font"
	"github.com/emterp/emterp/internal/tools/samples"
)

const openImport, measureImport, drawImport = 0, 1, 2

// Places in the memory of these tests. The bitmap is side by side pixels.
const (
	side                          = 32
	faceAt, placementAt, resultAt = 0, 12, 44
	fileAt                        = resultAt + side*side
)

type placement struct {
	XX, XY, YY, DX, DY float32
	W, H, Stroke       int32
}

func memoryWith(file []byte, directory uint32, place placement) []byte {
	memory, _ := binary.Append(nil, binary.LittleEndian, [3]uint32{fileAt, uint32(len(file)), directory})
	memory, _ = binary.Append(memory, binary.LittleEndian, place)
	return slices.Concat(memory, make([]byte, side*side), file)
}

func call(function int, memory []byte, args ...uint64) (status host.Status, succeeded bool) {
	c := &host.Call{Memory: memory, Stack: args}
	status = font.Funcs[function].Call(host.Stateless{}, c)
	return status, c.Stack[0] == 1
}

func FuzzOpen(f *testing.F) {
	f.Add(goregular.TTF[:4096], uint32(0))
	f.Add(samples.FontCollection(samples.SloppyFont()), uint32(16))
	f.Fuzz(func(t *testing.T, file []byte, directory uint32) {
		memory := memoryWith(file, directory, placement{})
		status, _ := call(openImport, memory, faceAt)
		assert.Equal(t, host.Done, status)
		assert.True(t, bytes.Equal(file, memory[fileAt:]), "the file is unchanged")
	})
}

// withOutline is Go's font with other data for the letter A, and for those that follow it.
func withOutline(data []byte) []byte {
	file := slices.Clone(goregular.TTF)
	copy(samples.Outline(file, samples.Glyph('A')), data)
	return file
}

func FuzzMeasure(f *testing.F) {
	f.Add(samples.Outline(goregular.TTF, samples.Glyph('A'))[:200])
	f.Add(samples.Outline(samples.NestedFont(), samples.Glyph('A'))[:1500])
	f.Fuzz(func(t *testing.T, data []byte) {
		memory := memoryWith(withOutline(data), 0, placement{})
		status, _ := call(measureImport, memory, faceAt, uint64(samples.Glyph('A')), 'A', resultAt)
		require.Equal(t, host.Done, status)
		var box struct{ Left, Bottom, Right, Top int32 }
		_, err := binary.Decode(memory[resultAt:], binary.LittleEndian, &box)
		require.NoError(t, err)
		assert.True(t, box.Left <= box.Right && box.Bottom <= box.Top, box)
	})
}

func FuzzDraw(f *testing.F) {
	letter := samples.Outline(goregular.TTF, samples.Glyph('A'))[:200]
	f.Add(letter, float32(0.01), float32(20), int32(0))
	f.Add(letter, float32(1e30), float32(-5), int32(3))
	f.Add(letter, float32(math.NaN()), float32(math.Inf(1)), int32(0))
	f.Fuzz(func(t *testing.T, data []byte, scale, shift float32, stroke int32) {
		place := placement{XX: scale, XY: scale / 5, YY: -scale, DY: shift, W: side, H: side, Stroke: stroke}
		clean, dirty := memoryWith(withOutline(data), 0, place), memoryWith(withOutline(data), 0, place)
		copy(dirty[resultAt:], bytes.Repeat([]byte{7}, side*side))
		status, drawn := call(drawImport, clean, faceAt, uint64(samples.Glyph('A')), 'A', placementAt, resultAt)
		require.Equal(t, host.Done, status)
		call(drawImport, dirty, faceAt, uint64(samples.Glyph('A')), 'A', placementAt, resultAt)
		assert.True(t, !drawn || bytes.Equal(clean, dirty), "every pixel is set")
	})
}

func TestPointersOutsideMemoryTrap(t *testing.T) {
	memory := memoryWith(goregular.TTF, 0, placement{W: side, H: side})
	end := uint64(len(memory) - 2)
	for _, args := range [][]uint64{
		{openImport, end}, {measureImport, faceAt, 0, 0, end},
		{drawImport, faceAt, 0, 0, end, resultAt}, {drawImport, faceAt, 0, 0, placementAt, end},
	} {
		status, _ := call(int(args[0]), memory, args[1:]...)
		assert.Equal(t, host.Trapped, status, args)
	}
}
