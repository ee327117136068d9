package browser_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/gofont/gomono"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/browser/browsertest"
	"github.com/emterp/emterp/internal/tools/samples"
	"github.com/emterp/emterp/internal/tools/sdlpeer"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// sdlCase is a program of the tests of emterp's own host, which must do the same in a browser.
type sdlCase struct {
	name, source, script string
	args                 []string
	// hopAt, if not zero, also runs it with a save and a restore: see testdata/media/play.mjs.
	hopAt int
	// These are for what the browser's own decoders make. The rest must be equal.
	sameBytes   func(t *testing.T, label string, want, got []byte)
	soundWithin float64
}

// record is what a program has printed, shown and played.
type record struct {
	Output string
	Frames []string
	Sound  []int16
	Hops   int
}

func sdlCases() []sdlCase {
	const (
		sdl, images, text = "internal/host/sdl/testdata/", "internal/host/picture/testdata/load.c", "internal/host/font/testdata/text.c"
		refusals          = "internal/browser/testdata/media/refusals.c"
	)
	exact := append(slices.Sorted(maps.Keys(samples.ExactImages())), "type6-8bits.png.as.png", "type2-8bits.png.as.png")
	return []sdlCase{
		{name: "events", source: sdl + "events.c", script: sdl + "events.txt", hopAt: 2},
		{name: "Tetris", source: "examples/tetris/tetris.c", script: "examples/tetris/one-line.txt", args: []string{"1"}, hopAt: 20},
		{name: "scenes", source: sdl + "scenes.c"},
		{name: "SDL 1.2", source: sdl + "sdl1/palette.c"},
		{name: "Vorbis", source: sdl + "music.c", args: []string{"tones.ogg", "0.2", "1"}, hopAt: 9},
		{name: "MP3", source: sdl + "music.c", args: []string{"tagged.mp3", "0.2", "1"}, hopAt: 9, soundWithin: 2},
		{name: "plain MP3", source: sdl + "music.c", args: []string{"plain.mp3", "0", "1"}, soundWithin: 2},
		{name: "images", source: images, args: exact, hopAt: 5},
		{name: "JPEG", source: images, args: []string{"color.jpg"}, sameBytes: eachWithin(4)},
		{name: "saved JPEG", source: images, args: []string{"rgb.bmp.as.jpg"}, sameBytes: eachWithin(12)},
		{name: "text", source: text, args: []string{"sloppy.ttf", "collection.ttc"}, hopAt: 1, sameBytes: similarInk},
		{name: "damaged files", source: refusals, args: []string{"cut.png", "flipped.png", "cut.ttf", "cut.mp3"}},
	}
}

func eachWithin(tolerance byte) func(*testing.T, string, []byte, []byte) {
	return func(t *testing.T, label string, want, got []byte) {
		var worst byte
		for i := range want {
			worst = max(worst, max(want[i], got[i])-min(want[i], got[i]))
		}
		assert.LessOrEqual(t, worst, tolerance, label)
	}
}

// similarInk allows a share of the ink to be in other places.
func similarInk(t *testing.T, label string, want, got []byte) {
	var ink, difference float64
	for i := range want {
		ink += float64(want[i])
		difference += math.Abs(float64(want[i]) - float64(got[i]))
	}
	share := 0.06
	switch {
	case strings.Contains(label, "missing"), strings.Contains(label, "bad UTF-8"): // a browser draws a frame of emterp's own
		share = 0.7
	case strings.Contains(label, "solid"), strings.Contains(label, "outlined"):
		share = 0.1
	}
	assert.LessOrEqual(t, difference, share*ink, label)
}

func mediaFolder(t *testing.T) string {
	files := samples.ExactImages()
	png := samples.PNG(8, 6, 0)
	files["color.jpg"], files["cut.png"], files["flipped.png"] = samples.JPEG(samples.Gradient()), png[:len(png)/2], slices.Clone(png)
	files["flipped.png"][len(png)/2]++
	files["sloppy.ttf"], files["collection.ttc"] = samples.SloppyFont(), samples.FontCollection(gomono.TTF, gobolditalic.TTF)
	files["cut.ttf"], files["cut.mp3"] = gomono.TTF[:300], []byte("ID3 and no more")
	var tones []byte
	for i := range 44100 {
		tones = binary.LittleEndian.AppendUint16(tones, uint16(int16(9000*math.Sin(float64(i/2)*(0.05+0.02*float64(i%2))))))
	}
	dir, raw := sdlpeer.Folder(t, files), testkit.File(t, "raw", string(tones))
	testkit.Run(t, "oggenc", "-Q", "-r", "-s", "1", raw, "-o", filepath.Join(dir, "tones.ogg"))
	testkit.Run(t, "lame", "--quiet", "-r", "-s", "44.1", "-V", "4", "--add-id3v2", "--tt", "Tune", raw, filepath.Join(dir, "tagged.mp3"))
	testkit.Run(t, "lame", "--quiet", "-r", "-s", "44.1", "-t", "-a", "--resample", "22.05", raw, filepath.Join(dir, "plain.mp3"))
	return dir
}

func (c sdlCase) events(t *testing.T) []emterp.Event {
	if c.script == "" {
		return nil
	}
	text, err := os.ReadFile(testkit.Path(c.script))
	require.NoError(t, err)
	events, err := emterp.ParseEvents(bytes.NewReader(text))
	require.NoError(t, err)
	return events
}

func fingerprint(pixels []byte) uint32 {
	hash := uint32(0x811c9dc5)
	for word := range slices.Chunk(pixels, 4) {
		hash = (hash ^ binary.LittleEndian.Uint32(word)) * 0x01000193
	}
	return hash
}

