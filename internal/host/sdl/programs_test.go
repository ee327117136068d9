package sdl_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func compile(t testing.TB, source string) *emterp.Program {
	testkit.Tool(t, "clang")
	program, err := emterp.CompileFiles(t.Context(), &emterp.CompileOptions{CFlags: []string{"-I/usr/include/SDL2", "-lSDL2main", "-lSDL2"}}, source)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, program.Close()) })
	return program
}

func run(t testing.TB, program *emterp.Program, config emterp.Config) string {
	var out bytes.Buffer
	config.Stdout, config.Stderr, config.VirtualTime, config.Strict = &out, &out, true, true
	instance, err := program.Instantiate(config)
	require.NoError(t, err)
	assert.NoError(t, instance.Run(t.Context()), "%.2000s", &out)
	assert.NoError(t, instance.Close())
	return out.String()
}

// hop is run with a move to a new instance at every suspension.
func hop(t *testing.T, program *emterp.Program, config emterp.Config) string {
	var out bytes.Buffer
	config.Stdout, config.VirtualTime = &out, true
	instance, err := program.Instantiate(config)
	require.NoError(t, err)
	for {
		done, err := instance.Resume(t.Context())
		require.NoError(t, err)
		if done {
			require.NoError(t, instance.Close())
			return out.String()
		}
		var snapshot bytes.Buffer
		require.NoError(t, instance.Save(&snapshot))
		restored, err := program.Restore(&snapshot, config)
		require.NoError(t, err)
		before, wasShown := instance.Screen()
		after, shown := restored.Screen()
		require.True(t, shown == wasShown && before.Number == after.Number && bytes.Equal(before.Pixels, after.Pixels), "the screen is restored")
		require.NoError(t, instance.Close())
		instance = restored
	}
}

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func script(t testing.TB, text string) []emterp.Event {
	events, err := emterp.ParseEvents(strings.NewReader(text))
	require.NoError(t, err)
	return events
}

func TestEventsAndTimers(t *testing.T) {
	program, want := compile(t, "testdata/events.c"), read(t, "testdata/events.out")
	config := emterp.Config{EventScript: script(t, read(t, "testdata/events.txt"))}
	assert.Equal(t, want, run(t, program, config))
	assert.Equal(t, want, hop(t, program, config))
}

func TestWildInputIsClippedOrRefused(t *testing.T) {
	config := emterp.Config{Args: []string{"wild", strconv.Itoa(testkit.Sweep(1500, 100_000))}, MaxMemory: 64 << 20}
	assert.Equal(t, "intact\n", run(t, compile(t, "testdata/wild.c"), config))
}

func TestSoundImagesAndTextStopAtTheirLimits(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	dir, _ := soundFolder(t, 1)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "font"), goregular.TTF, 0o600))
	config := inFolder(dir, "mono.ogg", "font")
	config.MaxMemory = 64 << 20
	assert.Equal(t, "within limits\n", run(t, compile(t, "testdata/media_limits.c"), config))
}

func TestEachLimitIsReachedAndNotPassed(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	var turns strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&turns, "+1 wheel 0 %d\n", i+1)
	}
	config := emterp.Config{EventScript: script(t, turns.String()), MaxMemory: 64 << 20}
	assert.Equal(t, "1521 events from 480 on\n", run(t, compile(t, "testdata/limits.c"), config))
}

func TestTetrisAnimatesAndThenPrintsItsScore(t *testing.T) {
	program := compile(t, testkit.Path("examples/tetris/tetris.c"))
	var frames []string
	var flashes []int
	config := emterp.Config{
		Args: []string{"tetris", "1"}, EventScript: script(t, read(t, testkit.Path("examples/tetris/one-line.txt"))),
		OnFrame: func(f emterp.ScreenFrame) error {
			frames = append(frames, fmt.Sprint(f.Number, f.Title, crc32.ChecksumIEEE(f.Pixels)))
			white, img := 0, f.Image()
			for x := range f.Width {
				if c := img.RGBAAt(x, f.Height-28); min(c.R, c.G, c.B) > 225 {
					white++
				}
			}
			if white > 0 {
				flashes = append(flashes, white)
			}
			return nil
		},
	}
	out := run(t, program, config)
	assert.Regexp(t, `Game over. Score: \d{3}, lines: 1\n$`, out)
	assert.Equal(t, []int{48, 96, 144, 192, 240}, flashes, "the widths of the animation")

	straight := frames
	frames = nil
	assert.Equal(t, out, hop(t, program, config))
	assert.Equal(t, straight, frames)
}

const waitForKey = `#include <SDL.h>
	int main(void) {
		SDL_Event e;
		while (WAIT(&e), e.type != SDL_KEYDOWN) SDL_UpdateWindowSurface(SDL_CreateWindow("", 0, 0, 1, 1, 0));
		printf("%s at %d", SDL_GetKeyName(e.key.keysym.sym), e.key.timestamp);
	}`

