package sdl_test

import (
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func compileSDL1(t *testing.T, source string) *emterp.Program {
	testkit.Tool(t, "clang")
	program, err := emterp.CompileFiles(t.Context(), &emterp.CompileOptions{CFlags: []string{"-I/usr/include/SDL", "-lSDL"}}, source)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, program.Close()) })
	return program
}

// onBothSDL1s returns what a program prints with the system's SDL 1.2, and with emterp's.
func onBothSDL1s(t *testing.T, source string) (theirs, ours string) {
	flags := strings.Fields(string(testkit.Run(t, "sdl-config", "--cflags", "--libs")))
	program := filepath.Join(t.TempDir(), "program")
	testkit.Run(t, "clang", append([]string{source, "-o", program}, flags...)...)
	cmd := exec.Command(program)
	cmd.Env = append(os.Environ(), "SDL_VIDEODRIVER=dummy")
	out, err := cmd.Output()
	require.NoError(t, err, "%.200s", out)
	return string(out), run(t, compileSDL1(t, source), emterp.Config{})
}

func TestSurfacesMatchRealSDL1(t *testing.T) {
	theirs, ours := onBothSDL1s(t, "testdata/sdl1/surfaces.c")
	want, got := strings.Split(theirs, "\n"), strings.Split(ours, "\n")
	require.Equal(t, len(want), len(got))
	for i := range want {
		fields := strings.Split(want[i], "\t")
		if len(fields) == 1 {
			assert.Equal(t, want[i], got[i], "line %d", i+1)
			continue
		}
		allowed, _ := strconv.Atoi(fields[1])
		a, _ := hex.DecodeString(fields[2])
		b, _ := hex.DecodeString(strings.Split(got[i], "\t")[2])
		require.Equal(t, len(a), len(b), fields[0])
		for at := range a {
			if max(a[at], b[at])-min(a[at], b[at]) > byte(allowed) {
				t.Errorf("line %d, %s: channel %d of pixel %d is %d in place of %d", i+1, fields[0], at%4, at/4, b[at], a[at])
				break
			}
		}
	}
}

func TestDetailsMatchRealSDL1(t *testing.T) {
	theirs, ours := onBothSDL1s(t, "testdata/sdl1/details.c")
	assert.Equal(t, theirs, ours)
}

func TestConstantsMatchRealSDL1(t *testing.T) {
	text := "#include <SDL.h>\nint main(void) {\n"
	constant := regexp.MustCompile(`(?m)(?:^  |[,{] |#define )(SDLK_\w+|(?:SDL|KMOD|CD|RW)_[A-Z0-9_]+)(?:,|$| [=}(0-9S])`)
	for _, name := range []string{"", "_cdrom", "_events", "_joystick", "_keyboard", "_keysym", "_mouse", "_rwops", "_surface", "_video"} {
		header := read(t, testkit.Path("internal/frontend/toolchain/include/SDL/SDL"+name+".h"))
		// Doubling the commas keeps neighbours' matches apart.
		for _, match := range constant.FindAllStringSubmatch(strings.ReplaceAll(header, ",", ",,"), -1) {
			text += fmt.Sprintf("printf(\"%%s %%x\\n\", %q, (unsigned)%[1]s);\n", match[1])
		}
	}
	require.Greater(t, strings.Count(text, "printf"), 350)
	theirs, ours := onBothSDL1s(t, testkit.File(t, "constants.c", text+"}\n"))
	assert.Equal(t, theirs, ours)
}

func TestSDL1Input(t *testing.T) {
	program := compileSDL1(t, "testdata/sdl1/input.c")
	config := emterp.Config{EventScript: script(t, `
		100 down Left Shift
		+10 press 1
		+100 up Left Shift
		+10 down Up
		+10 down Up
		+340 up Up
		+10 down A
		+0 text ä
		+10 up A
		+10 text ?
		+10 press CapsLock
		+100 press CapsLock
		+100 click x1 5 6
		+100 wheel 0 -2
		+10 quit`)}
	want := `focus 1
down left shift, character 0, modifiers 0
down 1, character 21, modifiers 1
up 1, held 0 1
up left shift, held 0 0
down up, character 0, modifiers 0
down up, character 0, modifiers 0
down up, character 0, modifiers 0
up up, held 0 0
down a, character e4, modifiers 0
up a, held 0 0
down /, character 3f, modifiers 0
up /, held 0 0
down caps lock, character 0, modifiers 2000
up caps lock, held 0 0
move 5 6 by 5 6
button 6 at 5 6
button 5 at 5 6
button 5 at 5 6
`
	assert.Equal(t, want, run(t, program, config))
	assert.Equal(t, want, hop(t, program, config))
}

func TestSDL1ShowsEachDepthAndThePhysicalPalette(t *testing.T) {
	var frames []string
	config := emterp.Config{OnFrame: func(f emterp.ScreenFrame) error {
		frames = append(frames, hex.EncodeToString(f.Image().Pix))
		return nil
	}}
	assert.Equal(t, "red is still 7\n", run(t, compileSDL1(t, "testdata/sdl1/palette.c"), config))
	const black, red, blue, yellow = "000000ff", "ff0000ff", "0000ffff", "ffff00ff"
	assert.Equal(t, []string{black + black, red + black, blue + blue, yellow + black, yellow + black, yellow + black}, frames)
}

func TestSDL1CompanionsTakeItsStreamsAndGiveItsSurfaces(t *testing.T) {
	const fonts = "/usr/share/fonts/truetype/dejavu"
	if _, err := os.Stat(fonts); err != nil {
		t.Skip("fonts-dejavu-core is not installed")
	}
	config := emterp.Config{Mounts: []emterp.Mount{{Path: "/fonts", Dir: fonts, ReadOnly: true}}}
	assert.Equal(t, `image: 8 bits, keyed 1, blended 0, 1 drawn
solid: 8 bits, keyed 1, blended 0, drawn 1
blended: 32 bits, keyed 0, blended 1, drawn 1
a glyph has its own box: 1
chunk of 8 bytes, at 22050
silence 1, format kept 1
`, run(t, compileSDL1(t, "testdata/sdl1/companions.c"), config))
}
