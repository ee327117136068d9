package debugger_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// build compiles a source file with -g -O0, unless the flags say otherwise.
func build(t testing.TB, path string, flags ...string) *emterp.Program {
	t.Helper()
	testkit.Tool(t, "clang")
	testkit.NeedsOf(t, path)
	var log bytes.Buffer
	p, err := emterp.CompileFiles(t.Context(), &emterp.CompileOptions{CFlags: append([]string{"-g", "-O0", "-w"}, flags...), Log: &log}, path)
	require.NoError(t, err, log.String())
	t.Cleanup(func() { require.NoError(t, p.Close()) })
	return p
}

func buildText(t testing.TB, source string, flags ...string) *emterp.Program {
	t.Helper()
	return build(t, testkit.File(t, "main.c", source), flags...)
}

// session is a debugger whose every call must succeed.
type session struct {
	*emterp.Debugger
	t      testing.TB
	output *bytes.Buffer
}

// debug stops a program at the start of main.
func debug(t testing.TB, p *emterp.Program, config emterp.Config, options emterp.DebugOptions) session {
	t.Helper()
	s := session{t: t, output: new(bytes.Buffer)}
	config.Stdout = s.output
	var err error
	s.Debugger, err = p.Debug(config, options, nil)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	require.Equal(t, emterp.StopEntry, s.move(emterp.ToMain).Reason)
	return s
}

func debugText(t testing.TB, source string, flags ...string) session {
	t.Helper()
	return debug(t, buildText(t, source, flags...), emterp.Config{}, emterp.DebugOptions{Check: true})
}

func (s session) move(motion emterp.Motion) emterp.Stop {
	s.t.Helper()
	stop, err := s.Move(s.t.Context(), motion, 0)
	require.NoError(s.t, err)
	return stop
}

// at returns the innermost place in the program's own code, as "function:line".
func (s session) at() string {
	place := s.DefaultPlace()
	return fmt.Sprintf("%s:%d", place.Func, place.Line)
}

func (s session) print(expression string) string {
	s.t.Helper()
	v, err := s.Evaluate(0, expression)
	require.NoError(s.t, err, expression)
	return v.Print(0)
}

func (s session) breakAt(location, condition string) emterp.Breakpoint {
	s.t.Helper()
	b, err := s.Break(location, condition)
	require.NoError(s.t, err)
	return b
}

func (s session) watch(expression, condition string) emterp.Breakpoint {
	s.t.Helper()
	b, err := s.Watch(0, expression, condition)
	require.NoError(s.t, err)
	return b
}

func programs(t testing.TB) []string {
	paths, err := filepath.Glob(testkit.Path("internal", "debug", "debugger", "testdata", "programs", "*"))
	require.NoError(t, err)
	require.GreaterOrEqual(t, len(paths), 10)
	return paths
}

func duktape(t testing.TB, flags ...string) *emterp.Program {
	path, needed := testkit.Duktape(t)
	return build(t, path, append(needed, flags...)...)
}

// The scripts take a count of rounds. garbage spends its time in the allocator.
const (
	garbage = `var kept = []; for (var i = 0; i < %d; i++) kept[i %% 500] = {name: "n" + i, parts: JSON.stringify([i, i / 3]).split(/,/)}; kept.length`
	numbers = `var sum = 0; for (var i = 0; i < 20 * %d; i++) sum = (sum + i * i) %% 1000003; sum`
)
