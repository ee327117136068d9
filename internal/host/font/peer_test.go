package font_test

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/emterp/emterp/internal/tools/samples"
	"github.com/emterp/emterp/internal/tools/sdlpeer"
	"github.com/emterp/emterp/internal/tools/testkit"
)

var be = binary.BigEndian

// dejaVu has what Go's fonts lack: kerning, compound glyphs and characters beyond 16 bits.
func dejaVu(t *testing.T) []byte {
	file, err := os.ReadFile("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
	if err != nil {
		testkit.Missing(t, "fonts-dejavu-core")
	}
	return file
}

// inkDifference returns how much ink is in other places, as a share of the real library's.
func inkDifference(want, got string) float64 {
	theirs, _ := hex.DecodeString(want)
	ours, _ := hex.DecodeString(got)
	var ink, difference int
	for i := range min(len(theirs), len(ours)) {
		ink += int(theirs[i])
		difference += int(max(theirs[i], ours[i]) - min(theirs[i], ours[i]))
	}
	return float64(difference) / float64(max(ink, 1))
}

func TestTextMatchesRealSDLTTF(t *testing.T) {
	withoutGPOS := dejaVu(t)
	copy(samples.TableEntry(withoutGPOS, "GPOS"), "GPOX")
	files := map[string][]byte{
		"dejavu": dejaVu(t), "old-kerning": withoutGPOS, "sloppy": samples.SloppyFont(),
		"collection": samples.FontCollection(gomono.TTF, gobolditalic.TTF), "no-font": []byte("not a font at all"),
	}
	dir, names := sdlpeer.Folder(t, files), slices.Sorted(maps.Keys(files))
	want := sdlpeer.Native(t, "testdata/text.c", "SDL2_ttf", dir, names...)
	got, snapshots := sdlpeer.Guest(t, "testdata/text.c", dir, names...)
	assert.GreaterOrEqual(t, snapshots, 5, "one after opening each face")
	require.Len(t, got, len(want))
	for i := range want {
		theirs, ours := strings.Split(want[i], "\t"), strings.Split(got[i], "\t")
		label := theirs[0]
		switch theirs[1] {
		case "=":
			assert.Equal(t, want[i], got[i])
		case "1", "2":
			tolerance, _ := strconv.ParseFloat(theirs[1], 64)
			for j, number := range strings.Fields(theirs[2]) {
				expected, _ := strconv.Atoi(number)
				actual, _ := strconv.Atoi(strings.Fields(ours[2])[j])
				assert.InDelta(t, expected, actual, tolerance, label)
			}
		default:
			tolerance := 0.05
			if strings.HasSuffix(label, "solid") || strings.HasSuffix(label, "outlined") {
				tolerance = 0.1
			}
			assert.LessOrEqual(t, inkDifference(theirs[2], ours[2]), tolerance, label)
		}
	}
}

func use(t *testing.T, files map[string][]byte) []string {
	printed, _ := sdlpeer.Guest(t, "testdata/damaged.c", sdlpeer.Folder(t, files), slices.Sorted(maps.Keys(files))...)
	return printed
}

func TestBadFontsAreErrors(t *testing.T) {
	tinyEm := slices.Clone(goregular.TTF)
	be.PutUint16(samples.Table(tinyEm, "head")[18:], 1)
	assert.Equal(t, []string{
		"cut: Couldn't load font file",
		"empty: Couldn't load font file",
		"huge: Couldn't set font size",
		"nested: The glyph of U+0041 is damaged or too large",
		"tiny-em: Couldn't load font file",
		"whole: drawn",
	}, use(t, map[string][]byte{
		"cut": goregular.TTF[:300], "empty": nil, "huge": goregular.TTF, "nested": samples.NestedFont(), "tiny-em": tinyEm, "whole": goregular.TTF,
	}))
}

func TestRandomDamageNeverTraps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	whole, files := dejaVu(t), map[string][]byte{}
	for _, tag := range []string{"GPOS", "OS/2", "cmap", "glyf", "head", "hhea", "hmtx", "kern", "loca", "maxp", "name", "post"} {
		for i := range 6 {
			file := slices.Clone(whole)
			table := samples.Table(file, tag)
			for range 8 << i {
				table[random.IntN(min(len(table), 64<<(2*i)))] = byte(random.Uint32())
			}
			files[fmt.Sprint(strings.ReplaceAll(tag, "/", ""), i)] = file
		}
	}
	assert.Len(t, use(t, files), len(files))
}
