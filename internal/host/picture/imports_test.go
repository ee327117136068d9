package picture_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/picture"
	"github.com/emterp/emterp/internal/tools/samples"
	"github.com/emterp/emterp/internal/tools/testkit"
)

const (
	decodeImport, encodeImport = 0, 1
	typePNG, typeJPEG          = 1, 2
)

func call(function int, memory []byte, args ...int) (host.Status, int) {
	c := &host.Call{Memory: memory}
	for _, arg := range args {
		c.Stack = append(c.Stack, uint64(arg))
	}
	status := picture.Funcs[function].Call(host.Stateless{}, c)
	return status, int(c.Stack[0])
}

// decode returns nil if the import fails.
func decode(t *testing.T, kind int, file []byte, w, h int) []byte {
	memory := slices.Concat(file, make([]byte, 4*w*h))
	status, result := call(decodeImport, memory, kind, 0, len(file), len(file), w, h)
	require.Equal(t, host.Done, status)
	require.True(t, bytes.Equal(file, memory[:len(file)]), "the file is unchanged")
	if result == 0 {
		return nil
	}
	return memory[len(file):]
}

// mendedPNG returns a file in which each chunk has the right checksum.
func mendedPNG(file []byte) []byte {
	const signatureSize, chunkOverhead = 8, 12
	file = slices.Clone(file)
	for rest := file[min(signatureSize, len(file)):]; len(rest) >= chunkOverhead; {
		size := int64(binary.BigEndian.Uint32(rest))
		if size > int64(len(rest)-chunkOverhead) {
			break
		}
		binary.BigEndian.PutUint32(rest[8+size:], crc32.ChecksumIEEE(rest[4:8+size]))
		rest = rest[size+chunkOverhead:]
	}
	return file
}

func FuzzDecode(f *testing.F) {
	f.Add(byte(typePNG), samples.PNG(16, 6, 1), byte(samples.Width), byte(samples.Height))
	f.Add(byte(typePNG), samples.PNG(2, 3, 0, samples.PNGChunk("PLTE", samples.Noise(6)...)), byte(samples.Width), byte(samples.Height))
	f.Add(byte(typeJPEG), samples.JPEG(samples.Gradient()), byte(samples.Width), byte(samples.Height))
	f.Fuzz(func(t *testing.T, kind byte, file []byte, w, h byte) {
		if kind == typePNG {
			file = mendedPNG(file)
		}
		if decode(t, int(kind), file, int(w), int(h)) != nil {
			assert.Nil(t, decode(t, int(kind), file, int(w)+1, int(h)), "a file has one size")
		}
	})
}

func FuzzEncode(f *testing.F) {
	f.Add(samples.Noise(4*6), byte(2), 90, false)
	f.Add(samples.Noise(4*6), byte(0), -1, true)
	f.Fuzz(func(t *testing.T, pixels []byte, columns byte, quality int, lossy bool) {
		w, kind := int(columns)+1, typePNG
		if lossy {
			kind = typeJPEG
		}
		h := min(len(pixels)/4/w, 256)
		pixels = pixels[:4*w*h]
		_, size := call(encodeImport, pixels, kind, 0, 0, 0, w, h, quality)
		require.Equal(t, h == 0, size == 0)
		memory := slices.Concat(pixels, make([]byte, size))
		_, stored := call(encodeImport, memory, kind, len(pixels), size, 0, w, h, quality)
		require.Equal(t, size, stored)
		decoded := decode(t, kind, memory[len(pixels):], w, h)
		assert.Len(t, decoded, len(pixels))
		assert.True(t, lossy || bytes.Equal(pixels, decoded))
	})
}

func TestPointersOutsideMemoryTrap(t *testing.T) {
	memory := make([]byte, 64)
	for _, args := range [][]int{
		{decodeImport, typePNG, 60, 8, 0, 1, 1}, {decodeImport, typePNG, 0, 8, 62, 1, 1},
		{encodeImport, typePNG, 0, 0, 62, 1, 1, 0}, {encodeImport, typePNG, 60, 1000, 0, 1, 1, 0},
	} {
		status, _ := call(args[0], memory, args[1:]...)
		assert.Equal(t, host.Trapped, status, args)
	}
}

func TestJPEGWithEndlessScansIsRefused(t *testing.T) {
	if testkit.RanCapped(t, 256<<20) {
		return
	}
	file := samples.JPEG(samples.Gradient())
	start, end := bytes.Index(file, []byte{0xff, 0xda}), len(file)-2
	withScans := func(count int) []byte {
		return slices.Concat(file[:start], slices.Repeat(file[start:end], count), file[end:])
	}
	assert.NotNil(t, decode(t, typeJPEG, withScans(64), samples.Width, samples.Height))
	assert.Nil(t, decode(t, typeJPEG, withScans(65), samples.Width, samples.Height))
}
