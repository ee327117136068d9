package mp3

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// encode makes a second of tones and clicks. The clicks bring short windows, and the sides differ only in a low tone.
func encode(t testing.TB, flags string) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var samples []int16
	for i := range 44100 {
		frame := float64(i)
		click := 4000 * random.NormFloat64() * math.Exp(-math.Mod(frame, 9000)/40)
		mid, side := click+3000*math.Sin(frame*frame/3e5)+300*random.NormFloat64(), 4000*math.Sin(frame*0.05)
		samples = append(samples, int16(mid+side), int16(mid-side))
	}
	raw, _ := binary.Append(nil, binary.LittleEndian, samples)
	path := filepath.Join(t.TempDir(), "sound.mp3")
	testkit.Run(t, "lame", append(strings.Fields("--quiet -r -s 44.1 "+flags), testkit.File(t, "raw", string(raw)), path)...)
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	return file
}

func decodeAll(t *testing.T, file []byte) []byte {
	s := openStream(file)
	require.NotNil(t, s)
	all := make([]byte, s.frames*frameSize)
	require.EqualValues(t, s.frames, s.readAt(all, 0))
	return all
}

func buildReference(t *testing.T) string {
	flags := strings.Fields(string(testkit.Run(t, "pkg-config", "--cflags", "--libs", "SDL2_mixer")))
	program := filepath.Join(t.TempDir(), "reference")
	testkit.Run(t, "clang", append([]string{"testdata/reference.c", "-o", program}, flags...)...)
	return program
}

func assertDecodesAs(t *testing.T, reference string, file []byte, rate int) {
	theirs := testkit.Run(t, reference, testkit.File(t, "sound.mp3", string(file)), fmt.Sprint(rate))
	ours := decodeAll(t, file)
	require.Equal(t, len(theirs), len(ours))
	worst := 0
	for i := 0; i < len(ours); i += 2 {
		difference := int(int16(binary.LittleEndian.Uint16(ours[i:]))) - int(int16(binary.LittleEndian.Uint16(theirs[i:])))
		worst = max(worst, difference, -difference)
	}
	assert.LessOrEqual(t, worst, 2)
}

func TestEveryRateDecodesAsInRealSDL(t *testing.T) {
	reference := buildReference(t)
	for rate := range bandsByRate {
		t.Run(fmt.Sprint(rate), func(t *testing.T) {
			assertDecodesAs(t, reference, encode(t, fmt.Sprintf("-V 2 -p --resample %g", float64(rate)/1000)), rate)
		})
	}
}

// LAME does not write intensity stereo, so this sets the flag in a file whose second channel is silent at the top.
func TestIntensityStereoDecodesAsInRealSDL(t *testing.T) {
	file := encode(t, "-m f -b 128")
	plain := decodeAll(t, file)
	for _, b := range newIndex(file).blocks[1:] {
		file[b.start+3] |= 0x10
	}
	require.False(t, slices.Equal(plain, decodeAll(t, file)))
	assertDecodesAs(t, buildReference(t), file, 44100)
}

func TestAReadAnywhereMatchesOneFromTheStart(t *testing.T) {
	file := encode(t, "-b 32 --resample 22.05")
	all, s := decodeAll(t, file), openStream(file)
	for _, first := range []int64{20000, 5000, 5100, 0, 577, s.frames - 1000} {
		part := make([]byte, 1000*frameSize)
		require.Equal(t, 1000, s.readAt(part, first))
		assert.True(t, slices.Equal(all[first*frameSize:][:len(part)], part), "from frame %d", first)
	}
}

func TestDamageLosesOnlyItsOwnBlocks(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, flags := range []string{"-t -b 128", "-t -b 32 --resample 8"} {
		file := encode(t, flags)
		whole := decodeAll(t, file)
		for range testkit.Sweep(20, 2000) {
			damaged := slices.Clone(file)
			for range 200 {
				damaged[random.IntN(len(file)/2)] = byte(random.Uint32())
			}
			got, tail := decodeAll(t, damaged), len(whole)/8
			require.True(t, slices.Equal(whole[len(whole)-tail:], got[len(got)-tail:]))
		}
	}
}

func FuzzStream(f *testing.F) {
	for _, flags := range []string{"-b 32", "-t -b 8 --resample 8", "-t -p -m m -b 16 --resample 22.05"} {
		f.Add(encode(f, flags)[:800], int64(1000))
	}
	f.Fuzz(func(t *testing.T, file []byte, first int64) {
		s := openStream(file)
		if s == nil {
			return
		}
		all, rest := decodeAll(t, file), make([]byte, s.frames*frameSize)
		read := s.readAt(rest, first) * frameSize
		require.True(t, slices.Equal(all[len(all)-read:], rest[:read]), "a read anywhere matches one from the start")
	})
}

func TestAFileIsOpenedUpTo256Mebibytes(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	const limit, tagHeaderSize = 256 << 20, 10
	sound, memory := encode(t, "-b 32"), make([]byte, limit+1)
	tag := limit - len(sound) - tagHeaderSize
	copy(memory, append([]byte("ID3\x04\x00\x00"), byte(tag>>21), byte(tag>>14&0x7f), byte(tag>>7&0x7f), byte(tag&0x7f)))
	copy(memory[limit-len(sound):], sound)
	for size, opened := range map[uint64]uint64{limit: 1, limit + 1: 0} {
		c := &host.Call{Memory: memory, Stack: []uint64{0, size, tagHeaderSize}}
		require.Equal(t, host.Done, new(Service).open(c))
		assert.Equal(t, opened, c.Stack[0], size)
	}
}
