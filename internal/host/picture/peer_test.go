package picture_test

import (
	"encoding/hex"
	"fmt"
	"image"
	"image/draw"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/samples"
	"github.com/emterp/emterp/internal/tools/sdlpeer"
	"github.com/emterp/emterp/internal/tools/testkit"
)

const program = "testdata/load.c"

func load(t *testing.T, files map[string][]byte) []string {
	printed, _ := sdlpeer.Guest(t, program, sdlpeer.Folder(t, files), slices.Sorted(maps.Keys(files))...)
	return printed
}

// compare requires the real library's surfaces, with bytes that differ by no more than the tolerance.
func compare(t *testing.T, files map[string][]byte, tolerance byte, made ...string) {
	names := append(slices.Sorted(maps.Keys(files)), made...)
	want := sdlpeer.Native(t, program, "SDL2_image", sdlpeer.Folder(t, files), names...)
	got, _ := sdlpeer.Guest(t, program, sdlpeer.Folder(t, files), names...)
	require.Len(t, got, len(want))
	for i := range want {
		wantSurface, wantPixels, _ := strings.Cut(want[i], "\t")
		gotSurface, gotPixels, _ := strings.Cut(got[i], "\t")
		require.NotContains(t, wantSurface, "failed", wantPixels)
		if !assert.Equal(t, wantSurface, gotSurface) {
			continue
		}
		theirs, _ := hex.DecodeString(wantPixels)
		ours, _ := hex.DecodeString(gotPixels)
		var worst byte
		for at := range theirs {
			worst = max(worst, max(theirs[at], ours[at])-min(theirs[at], ours[at]))
		}
		assert.LessOrEqual(t, worst, tolerance, "%.60s", wantSurface)
	}
}

func TestImagesMatchRealSDLImage(t *testing.T) {
	compare(t, samples.ExactImages(), 0, "array", "type6-8bits.png.as.png", "type2-8bits.png.as.png")
}

func TestJPEGIsCloseToRealSDLImage(t *testing.T) {
	gray := image.NewGray(image.Rect(0, 0, samples.Width, samples.Height))
	draw.Draw(gray, gray.Rect, samples.Gradient(), image.Point{}, draw.Src)
	plain := samples.JPEG(samples.Gradient())
	// The comment holds what looks like the end of the file.
	commented := slices.Concat(plain[:2], []byte{0xff, 0xfe, 0, 4, 0xff, 0xd9}, plain[2:])
	compare(t, map[string][]byte{"color.jpg": plain, "gray.jpg": samples.JPEG(gray), "commented.jpg": commented}, 4)
}

func TestSavedJPEGIsCloseToRealSDLImage(t *testing.T) {
	compare(t, map[string][]byte{"rgb.bmp": samples.ExactImages()["rgb.bmp"]}, 8, "rgb.bmp.as.jpg")
}

func TestStreamStopsAfterEachImage(t *testing.T) {
	printed := load(t, map[string][]byte{"archive": slices.Concat(samples.PNG(8, 2, 0), samples.JPEG(samples.Gradient()), samples.PNG(8, 6, 0), samples.GIF(false, 0))})
	want := []string{"is 1000, .*RGB24", "is 0100, .*RGB24", "is 1000, .*ABGR8888", "is 0010, .*INDEX8"}
	require.GreaterOrEqual(t, len(printed), len(want))
	for i := range want {
		assert.Regexp(t, want[i], printed[i])
	}
}

// The guest has too little memory for the large images here, so each must be refused before it is allocated.
func TestBadFilesAreErrors(t *testing.T) {
	png, jpeg, gif := samples.PNG(8, 6, 0), samples.JPEG(samples.Gradient()), samples.GIF(false, 0)
	claiming := func(w, h uint32) []byte { return append(samples.PNGHeader(w, h, 8, 6, 0), png[33:]...) }
	patched := func(file []byte, after string, skip int, with ...byte) []byte {
		file = slices.Clone(file)
		copy(file[strings.Index(string(file), after)+len(after)+skip:], with)
		return file
	}
	cases := map[string]struct {
		file  []byte
		error string
	}{
		"empty.png":    {nil, "Unsupported image format"},
		"other.webp":   {[]byte("RIFF\x00\x00\x00\x00WEBPVP8 "), "Unsupported image format"},
		"wide.png":     {claiming(16385, 1), "too large"},
		"many.png":     {claiming(16384, 4097), "too large"},
		"wrapping.png": {claiming(1<<16, 1<<16), "too large"},
		"claims.png":   {claiming(8192, 8192), "too short"},
		"cut.png":      {png[:len(png)/2], "damaged"},
		"flipped.png":  {patched(png, "IDAT", 4, 0x55, 0x55), "damaged"},
		"claims.jpg":   {patched(jpeg, "\xff\xc0", 3, 0x20, 0, 0x20, 0), "too short"},
		"cut.jpg":      {jpeg[:len(jpeg)-40], "damaged"},
		"claims.gif":   {patched(gif, ",", 4, 0, 0x20, 0, 0x20), "too short"},
		"cut.gif":      {gif[:len(gif)-40], "damaged"},
		"claims.tga":   {patched(samples.TGA(2, 32, 0, nil, nil), "", 12, 0, 0x20, 0, 0x20), "too short"},
		"claims.pcx":   {patched(samples.PCX(8, 1), "", 8, 0, 0x20, 0, 0x20), "unsupported"},
		"claims.xpm":   {[]byte(strings.Replace(samples.XPM, "3 2 4", "8192 8192 4", 1)), "too short"},
	}
	files := map[string][]byte{}
	for name, c := range cases {
		files[name] = c.file
	}
	printed := load(t, files)
	require.Len(t, printed, len(cases))
	for _, line := range printed {
		name, _, _ := strings.Cut(line, ":")
		assert.Regexp(t, "failed\t.*"+cases[name].error, line)
	}
}

func TestRandomDamageNeverTraps(t *testing.T) {
	whole := samples.ExactImages()
	whole["color.jpg"] = samples.JPEG(samples.Gradient())
	random := rand.New(rand.NewPCG(1, 2))
	files := map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(whole)) {
		for i := range testkit.Sweep(20, 300) {
			file := slices.Clone(whole[name])
			// Half of the damage is to the first bytes, where the sizes are.
			file[random.IntN(min(len(file), 70))] = byte(random.Uint32())
			file[random.IntN(len(file))] = byte(random.Uint32())
			files[fmt.Sprint(i, name)] = file[:len(file)-i%2*random.IntN(len(file))]
		}
	}
	printed := load(t, files)
	assert.GreaterOrEqual(t, len(printed), len(files))
	assert.NotContains(t, strings.Join(printed, "\n"), "Out of memory")
}
