package debugger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// The worker sleeps in real time, and its end leaves main waiting for ever.
const forsaken = `#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>
_Thread_local int first = 1, mine = 5;
static sem_t never;
static void *work(void *unused) {
  mine += first;
  usleep(1000);
  mine *= 10;
  return 0;
}
int main(void) {
  pthread_t thread;
  mine = 7;
  pthread_create(&thread, 0, work, 0);
  sem_wait(&never);
}`

// The two compilers describe a thread-local variable in different ways.
func TestThreadLocalVariables(t *testing.T) {
	for _, clang := range []string{"clang", "clang-19"} {
		t.Run(clang, func(t *testing.T) {
			t.Setenv("EMTERP_CC", testkit.Tool(t, clang))
			s := debugText(t, forsaken)
			s.breakAt("9", "")
			s.move(emterp.Continue)
			assert.Equal(t, "6", s.print("mine"))
			require.NoError(t, s.SelectThread(1))
			assert.Equal(t, "7", s.print("mine"))

			require.NoError(t, s.SelectThread(2))
			s.watch("mine", "")
			stop := s.move(emterp.ReverseContinue)
			assert.Equal(t, []string{"6", "5", "work:7"}, []string{stop.Old, stop.New, s.at()})

			s = debugText(t, "_Thread_local int first = 1, mine = 5;\nint main(void) { return first + mine; }")
			assert.Equal(t, "5", s.print("mine"), "in a program without threads")
		})
	}
}

func TestAThreadLocalVariableOfAnotherToolchain(t *testing.T) {
	source := testkit.File(t, "main.c", "_Thread_local int first = 1, mine = 5;\nint main(void) { return first + mine; }")
	object, module := source+".o", source+".wasm"
	testkit.Run(t, "clang-19", "--target=wasm32-wasi", "-g", "-c", source, "-o", object)
	testkit.Run(t, "clang", "--target=wasm32-wasi", object, "-o", module)
	s := debug(t, build(t, module), emterp.Config{}, emterp.DebugOptions{})
	assert.Equal(t, "5", s.print("mine"))
}

func TestADeadlockStopsInAThreadThatWaits(t *testing.T) {
	s := debugText(t, forsaken)
	require.ErrorIs(t, s.move(emterp.Continue).Err, emterp.ErrDeadlock)
	assert.Equal(t, 1, s.Thread())
	assert.Equal(t, "main:16", s.at())

	s.breakAt("9", "")
	s.move(emterp.ReverseContinue)
	assert.Equal(t, 2, s.Thread())
	s.move(emterp.ReverseStep)
	assert.Equal(t, "work:8", s.at())
}
