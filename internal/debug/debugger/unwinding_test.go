package debugger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

const jumper = `#include <setjmp.h>
static jmp_buf env;
int leaf(int n) {
  longjmp(env, n);
}
int middle(int n) {
  return leaf(n) + 1;
}
int main(void) {
  int got = setjmp(env);
  if (got == 0)
    middle(2);
  return 0;
}`

const thrower = `static int dropped;
struct Guard { ~Guard() { dropped++; } };
int leaf(int n) {
  throw n;
}
int middle(int n) {
  Guard guard;
  return leaf(n) + 1;
}
int main() {
  try {
    middle(2);
  } catch (int got) {
    dropped += got;
  }
}`

func debugThrower(t *testing.T) session {
	return debug(t, build(t, testkit.File(t, "main.cpp", thrower)), emterp.Config{}, emterp.DebugOptions{})
}

// leavesLeaf checks that each way out of leaf ends at the handler, and that a step back undoes it.
func leavesLeaf(t *testing.T, s session, handler string) {
	s.breakAt("leaf", "")
	s.move(emterp.Continue)
	for _, motion := range []emterp.Motion{emterp.Next, emterp.Finish} {
		stop := s.move(motion)
		assert.Equal(t, handler, s.at())
		assert.Empty(t, stop.Returned)
		assert.Equal(t, "2", s.print("got"))
		require.Equal(t, emterp.StopBreakpoint, s.move(emterp.ReverseNext).Reason)
		assert.Equal(t, "leaf:4", s.at())
		assert.Equal(t, "2", s.print("n"))
	}
}

func TestMovesAcrossALongjmp(t *testing.T) { leavesLeaf(t, debugText(t, jumper), "main:11") }

func TestMovesAcrossAThrow(t *testing.T) { leavesLeaf(t, debugThrower(t), "main:14") }

func TestAThrowIsCaughtBeforeAnyDestructor(t *testing.T) {
	s := debugThrower(t)
	s.breakAt(emterp.AnyThrow, "")
	for _, motion := range []emterp.Motion{emterp.Continue, emterp.ReverseContinue} {
		require.Equal(t, emterp.StopBreakpoint, s.move(motion).Reason)
		assert.Equal(t, "leaf:4", s.at())
		assert.Equal(t, "0", s.print("dropped"))
		require.Equal(t, emterp.StopExit, s.move(emterp.Continue).Reason)
	}
}

func TestFinishPassesTheTrampolineOfTailCalls(t *testing.T) {
	s := debugText(t, `int odd(int n);
		int even(int n) { if (!n) return 7; __attribute__((musttail)) return odd(n - 1); }
		int odd(int n) { __attribute__((musttail)) return even(n - 1); }
		int main(void) { return even(6); }`, "-mtail-call")
	s.breakAt("odd", "n == 5")
	s.move(emterp.Continue)
	assert.Empty(t, s.move(emterp.Finish).Returned, "odd's own result is only a stand-in")
	assert.Equal(t, "7", s.move(emterp.Finish).Returned)
	assert.Equal(t, "main:4", s.at())
}
