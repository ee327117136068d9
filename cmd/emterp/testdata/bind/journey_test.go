package bindings_test

import (
	"context"
	"strings"
	"testing"

	"bindings/journey"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
)

func journeyImports(calls *int) journey.Imports {
	return journey.Imports{Advance: func(_ context.Context, at *journey.Position, wanted journey.Step) (journey.Step, error) {
		*calls++
		at.X += 10 * wanted.Length
		return wanted, nil
	}}
}

func TestCallsBeforeAndDuringMain(t *testing.T) {
	onEachEngine(t, journey.Compile, func(t *testing.T, p *emterp.Program) {
		var printed strings.Builder
		ctx, m := t.Context(), closed(t, must(journey.New(p, emterp.Config{VirtualTime: true, Stdout: &printed}, journeyImports(new(int)))))
		assert.Equal(t, "a title that a constructor has made, before", must(m.Retitle(ctx, ", before")))
		require.False(t, must(m.Instance().Resume(ctx)))
		must(m.Retitle(ctx, " and during"))
		require.NoError(t, m.Instance().Run(ctx))
		assert.Equal(t, "a title that a constructor has made, before and during: 60\n", printed.String())
		assert.ErrorContains(t, failure(m.Retitle(ctx, " and after")), "the program has exited")
	})
}

func TestSteppingBackOverAnImport(t *testing.T) {
	ctx, calls, p := t.Context(), 0, closed(t, must(journey.Compile(nil)))
	d := closed(t, must(p.Debug(must(journeyImports(&calls).AddTo(virtualTime)), emterp.DebugOptions{}, nil)))
	must(d.Break("journey.cpp:23", ""))
	var seen []string
	for _, motion := range []emterp.Motion{emterp.Continue, emterp.Continue, emterp.Continue, emterp.ReverseContinue, emterp.ReverseContinue, emterp.Continue} {
		require.Equal(t, emterp.StopBreakpoint, must(d.Move(ctx, motion, 0)).Reason)
		seen = append(seen, must(d.Evaluate(0, "at.x + taken")).String())
	}
	assert.Equal(t, []string{"11", "32", "63", "32", "11", "32"}, seen)
	assert.Equal(t, 3, calls)
}

func TestImportsGoIntoTheLog(t *testing.T) {
	ctx, p := t.Context(), closed(t, must(journey.Compile(nil)))
	in := closed(t, must(p.Instantiate(must(journeyImports(new(int)).AddTo(emterp.Config{VirtualTime: true, Logged: true})))))
	require.False(t, must(in.Resume(ctx)))
	must(in.Checkpoint(nil))
	require.False(t, must(in.Resume(ctx)))
	assert.NotEmpty(t, must(in.LogEntry()))
}
