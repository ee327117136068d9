package sdl_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// soundFolder has a second of tones and clicks, encoded in many ways. The clicks make the encoders use short blocks.
func soundFolder(t *testing.T, seconds int) (dir string, names []string) {
	dir = t.TempDir()
	random := rand.New(rand.NewPCG(1, 2))
	samples := make([]int16, 2*44100*seconds)
	for i := range samples {
		frame, side := float64(i/2), float64(i%2)
		click := 6000 * random.NormFloat64() * math.Exp(-math.Mod(frame, 9000)/40)
		samples[i] = int16(6000*math.Sin(frame*(0.05+0.02*side)) + 3000*math.Sin(frame*frame/3e5) + click)
	}
	raw, _ := binary.Append(nil, binary.LittleEndian, samples)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "raw"), raw, 0o600))
	for _, line := range []string{
		"sox -R -t s16 -r 44100 -c 2 raw stereo.wav", "sox -R stereo.wav -c 1 -b 8 -r 11025 mono8.wav", "sox -R stereo.wav -b 24 -r 48000 deep.wav",
		"sox -R stereo.wav -e float float.wav", "sox -R stereo.wav -e ms-adpcm ms.wav", "sox -R stereo.wav -e ima-adpcm ima.wav",
		"sox -R stereo.wav -e a-law alaw.wav", "sox -R stereo.wav -e mu-law mulaw.wav",
		"oggenc -Q -s 1 stereo.wav -t Tune -c LOOPSTART=22050 -c LOOPLENGTH=11025 -o stereo.ogg", "oggenc -Q -s 1 -q 10 stereo.wav -o fine.ogg",
		"oggenc -Q -s 1 -q -1 --downmix stereo.wav -o mono.ogg",
		"lame --quiet -V 4 --add-id3v2 --tt Tune stereo.wav stereo.mp3", "lame --quiet -m m -b 64 --resample 44.1 stereo.wav mono.mp3",
	} {
		words := strings.Fields(line)
		cmd := exec.Command(testkit.Tool(t, words[0]), words[1:]...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
		names = append(names, words[len(words)-1])
	}
	return dir, names
}

func inFolder(dir string, args ...string) emterp.Config {
	return emterp.Config{Args: append([]string{"program"}, args...), Mounts: []emterp.Mount{{Path: "/", Dir: dir, ReadOnly: true}}}
}

func onRealMixer(t *testing.T, source, dir string, args ...string) string {
	flags := strings.Fields(string(testkit.Run(t, "pkg-config", "--cflags", "--libs", "SDL2_mixer")))
	program := filepath.Join(t.TempDir(), "program")
	testkit.Run(t, "clang", append([]string{source, "-o", program}, flags...)...)
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "SDL_AUDIODRIVER=dummy")
	out, err := cmd.Output()
	require.NoError(t, err)
	return string(out)
}

func asSamples(data []byte) []int16 {
	samples := make([]int16, len(data)/2)
	_, _ = binary.Decode(data, binary.LittleEndian, samples) // the sizes fit
	return samples
}

// listen makes a guest add its sound, with the gaps, to samples.
func listen(config emterp.Config, samples *[]int16) emterp.Config {
	config.OnSound = func(s emterp.Sound) error {
		*samples = slices.Concat(*samples, make([]int16, 2*s.Gap), asSamples(s.Samples))
		return nil
	}
	return config
}

func rootMeanSquareError(a, b []int16) float64 {
	sum, count := 0.0, min(len(a), len(b))
	for i := range count {
		difference := float64(a[i]) - float64(b[i])
		sum += difference * difference
	}
	return math.Sqrt(sum / float64(count))
}

func TestSoundFilesDecodeAsInRealSDL(t *testing.T) {
	dir, names := soundFolder(t, 1)
	names = append(names, "raw")
	want := strings.Split(onRealMixer(t, "testdata/sound_files.c", dir, names...), "\n")
	got := strings.Split(run(t, compile(t, "testdata/sound_files.c"), inFolder(dir, names...)), "\n")
	require.Equal(t, len(want), len(got))
	for i := range want {
		name, theirs, _ := strings.Cut(want[i], "\t")
		if name == "exact" || theirs == "" {
			assert.True(t, want[i] == got[i], "line %d: %.80s in place of %.80s", i+1, got[i], want[i])
			continue
		}
		theirBytes, _ := hex.DecodeString(theirs)
		ourBytes, _ := hex.DecodeString(strings.TrimPrefix(got[i], name+"\t"))
		allowed := 1.5 // of 32,768
		if name == "mono8.wav" || name == "deep.wav" {
			allowed = 40 // they are resampled
		}
		assert.InDelta(t, len(theirBytes), len(ourBytes), 4, name)
		assert.Less(t, rootMeanSquareError(asSamples(theirBytes), asSamples(ourBytes)), allowed, name)
	}
}