func (c sdlCase) onEmterp(t *testing.T, program *emterp.Program) (r record) {
	var out bytes.Buffer
	instance, err := program.Instantiate(emterp.Config{
		Args: append([]string{"program"}, c.args...), Stdout: &out, Stderr: &out, VirtualTime: true, EventScript: c.events(t),
		OnFrame: func(f emterp.ScreenFrame) error {
			r.Frames = append(r.Frames, fmt.Sprintf("%d %s %d %d %d", f.Number, f.Title, f.Width, f.Height, fingerprint(f.Image().Pix)))
			return nil
		},
		OnSound: func(s emterp.Sound) error {
			r.Sound = append(r.Sound, make([]int16, 2*int(s.Gap)+len(s.Samples)/2)...)
			_, err := binary.Decode(s.Samples, binary.LittleEndian, r.Sound[len(r.Sound)-len(s.Samples)/2:])
			return err
		},
	})
	require.NoError(t, err)
	require.NoError(t, instance.Run(t.Context()), "%.500s", &out)
	require.NoError(t, instance.Close())
	r.Output = out.String()
	return r
}

// forScript is the case as play.mjs takes it.
func (c sdlCase) forScript(t *testing.T, module string, hopAt int) map[string]any {
	events := []map[string]any{}
	for _, e := range c.events(t) {
		at := float64(e.At) / float64(time.Millisecond)
		events = append(events, map[string]any{"at": at, "kind": e.Kind, "code": e.Code, "character": e.Character, "x": e.X, "y": e.Y, "pad": e.Pad})
	}
	return map[string]any{"module": module, "args": append([]string{}, c.args...), "events": events, "hopAt": hopAt}
}

func (c sdlCase) compare(t *testing.T, want, got record) {
	assert.Equal(t, want.Hops, got.Hops, "restores")
	assert.Equal(t, strings.Join(want.Frames, "\n"), strings.Join(got.Frames, "\n"))
	require.Equal(t, len(want.Sound), len(got.Sound), "samples")
	var worst float64
	for i := range want.Sound {
		worst = max(worst, math.Abs(float64(want.Sound[i])-float64(got.Sound[i])))
	}
	assert.LessOrEqual(t, worst, c.soundWithin, "the largest error in a sample")

	wantLines, gotLines := strings.Split(want.Output, "\n"), strings.Split(got.Output, "\n")
	require.Equal(t, len(wantLines), len(gotLines), "%.500s", got.Output)
	for i, line := range wantLines {
		if line == gotLines[i] {
			continue
		}
		// Pixels come in hexadecimal, after a line's last tab.
		label := line[:strings.LastIndex(line, "\t")+1]
		wantBytes, err := hex.DecodeString(line[len(label):])
		gotBytes, _ := hex.DecodeString(strings.TrimPrefix(gotLines[i], label))
		if c.sameBytes == nil || err != nil || len(wantBytes) != len(gotBytes) || strings.HasSuffix(label, "=\t") {
			t.Errorf("line %d is\n%.200s\nin place of\n%.200s", i+1, gotLines[i], line)
			continue
		}
		c.sameBytes(t, label, wantBytes, gotBytes)
	}
}

func TestSDLProgramsDoTheSameInBrowsers(t *testing.T) {
	media, site := mediaFolder(t), t.TempDir()
	require.NoError(t, os.CopyFS(site, os.DirFS("testdata/media")))
	require.NoError(t, os.WriteFile(filepath.Join(site, "index.html"), []byte("<!doctype html>"), 0o600))
	var cases []sdlCase
	var scripts []map[string]any
	var want []record
	programs := map[string]*emterp.Program{}
	for _, c := range sdlCases() {
		module := "./" + strings.TrimSuffix(filepath.Base(c.source), ".c") + ".mjs"
		if programs[module] == nil {
			options := &emterp.CompileOptions{Preload: []string{media + "@/"}}
			if strings.Contains(c.source, "sdl1") {
				options.CFlags = []string{"-I/usr/include/SDL"}
			}
			programs[module] = compileModule(t, options, filepath.Join(site, module), testkit.Path(c.source))
		}
		expected := c.onEmterp(t, programs[module])
		cases, scripts, want = append(cases, c), append(scripts, c.forScript(t, module, 0)), append(want, expected)
		if c.hopAt > 0 {
			c.name, expected.Hops = c.name+", restored", 1
			cases, scripts, want = append(cases, c), append(scripts, c.forScript(t, module, c.hopAt)), append(want, expected)
		}
	}
	list, _ := json.Marshal(scripts)
	require.NoError(t, os.WriteFile(filepath.Join(site, "cases.json"), list, 0o600))

	t.Run("Node says what it lacks", func(t *testing.T) {
		script := `import { play } from "./play.mjs";
			process.stdout.write((await play({ module: "./refusals.mjs" })).output);`
		assert.Equal(t, "loaded\nJPEG files need a browser\nFonts need a browser\nMP3 files need a browser's page, or the option decodeAudio\n",
			runScript(t, site, script))
	})
	compileModule(t, &emterp.CompileOptions{Preload: []string{media + "@/"}}, filepath.Join(site, "worker.html"), "testdata/media/refusals.c")
	browsertest.Run(t, "testdata/media/play.test.mjs", site)
	for _, name := range []string{"chrome", "firefox"} {
		data, err := os.ReadFile(filepath.Join(site, name+".json"))
		if err != nil {
			continue // that browser's test has failed or was skipped
		}
		var got []record
		require.NoError(t, json.Unmarshal(data, &got))
		for i, c := range cases {
			t.Run(name+"/"+c.name, func(t *testing.T) { c.compare(t, want[i], got[i]) })
		}
	}
}
