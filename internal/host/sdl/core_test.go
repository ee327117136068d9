package sdl_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"image/color"
	"image/png"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestCoreDetailsMatchRealSDL(t *testing.T) {
	const source = "testdata/core_details.c"
	assert.Equal(t, onRealSDL(t, source), run(t, compile(t, source), emterp.Config{}))
}

func TestRandomCoreCallsMatchRealSDL(t *testing.T) {
	const source = "testdata/core_calls.c"
	seeds := strconv.Itoa(testkit.Sweep(10, 500))
	want := strings.Split(onRealSDL(t, source, seeds), "\n")
	got := strings.Split(run(t, compile(t, source), emterp.Config{Args: []string{"calls", seeds}}), "\n")
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			require.Equal(t, want[i], got[i], "line %d, after:\n%s", i+1, strings.Join(want[max(0, i-20):i], "\n"))
		}
	}
	assert.Equal(t, len(want), len(got))
}

func TestThreadsUnderSeveralSchedules(t *testing.T) {
	program := compile(t, "testdata/threads.c")
	for seed := range testkit.Sweep(4, 100) {
		config := emterp.Config{ScheduleSeed: uint64(seed), OnWarning: func(err error) { t.Error(err) }}
		assert.Regexp(t, `^800 800 800 4 main\nwoken after 2[01] ms\n$`, run(t, program, config), "seed %d", seed)
	}
}

func TestPadsFromAScript(t *testing.T) {
	program, want := compile(t, "testdata/pads.c"), read(t, "testdata/pads.out")
	config := emterp.Config{EventScript: script(t, read(t, "testdata/pads.txt"))}
	assert.Equal(t, want, run(t, program, config))
	assert.Equal(t, want, hop(t, program, config))
}

func TestAnUnreadPadEventIsInTheSnapshot(t *testing.T) {
	program := compile(t, testkit.File(t, "axis.c", `#include <SDL.h>
		int main(void) {
			SDL_Delay(1);
			SDL_Init(SDL_INIT_JOYSTICK);
			SDL_Joystick *joystick = SDL_JoystickOpen(0);
			printf("player %d at %d", SDL_JoystickGetPlayerIndex(joystick), SDL_JoystickGetAxis(joystick, 2));
		}`))
	var queue emterp.EventQueue
	instance, err := program.Instantiate(emterp.Config{Events: &queue})
	require.NoError(t, err)
	_, err = instance.Resume(t.Context())
	require.NoError(t, err)
	queue.Push(emterp.Event{Kind: emterp.EventPadAxis, Pad: 9, Code: 2, X: 5}) // there is no such pad
	queue.Push(emterp.Event{Kind: emterp.EventPadAxis, Pad: 8, Code: 2, X: 1 << 20})
	var snapshot, out bytes.Buffer
	require.NoError(t, errors.Join(instance.Save(&snapshot), instance.Close()))
	restored, err := program.Restore(&snapshot, emterp.Config{Stdout: &out})
	require.NoError(t, err)
	require.NoError(t, errors.Join(restored.Run(t.Context()), restored.Close()))
	assert.Equal(t, "player 7 at 32767", out.String())
}

func TestTheCursorReachesTheHost(t *testing.T) {
	program := compile(t, testkit.File(t, "cursor.c", `#include <SDL.h>
		int main(void) {
			SDL_Window *window = SDL_CreateWindow("", 0, 0, 1, 1, 0);
			static Uint8 data[129] = {0x80}, mask[129] = {0xc0};
			SDL_Cursor *cursors[] = {
				SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_IBEAM), SDL_CreateCursor(data, mask, 8, 128, 2, 1),
				SDL_CreateCursor(data, mask, 8, 129, 0, 0), SDL_CreateCursor(data + 1, mask + 1, 8, 1, 0, 0),
			};
			for (int i = 0; i < 4; i++) {
				SDL_SetCursor(cursors[i]);
				SDL_UpdateWindowSurface(window);
			}
			SDL_FreeCursor(cursors[3]);
			SDL_UpdateWindowSurface(window);
		}`))
	var shown []string
	run(t, program, emterp.Config{OnFrame: func(f emterp.ScreenFrame) error {
		if f.HidesCursor {
			f.Cursor = "none"
		}
		shown = append(shown, f.Cursor)
		return nil
	}})
	require.Len(t, shown, 5)
	assert.Equal(t, []string{"text", shown[1], "default", "none", "default"}, shown)
	encoded := strings.TrimSuffix(strings.TrimPrefix(shown[1], `url("data:image/png;base64,`), `") 2 1, default`)
	picture, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	require.NoError(t, err, shown[1])
	assert.Equal(t, []color.Color{color.NRGBA{A: 255}, color.NRGBA{255, 255, 255, 255}, color.NRGBA{}},
		[]color.Color{picture.At(0, 0), picture.At(1, 0), picture.At(2, 0)})
}

func TestEachHeaderStandsAloneAsC89AndAsCXX(t *testing.T) {
	headers, err := filepath.Glob(testkit.Path("internal/frontend/toolchain/include/SDL2/*.h"))
	require.NoError(t, err)
	testkit.Tool(t, "clang")
	for extension, flags := range map[string][]string{".c": {"-std=c89", "-pedantic-errors"}, ".cpp": {"-std=c++98"}} {
		sources := []string{testkit.File(t, "main"+extension, "int main(void) { return 0; }\n")}
		for _, header := range headers {
			name := filepath.Base(header)
			sources = append(sources, testkit.File(t, name+extension, "#include <"+name+">\ntypedef int not_empty;\n"))
		}
		program, err := emterp.CompileFiles(t.Context(), &emterp.CompileOptions{CFlags: flags}, sources...)
		require.NoError(t, err)
		assert.NoError(t, program.Close())
	}
}