func TestRandomMixerCallsMatchRealSDL(t *testing.T) {
	periods := strconv.Itoa(testkit.Sweep(600, 30_000))
	want := onRealMixer(t, "testdata/mixer_calls.c", "", periods)
	assert.Equal(t, want, run(t, compile(t, "testdata/mixer_calls.c"), emterp.Config{Args: []string{"calls", periods}}))
}

func TestLoopsLimitsAndFadesKeepTime(t *testing.T) {
	dir, _ := soundFolder(t, 1)
	program := compile(t, "testdata/mixer_timing.c")
	for _, name := range []string{"mono8.wav", "mono.ogg", "stereo.mp3"} {
		assert.Equal(t, "Unrecognized audio format\n", run(t, program, inFolder(dir, name)), name)
	}
}

func TestMusicIsTheSameAfterASeekOrARestore(t *testing.T) {
	dir, _ := soundFolder(t, 4)
	program := compile(t, "testdata/music.c")
	for _, name := range []string{"stereo.ogg", "fine.ogg", "stereo.mp3"} {
		var whole, rest, restored []int16
		run(t, program, listen(inFolder(dir, name, "0", "1"), &whole))
		run(t, program, listen(inFolder(dir, name, "3", "1"), &rest))
		assert.True(t, slices.Equal(whole[3*2*44100:][:2*44100], rest[:2*44100]), name)
		hop(t, program, listen(inFolder(dir, name, "3", "1"), &restored))
		assert.True(t, slices.Equal(rest, restored), name)
	}

	var once, twice []int16
	run(t, program, listen(inFolder(dir, "stereo.ogg", "0", "1"), &once))
	assert.Equal(t, "Tune, loop from 0.5\n", run(t, program, listen(inFolder(dir, "stereo.ogg", "0", "2"), &twice)))
	want := slices.Concat(once[:2*33075], once[2*22050:2*4*44100])
	assert.True(t, slices.Equal(want, twice[:len(want)]), "a repeat plays the loop that the comments give")
}

func TestDevicesPlayByTheClockWhereverTheProgramWaits(t *testing.T) {
	var want []int16
	for frame := range 2900 {
		sample := frame + 1
		if frame >= 2400 {
			sample -= 800
		} else if frame >= 1600 {
			sample = 0
		}
		if frame >= 2400 && frame < 2800 {
			sample += 64 << 8
		}
		want = append(want, int16(sample), int16(sample))
	}
	testkit.Tool(t, "clang")
	for _, flag := range []string{"-DINSIDE", "-DOUTSIDE"} {
		program, err := emterp.CompileFiles(t.Context(), &emterp.CompileOptions{CFlags: []string{flag}}, "testdata/devices.c")
		require.NoError(t, err)
		var heard, restored []int16
		run(t, program, listen(emterp.Config{}, &heard))
		hop(t, program, listen(emterp.Config{}, &restored))
		assert.Equal(t, want, heard[:len(want)], flag)
		assert.Equal(t, heard, restored, flag)
		require.NoError(t, program.Close())
	}
}

func TestGoingBackReplaysNoSound(t *testing.T) {
	var heard []int16
	var out bytes.Buffer
	d, err := compile(t, "testdata/devices.c").Debug(listen(emterp.Config{VirtualTime: true, Stdout: &out}, &heard), emterp.DebugOptions{}, nil)
	require.NoError(t, err)
	defer func() { assert.NoError(t, d.Close()) }()
	var lengths []int
	for _, motion := range []emterp.Motion{emterp.Continue, emterp.ReverseContinue, emterp.Continue} {
		_, err := d.Move(t.Context(), motion, 0)
		require.NoError(t, err)
		lengths = append(lengths, len(heard))
	}
	assert.Greater(t, lengths[0], 2*2900)
	assert.Equal(t, slices.Repeat(lengths[:1], 3), lengths)
}

func TestDamagedSoundsAreRefusedOrPlayed(t *testing.T) {
	dir, _ := soundFolder(t, 1)
	rounds, names := testkit.Sweep(25, 3000), []string{"ms.wav", "ima.wav", "mono.ogg", "stereo.ogg", "mono.mp3"}
	config := inFolder(dir, append([]string{strconv.Itoa(rounds)}, names...)...)
	config.MaxMemory = 128 << 20
	var loaded, refused int
	_, err := fmt.Sscan(run(t, compile(t, "testdata/damaged_sounds.c"), config), &loaded, &refused)
	require.NoError(t, err)
	assert.Equal(t, rounds*len(names), loaded+refused)
	assert.Positive(t, min(loaded, refused))
}
