package debugger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
)

const shadowedRecursion = `int calls[2];
int down(int n) {
  calls[1]++;
  if (n > 0) {
    int inner = n - 1;
    int n = 100;
    n += down(inner);
  }
  return n;
}
int main(void) { return down(2) - 3; }`

// valuesByID returns what a front end would show of a frame: its locals, and some watched expressions.
func (s session) valuesByID(frame int) map[string]string {
	variables, err := s.Locals(frame)
	require.NoError(s.t, err)
	for _, expression := range []string{"n", "n + 1", "calls"} {
		v, err := s.Evaluate(frame, expression)
		require.NoError(s.t, err)
		variables = append(variables, v)
	}
	calls := variables[len(variables)-1]
	variables = append(variables, calls.Child(0), calls.Child(1))
	values := map[string]string{}
	for _, v := range variables {
		require.NotContains(s.t, values, v.ID)
		values[v.ID] = v.Name + " = " + v.String()
	}
	return values
}

func changed(before, after map[string]string) (values []string) {
	for id, value := range after {
		if old, known := before[id]; known && old != value {
			values = append(values, value)
		}
	}
	return values
}

func TestOnlyARealChangeShowsUnderOneID(t *testing.T) {
	s := debugText(t, shadowedRecursion)
	s.breakAt("7", "inner == 0")
	s.move(emterp.Continue)
	shadowed := s.valuesByID(0)
	assert.Empty(t, changed(shadowed, s.valuesByID(1)), "in an outer frame")

	s.move(emterp.Next)
	assert.ElementsMatch(t, []string{"calls = {0, 3}", "[1] = 3"}, changed(shadowed, s.valuesByID(0)), "once the inner n is gone")

	assert.Equal(t, 255, s.move(emterp.Continue).ExitCode, "main returns -1")
}
