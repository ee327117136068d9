package debugger_test

import (
	"bytes"
	"context"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// state describes all that can be seen of the guest.
func (s session) state() string {
	// Most of the 8 MiB stack is never used.
	memory, err := s.ReadMemory(8<<20-1<<16, math.MaxInt32)
	require.NoError(s.t, err)
	text := fmt.Sprintf("%d %x %d %v", s.Timeline().Now, crc32.ChecksumIEEE(memory), len(memory), s.Stack(100))
	locals, err := s.Locals(0)
	require.NoError(s.t, err)
	return fmt.Sprint(text, locals)
}

func worldly(t *testing.T) (*emterp.Program, emterp.Config, string) {
	dir := t.TempDir()
	config := emterp.Config{Stdin: strings.NewReader("3 1 4 1 5 9 2 6\n"), Mounts: []emterp.Mount{{Path: "/host", Dir: dir}}}
	return build(t, filepath.Join("testdata", "worldly.c")), config, filepath.Join(dir, "log")
}

func TestForwardsBackAndForwardsAgain(t *testing.T) {
	pairs := [][2]emterp.Motion{{emterp.Step, emterp.ReverseStep}, {emterp.StepInstruction, emterp.ReverseStepInstruction}}
	for seed := range uint64(testkit.Sweep(1, 40)) {
		p, config, log := worldly(t)
		s, random := debug(t, p, config, emterp.DebugOptions{Check: true}), rand.New(rand.NewPCG(seed, 7))
		for rounds := 0; s.LastStop().Reason != emterp.StopExit; rounds++ {
			pair, states := pairs[rounds%2], []string{s.state()}
			for n := 1 + random.IntN(25); n > 0 && s.move(pair[0]).Reason == emterp.StopStep; n-- {
				states = append(states, s.state())
			}
			if s.LastStop().Reason == emterp.StopExit {
				break
			}
			printed, _ := os.ReadFile(log)
			output, last := s.output.String(), len(states)-1
			// The first state may lie in the middle of a line.
			k := random.IntN(last)
			for i := 1; i <= k; i++ {
				s.move(pair[1])
				require.Equal(t, states[last-i], s.state(), "seed %d, round %d, %d back", seed, rounds, i)
			}
			for i := k - 1; i >= 0; i-- {
				s.move(pair[0])
				require.Equal(t, states[last-i], s.state(), "seed %d, round %d, forwards again", seed, rounds)
			}
			again, _ := os.ReadFile(log)
			require.Equal(t, printed, again)
			require.Equal(t, output, s.output.String())
		}
		written, err := os.ReadFile(log)
		require.NoError(t, err)
		assert.Equal(t, "3\n1\n4\n1\n5\n9\n2\n6\n", string(written))
		assert.Equal(t, worldlyOutput, s.output.String())
	}
}

const worldlyOutput = "3 4 8 9 14 23 25 31 \nsorted 1 9, kept 16, ticks 2\n"

func TestReverseStepsRetraceEveryProgram(t *testing.T) {
	for _, path := range programs(t) {
		for _, level := range []string{"-O0", "-O2"} {
			for _, pair := range [][2]emterp.Motion{{emterp.Step, emterp.ReverseStep}, {emterp.Next, emterp.ReverseNext}} {
				if level == "-O2" && pair[0] == emterp.Next {
					continue // main may begin inside an inlined call, which next leaves and reverse-next passes over
				}
				s := debug(t, build(t, path, level), emterp.Config{}, emterp.DebugOptions{})
				var times []int64
				for ; s.LastStop().Reason != emterp.StopExit; s.move(pair[0]) {
					times = append(times, s.Timeline().Now)
				}
				for _, want := range slices.Backward(times) {
					s.move(pair[1])
					require.Equal(t, want, s.Timeline().Now, "%s %s %v", path, level, pair)
				}
				assert.Equal(t, emterp.StopHistoryStart, s.move(pair[1]).Reason)
			}
		}
	}
}

func TestSnapshotsOfThePastResume(t *testing.T) {
	p, config, _ := worldly(t)
	strict := config
	config.AcceptChangedFiles = true
	s := debug(t, p, config, emterp.DebugOptions{Check: true})
	s.move(emterp.Continue)
	s.breakAt("keep", "number == 9")
	require.Equal(t, emterp.StopBreakpoint, s.move(emterp.ReverseContinue).Reason)
	var saved, rest bytes.Buffer
	require.NoError(t, s.Save(&saved))

	_, err := p.Restore(bytes.NewReader(saved.Bytes()), strict)
	require.ErrorContains(t, err, `"/host/log" has grown`, "going backwards takes back no write to the host")

	config.Stdout = &rest
	in, err := p.Restore(bytes.NewReader(saved.Bytes()), config)
	require.NoError(t, err)
	require.NoError(t, in.Run(t.Context()))
	require.NoError(t, in.Close())
	assert.True(t, strings.HasSuffix(rest.String(), "23 25 31 \nsorted 1 9, kept 16, ticks 2\n"), rest.String())

	before := s.state()
	require.ErrorContains(t, s.Load(bytes.NewReader(saved.Bytes()[:saved.Len()-9])), "truncated")
	assert.Equal(t, before, s.state())
	require.NoError(t, s.Load(&saved))
	assert.Equal(t, before, s.state())
	assert.Equal(t, emterp.StopHistoryStart, s.move(emterp.ReverseStep).Reason)
	assert.Equal(t, emterp.StopExit, s.move(emterp.Continue).Reason, "blocks from before the snapshot are no errors")
}

const counter = `#include <stdlib.h>
static unsigned sum, rounds, *cells;
static void add(unsigned n) {
  sum += n;
}
int main(void) {
  cells = calloc(1 << 18, sizeof *cells);
  for (rounds = 0; rounds < ROUNDS; rounds++) {
    add(rounds & 1);
    cells[rounds * 61 % (1 << 18)] = rounds;
  }
  return 1 / (sum - sum);
}`

func TestWatchpointsBothWays(t *testing.T) {
	s := debugText(t, counter, "-DROUNDS=10")
	w := s.watch("sum", "")
	for want := range 3 {
		stop := s.move(emterp.Continue)
		require.Equal(t, []string{fmt.Sprint(want), fmt.Sprint(want + 1), fmt.Sprint(2*want + 1)}, []string{stop.Old, stop.New, s.print("rounds")})
	}
	for want := 3; want > 0; want-- {
		stop := s.move(emterp.ReverseContinue)
		require.Equal(t, []string{fmt.Sprint(want), fmt.Sprint(want - 1), "add:4"}, []string{stop.Old, s.print("sum"), s.at()})
	}
	assert.Equal(t, emterp.StopHistoryStart, s.move(emterp.ReverseContinue).Reason)

	require.NoError(t, s.Delete(w.ID))
	s.watch("sum", "sum == 4")
	assert.Equal(t, "4", s.move(emterp.Continue).New)
	assert.Equal(t, emterp.StopTrap, s.move(emterp.Continue).Reason)
	assert.Equal(t, "4", s.move(emterp.ReverseContinue).Old)
	assert.Equal(t, "7", s.print("rounds"))
}

func TestWatchpointsSeeImportsAndCopies(t *testing.T) {
	p := buildText(t, `#include <string.h>
#include <unistd.h>
static char text[64], copy[64];
int main(void) {
  read(0, text, 5);
  memcpy(copy, text, sizeof text);
  return 0;
}`, "-mbulk-memory")
	s := debug(t, p, emterp.Config{Stdin: strings.NewReader("hello")}, emterp.DebugOptions{})
	s.watch("text[1]", "")
	s.watch("copy[4]", "")
	var seen []string
	for _, motion := range []emterp.Motion{emterp.Continue, emterp.Continue, emterp.ReverseContinue, emterp.ReverseContinue} {
		seen = append(seen, s.move(motion).New+" "+s.print("text[1] + copy[4]"))
	}
	assert.Equal(t, []string{"101 'e' 101", "111 'o' 212", `0 '\000' 101`, `0 '\000' 0`}, seen)
	assert.Equal(t, "main:5", s.at())
}

func TestFinishBothWays(t *testing.T) {
	s := debug(t, build(t, filepath.Join("testdata", "programs", "recursion.c")), emterp.Config{}, emterp.DebugOptions{})
	b := s.breakAt("fibonacci", "n == 3")
	s.move(emterp.Continue)
	require.NoError(t, s.Delete(b.ID))
	assert.Equal(t, "2", s.move(emterp.Finish).Returned)
	assert.Equal(t, "4", s.print("n"))
	s.move(emterp.ReverseStep)
	s.move(emterp.ReverseStep)
	assert.Equal(t, []string{"fibonacci:9", "1"}, []string{s.at(), s.print("n")})
	s.move(emterp.ReverseFinish)
	assert.Equal(t, []string{"fibonacci:8", "3"}, []string{s.at(), s.print("n")})
	_, err := s.Move(t.Context(), emterp.ReverseFinish, 1)
	require.NoError(t, err)
	assert.Equal(t, "main:18", s.at())
	_, err = s.Move(t.Context(), emterp.Finish, 0)
	assert.ErrorContains(t, err, "outermost")
}

func TestLongHistoryStaysInItsBudget(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	const budget = 6 << 20
	for _, options := range []emterp.DebugOptions{{Check: true, HistoryBytes: budget}, {Native: true, HistoryBytes: budget}} {
		s := debug(t, buildText(t, counter, "-DROUNDS=1500000"), emterp.Config{}, options)
		stop := s.move(emterp.Continue)
		require.Equal(t, emterp.StopTrap, stop.Reason)
		assert.ErrorContains(t, stop.Err, "divide by zero")
		assert.Equal(t, "main:12", s.at())
		assert.Equal(t, emterp.StopTrap, s.move(emterp.Continue).Reason, "the trap comes again")
		s.breakAt("add", "rounds == 777777")
		s.move(emterp.ReverseContinue)
		assert.Equal(t, []string{"777777", "388888"}, []string{s.print("rounds"), s.print("sum")})
		assert.LessOrEqual(t, s.Timeline().Bytes, int64(budget))
	}
}

func TestOldestHistoryGoesFirst(t *testing.T) {
	p := buildText(t, `#include <unistd.h>
static char block[65536];
static int reads;
int main(void) {
  while (read(0, block, sizeof block) > 0)
    reads++;
  return 0;
}`)
	const budget = 4 << 20
	s := debug(t, p, emterp.Config{Stdin: bytes.NewReader(bytes.Repeat([]byte("history"), 4<<20))}, emterp.DebugOptions{HistoryBytes: budget})
	s.move(emterp.Continue)
	assert.LessOrEqual(t, s.Timeline().Bytes, int64(budget))
	assert.Equal(t, emterp.StopHistoryStart, s.move(emterp.ReverseContinue).Reason)
	assert.Equal(t, "1", s.print("reads > 300 && reads < 440"), s.print("reads"))
	s.move(emterp.Continue)
	assert.Equal(t, "448", s.print("reads"))
}

func TestPauseInALoopAndInASleep(t *testing.T) {
	p := buildText(t, `#include <unistd.h>
static volatile unsigned turns;
int main(int argc, char **argv) {
  usleep(argc > 1 ? 2000000000 : 100000);
  for (;;)
    turns++;
}`)
	for _, native := range []bool{false, true} {
		// The first sleep is too long to miss, however busy the machine is.
		s := debug(t, p, emterp.Config{Args: []string{"main", "long"}}, emterp.DebugOptions{Native: native})
		pauseAfter := func(delay time.Duration) {
			ctx, cancel := context.WithTimeout(t.Context(), delay)
			defer cancel()
			stop, err := s.Move(ctx, emterp.Continue, 0)
			require.NoError(t, err)
			require.Equal(t, emterp.StopPause, stop.Reason)
		}
		for s.Waiting() == "" {
			pauseAfter(20 * time.Millisecond)
		}
		assert.Equal(t, "main:4", s.at())
		s.move(emterp.ReverseStep)

		s = debug(t, p, emterp.Config{}, emterp.DebugOptions{Native: native})
		pauseAfter(20 * time.Millisecond)
		s.move(emterp.ReverseStep)
		for s.print("turns") == "0" {
			pauseAfter(50 * time.Millisecond)
		}
		turns := s.print("turns")
		s.watch("turns", "")
		assert.Equal(t, turns, s.move(emterp.ReverseContinue).Old)
	}
}

func TestTrapsStopOnTheirLine(t *testing.T) {
	const source = `#include <stdlib.h>
static int deep(int n) { char pad[4096]; pad[0] = n; return deep(n + 1) + pad[0]; }
static void (*missing)(void);
int main(void) {
  int before = 1;
  FAULT;
  return 0;
}`
	for fault, want := range map[string]string{
		"abort()": "main:6", "missing()": "main:6", "*(int *)0xf0000000 = 1": "main:6", "before /= before - 1": "main:6", "deep(0)": "deep:2",
	} {
		s := debugText(t, source, "-DFAULT="+fault)
		require.Equal(t, emterp.StopTrap, s.move(emterp.Continue).Reason, fault)
		assert.Equal(t, want, s.at(), fault)
		s.breakAt("6", "")
		s.move(emterp.ReverseContinue)
		assert.Equal(t, "1", s.print("before"), fault)
	}
}

func TestRunawayRecursionKeepsItsBeginning(t *testing.T) {
	const budget = 4 << 20
	p := buildText(t, "int f(int n) {\n volatile char pad[200];\n return f(n + 1) + 1;\n}\nint main(void) { return f(0); }")
	s := debug(t, p, emterp.Config{}, emterp.DebugOptions{HistoryBytes: budget})
	require.ErrorContains(t, s.move(emterp.Continue).Err, "stack has overflowed")
	assert.LessOrEqual(t, s.Timeline().Bytes, int64(budget))
	s.move(emterp.ReverseContinue)
	assert.Equal(t, "main:5", s.at())
}

func TestSharedCasesRunAndReplay(t *testing.T) {
	for _, name := range []string{"comparator.c", "exceptions.cpp", "growth.c", "jump.c", "lifecycle.c", "rare.c", "values.c"} {
		t.Run(name, func(t *testing.T) {
			source := testkit.Path("testdata", "cases", name)
			want, err := os.ReadFile(strings.TrimSuffix(source, filepath.Ext(source)) + ".out")
			require.NoError(t, err)
			s := debug(t, build(t, source), emterp.Config{VirtualTime: true}, emterp.DebugOptions{Check: true})
			stop := s.move(emterp.Continue)
			require.Equal(t, emterp.StopExit, stop.Reason, "%s: %v", name, stop.Err)
			end := s.Timeline().Now
			s.move(emterp.ReverseContinue)
			s.move(emterp.Continue)
			assert.Equal(t, end, s.Timeline().Now, name)
			assert.Equal(t, string(want), s.output.String(), name)
		})
	}
}

func TestTheScreenAndItsEventsFollowTheGuestBack(t *testing.T) {
	p := buildText(t, `#include <SDL2/SDL.h>
static int keys;
int main(void) {
  SDL_Init(SDL_INIT_VIDEO);
  SDL_Renderer *renderer = SDL_CreateRenderer(SDL_CreateWindow("", 0, 0, 8, 8, 0), -1, 0);
  for (SDL_Event e; keys < 3 && SDL_WaitEvent(&e);) {
    keys += e.type == SDL_KEYDOWN;
    SDL_SetRenderDrawColor(renderer, keys, 0, 0, 255);
    SDL_RenderClear(renderer);
    SDL_RenderPresent(renderer);
  }
  return 0;
}`)
	var script []emterp.Event
	for i := range 3 {
		script = append(script, emterp.Event{At: time.Duration(i+1) * time.Second, Kind: emterp.EventKeyDown, Code: int32(4 + i)})
	}
	presented := 0
	s := debug(t, p, emterp.Config{VirtualTime: true, EventScript: script, OnFrame: func(emterp.ScreenFrame) error { presented++; return nil }}, emterp.DebugOptions{Check: true})
	red := func() uint8 {
		frame, ok := s.Screen()
		require.True(t, ok)
		return frame.Image().Pix[0]
	}
	s.breakAt("12", "")
	s.move(emterp.Continue)
	all := presented
	assert.EqualValues(t, 3, red())
	s.breakAt("9", "keys == 2")
	s.move(emterp.ReverseContinue)
	assert.EqualValues(t, 1, red())
	s.move(emterp.Continue)
	assert.Equal(t, []int{3, all}, []int{int(red()), presented})
}

func TestFibersAndCallbacksRetrace(t *testing.T) {
	for _, name := range []string{"fibers", "timers", "main_loop"} {
		base := testkit.Path("internal", "host", "emscripten", "testdata", name)
		s := debug(t, build(t, base+".c"), emterp.Config{VirtualTime: true}, emterp.DebugOptions{Check: true})
		var times []int64
		for ; s.LastStop().Reason != emterp.StopExit; s.move(emterp.Step) {
			require.NoError(t, s.LastStop().Err)
			times = append(times, s.Timeline().Now)
		}
		for _, want := range slices.Backward(times) {
			s.move(emterp.ReverseStep)
			require.Equal(t, want, s.Timeline().Now, name)
		}
		want, err := os.ReadFile(base + ".out")
		require.NoError(t, err)
		assert.Equal(t, string(want), s.output.String())
	}
}