func TestSpinningReachesScriptedEvents(t *testing.T) {
	source := testkit.File(t, "spin.c", "#define WAIT(e) (SDL_zerop(e), SDL_PollEvent(e))\n"+waitForKey)
	assert.Regexp(t, `^F1 at (19|20)$`, run(t, compile(t, source), emterp.Config{EventScript: script(t, "20 press F1")}))
}

func TestInputArrivesThoughTheQueueNeverEmpties(t *testing.T) {
	source := testkit.File(t, "busy.c", `#include <SDL.h>
		static Uint32 tick(Uint32 interval, void *arg) { return SDL_PushEvent(&(SDL_Event){SDL_USEREVENT}), interval; }
		int main(void) {
			SDL_Init(SDL_INIT_TIMER);
			SDL_AddTimer(15, tick, NULL);
			SDL_Event e;
			while (SDL_WaitEvent(&e) && e.type != SDL_QUIT && SDL_GetTicks() < 5000) SDL_Delay(16);
			printf("%s at %d", e.type == SDL_QUIT ? "quit" : "starved", e.common.timestamp);
		}`)
	assert.Regexp(t, `^quit at 5[01]\d$`, run(t, compile(t, source), emterp.Config{EventScript: script(t, "501 quit")}))
}

func TestABurstOfInputArrivesWhole(t *testing.T) {
	program := compile(t, testkit.File(t, "burst.c", `#include <SDL.h>
		int main(int argc, char **argv) {
			SDL_Init(SDL_INIT_VIDEO);
			SDL_Delay(10);
			for (SDL_Event e;;) {
				if (argc > 1) SDL_PumpEvents();
				if (!SDL_PollEvent(&e)) return 0;
				if (e.type == SDL_TEXTINPUT) printf("%s", e.text.text);
			}
		}`))
	text := strings.Repeat("0123456789", 500)
	for _, args := range [][]string{{"burst"}, {"burst", "pump"}} {
		assert.Equal(t, text, run(t, program, emterp.Config{Args: args, EventScript: script(t, "1 text "+text)}))
	}
}

func TestWaitingForLiveEvents(t *testing.T) {
	program := compile(t, testkit.File(t, "wait.c", "#define WAIT SDL_WaitEvent\n"+waitForKey))
	var queue emterp.EventQueue
	woken := 0
	instance, err := program.Instantiate(emterp.Config{Events: &queue, OnReady: func() { woken++ }})
	require.NoError(t, err)
	defer func() { assert.NoError(t, instance.Close()) }()
	done, err := instance.Resume(t.Context())
	require.NoError(t, err)
	require.False(t, done)
	wait, _ := instance.Waiting()
	assert.Equal(t, emterp.Wait{Module: "emterp", Name: "sdl_wait", Delay: -1}, wait)

	queue.Push(emterp.Event{Kind: emterp.EventKeyDown, Code: 4, Character: 'q'})
	assert.Equal(t, 1, woken)
	var snapshot, out bytes.Buffer
	require.NoError(t, instance.Save(&snapshot))
	restored, err := program.Restore(&snapshot, emterp.Config{Stdout: &out})
	require.NoError(t, err)
	require.NoError(t, errors.Join(restored.Run(t.Context()), restored.Close()))
	assert.Contains(t, out.String(), "Q at", "the unread event is in the snapshot")

	ctx, cancel := context.WithCancelCause(t.Context())
	alone, err := program.Instantiate(emterp.Config{OnWarning: cancel})
	require.NoError(t, err)
	require.ErrorIs(t, errors.Join(alone.Run(ctx), alone.Close()), context.Canceled)
	assert.ErrorContains(t, context.Cause(ctx), "none will come")
}

func TestFunctionsOutsideTheSubsetAreNamed(t *testing.T) {
	testkit.Tool(t, "clang")
	source := testkit.File(t, "shaped.c", "#include <SDL.h>\nint main(void) { SDL_CreateShapedWindow(); }")
	_, err := emterp.CompileFiles(t.Context(), nil, source)
	assert.ErrorContains(t, err, "SDL_CreateShapedWindow")
	assert.ErrorContains(t, err, "docs/sdl.md")
}

func TestEveryDeclaredFunctionLinksFromCXX(t *testing.T) {
	headers, err := os.ReadDir(testkit.Path("internal/frontend/toolchain/include/SDL2"))
	require.NoError(t, err)
	var includes, uses string
	for _, header := range headers {
		includes += fmt.Sprintf("#include <%s>\n", header.Name())
		for _, match := range declaration.FindAllStringSubmatch(read(t, testkit.Path("internal/frontend/toolchain/include/SDL2", header.Name())), -1) {
			uses += "(void *)" + match[1] + ",\n"
		}
	}
	source := testkit.File(t, "all.cpp", includes+"void *volatile all[] = {"+uses+"};\n"+
		`int main(int argc, char **argv) { printf("%d", all[argc] && SDL_arraysize(all) > 200); }`)
	assert.Equal(t, "1", run(t, compile(t, source), emterp.Config{}))
}

var declaration = regexp.MustCompile(`(?m)^(?:const )?\w+ \*?(SDL_\w+)\(`)
