package debugger_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
)

const coldBreakpoint = `#include <stdio.h>
static unsigned total, untouched;
static void rare(int round) {
  total += round;
}
static unsigned busy(unsigned n) {
  unsigned sum = 0;
  for (unsigned i = 0; i < n; i++) sum += i * i;
  return sum;
}
static void turn(int round) {
  unsigned sum = busy(ROUNDS);
  if (round % 3 == 2) rare(round);
  printf("%u\n", sum);
}
int main(void) {
  for (int round = 0; round < 12; round++) turn(round);
  puts("done");
  return untouched;
}`

func TestABreakpointUnderMachineCodeStopsAsOnTheVM(t *testing.T) {
	p := buildText(t, coldBreakpoint, "-DROUNDS=300000")
	visit := func(native bool) (stops []string) {
		s := debug(t, p, emterp.Config{}, emterp.DebugOptions{Native: native})
		first := s.breakAt("rare", "round != 5")
		note := func(motion emterp.Motion) {
			stop := s.move(motion)
			round, err := s.Evaluate(len(s.Stack(1))-1, "round")
			require.NoError(t, err)
			stops = append(stops, fmt.Sprint(stop.Reason, s.at(), s.Timeline().Now, len(s.Stack(20)), round.Print(0), s.print("total")))
		}
		for _, motion := range []emterp.Motion{emterp.Continue, emterp.Continue, emterp.Continue, emterp.ReverseContinue, emterp.Finish, emterp.ReverseStep} {
			note(motion)
		}
		require.NoError(t, s.Delete(first.ID))
		s.breakAt("14", "round == 10")
		note(emterp.Continue)
		assert.Equal(t, emterp.StopExit, s.move(emterp.Continue).Reason)
		return append(stops, s.output.String())
	}
	assert.Equal(t, visit(false), visit(true))
}

func TestAPausedStepGoesOnAfterABreakpointIsSet(t *testing.T) {
	p := buildText(t, `#include <stdio.h>
#include <unistd.h>
int main(void) {
  getchar();
  puts("next");
  puts("last");
}`)
	ctx, pause := context.WithCancel(t.Context())
	s := debug(t, p, emterp.Config{}, emterp.DebugOptions{BeforeRead: pause})
	stop, err := s.Move(ctx, emterp.Next, 0)
	require.NoError(t, err)
	require.Equal(t, emterp.StopPause, stop.Reason)
	s.breakAt("6", "")
	stop, err = s.ResumeMove(t.Context())
	require.NoError(t, err)
	assert.Equal(t, emterp.StopStep, stop.Reason)
	assert.Equal(t, "main:5", s.at())
	_, err = s.ResumeMove(t.Context())
	assert.ErrorContains(t, err, "no motion has been paused")
}

func TestGoingBackToTheLastChangePassesBreakpoints(t *testing.T) {
	s := debugText(t, coldBreakpoint, "-DROUNDS=100")
	s.breakAt("18", "")
	s.move(emterp.Continue)
	s.breakAt("14", "")
	toLastChange := func(name string) emterp.Stop {
		v, err := s.Evaluate(0, name)
		require.NoError(t, err)
		stop, err := s.MoveToLastChange(t.Context(), v)
		require.NoError(t, err)
		return stop
	}
	assert.Equal(t, emterp.StopHistoryStart, toLastChange("untouched").Reason)
	assert.Equal(t, "main:18", s.at())
	stop := toLastChange("total")
	assert.Equal(t, []string{"rare:4", "26", "15"}, []string{s.at(), stop.Old, stop.New})
	assert.Len(t, s.Breakpoints(), 2)
	assert.Equal(t, emterp.StopBreakpoint, s.move(emterp.Continue).Reason)
}
