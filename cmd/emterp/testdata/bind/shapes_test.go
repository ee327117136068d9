package bindings_test

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"bindings/shapes"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/bind"
	"github.com/emterp/emterp/emterp"
)

// withShapes also checks that the test leaves nothing on the guest's heap.
func withShapes(t *testing.T, test func(context.Context, *testing.T, *shapes.Module)) {
	onEachEngine(t, shapes.Compile, func(t *testing.T, p *emterp.Program) {
		m := closed(t, must(shapes.New(p, virtualTime, shapes.Imports{})))
		test(t.Context(), t, m)
		assert.Zero(t, must(m.LiveBlocks(t.Context())))
	})
}

func TestStandardTypes(t *testing.T) {
	withShapes(t, func(ctx context.Context, t *testing.T, m *shapes.Module) {
		for _, size := range []int{0, 3, 4, 10, 11, 15, 16, 1e5} {
			text := strings.Repeat("\x00", size)
			assert.Equal(t, "Hello, "+text, must(m.Greet(ctx, text)))
			changed := text
			require.NoError(t, m.Append(ctx, &changed, "é"))
			assert.Equal(t, text+"é", changed)
		}
		require.EqualError(t, m.Append(ctx, nil, ""), "append: nil is given for a C++ reference")
		assert.Equal(t, []int32{2, -4}, must(m.Doubled(ctx, []int32{1, -2})))
		assert.Empty(t, must(m.Doubled(ctx, nil)))
		assert.Equal(t, "meanwhile", must(m.Show(ctx, func(ctx context.Context, _ *shapes.Tree) error { return m.Relabel(ctx, "meanwhile") })))
		leaf := shapes.Tree{Label: "a leaf with a long name", Children: []shapes.Tree{{Label: "bud"}}, Span: [2]int32{1, 2}}
		assert.Equal(t, shapes.Tree{Label: "above " + leaf.Label, Children: []shapes.Tree{leaf}, Span: [2]int32{2, 1}}, must(m.Wrap(ctx, leaf)))
		leaf.Children[0].Children = leaf.Children
		require.ErrorContains(t, failure(m.Wrap(ctx, leaf)), "nested more than 1000 deep")
		assert.Equal(t, "A TEXT THAT IS LONG ENOUGH, and a further long one", must(m.Edited(ctx, func(_ context.Context, text *string) ([]string, error) {
			*text = strings.ToUpper(*text)
			return []string{",", " and a further long one"}, nil
		})))
	})
}

func TestClasses(t *testing.T) {
	withShapes(t, func(ctx context.Context, t *testing.T, m *shapes.Module) {
		square := must(m.NewSquare2(ctx, 2, "a square with a name"))
		assert.Equal(t, "a square with a name of 9", must(must(square.Grow(ctx, 1)).Describe(ctx)))
		require.NoError(t, square.SetName(ctx, "renamed"))
		require.NoError(t, square.SetSide(ctx, 4))
		assert.Equal(t, "renamed", must(square.Name(ctx)))
		assert.Equal(t, shapes.UnitMetre, must(square.Unit(ctx)))
		assert.EqualValues(t, 42, must(square.Tag(ctx)))
		assert.EqualValues(t, 4, must(m.SquareCorners(ctx)))
		assert.InDelta(t, 16, must(m.AreaOf(ctx, square.Shape)), 0)
		assert.InDelta(t, -1, must(m.AreaOf(ctx, nil)), 0)

		unit := must(m.SquareUnitSquare(ctx))
		copies := must(m.Enlarged(ctx, []*shapes.Square{square, unit}))
		assert.Equal(t, []float64{25, 4, 1}, []float64{must(copies[0].Area(ctx)), must(copies[1].Area(ctx)), must(unit.Area(ctx))})
		require.NoError(t, errors.Join(copies[0].Destroy(ctx), copies[1].Tagged.Destroy(ctx), unit.Destroy(ctx)))
		require.ErrorIs(t, failure(m.Enlarged(ctx, []*shapes.Square{square, unit})), bind.ErrDestroyed)

		require.NoError(t, square.Destroy(ctx))
		require.EqualError(t, failure(square.Area(ctx)), "geo::Square::area: the object no longer exists: this Square has been destroyed or handed over")
		require.ErrorIs(t, failure(square.Name(ctx)), bind.ErrDestroyed)
		require.ErrorIs(t, failure(m.AreaOf(ctx, square.Shape)), bind.ErrDestroyed)
		require.ErrorIs(t, square.Destroy(ctx), bind.ErrDestroyed)
		require.ErrorContains(t, failure((*shapes.Square)(nil).Area(ctx)), "the object is nil")
	})
}

func TestOwnership(t *testing.T) {
	withShapes(t, func(ctx context.Context, t *testing.T, m *shapes.Module) {
		scene, shape := must(m.NewScene(ctx)), must(m.MakeShape(ctx, 3))
		require.NoError(t, scene.Adopt(ctx, shape))
		require.ErrorIs(t, failure(shape.Area(ctx)), bind.ErrDestroyed)
		first, visits := must(scene.At(ctx, 0)), must(scene.Visits(ctx))
		assert.InDelta(t, 9, must(first.Area(ctx)), 0)
		assert.EqualValues(t, 12, must(visits.Add2(ctx, "12")))
		require.ErrorContains(t, visits.Destroy(ctx), "a part of something else")

		require.NoError(t, scene.Adopt(ctx, must(m.MakeShape(ctx, 5))))
		last, released := must(scene.Last(ctx)), must(scene.ReleaseLast(ctx))
		assert.InDelta(t, 25, must(last.Area(ctx)), 0)
		require.NoError(t, released.Destroy(ctx))
		require.ErrorIs(t, last.Destroy(ctx), bind.ErrDestroyed)

		var lent *shapes.Shape
		require.NoError(t, scene.Each(ctx, func(ctx context.Context, shape *shapes.Shape) error {
			lent = shape
			require.ErrorContains(t, scene.Destroy(ctx), "in use by a call")
			return failure(shape.Area(ctx))
		}))
		require.ErrorContains(t, failure(lent.Area(ctx)), "only lent to a callback")
		require.ErrorContains(t, failure(closed(t, must(m.Fork(virtualTime))).AreaOf(ctx, first)), "in another instance")
		require.NoError(t, scene.Destroy(ctx))
		require.ErrorContains(t, failure(visits.Value(ctx)), "belongs to an object that has been destroyed")
	})
}

func TestARefusedCallChangesNothing(t *testing.T) {
	onEachEngine(t, shapes.Compile, func(t *testing.T, p *emterp.Program) {
		ctx, m := t.Context(), closed(t, must(shapes.New(p, emterp.Config{MaxMemory: 24 << 20}, shapes.Imports{})))
		cancelled, cancel := context.WithCancel(ctx)
		cancel()
		counter, log := must(m.NewCounter(ctx)), slices.Repeat([]string{strings.Repeat("x", 1<<20)}, 40)
		require.ErrorIs(t, counter.Destroy(cancelled), context.Canceled)
		require.ErrorContains(t, failure(counter.CountSlowly(ctx, 0, &log)), "bad_alloc")
		require.NoError(t, counter.Destroy(ctx))
		assert.Zero(t, must(m.LiveBlocks(ctx)))
	})
}

func TestExceptions(t *testing.T) {
	withShapes(t, func(ctx context.Context, t *testing.T, m *shapes.Module) {
		square, err := m.NewSquare2(ctx, -1, "a name that needs memory")
		assert.Nil(t, square)
		assert.Equal(t, &bind.Exception{Func: "geo::Square::Square", Type: "std::invalid_argument", What: "a side cannot be negative"}, err)
		for kind, want := range []string{"Oops", "int", "char const*: plain text"} {
			require.EqualError(t, m.RaiseOne(ctx, int32(kind)), "raise_one threw "+want)
		}
		require.NoError(t, m.RaiseOne(ctx, 3))
	})
}

func TestAnObjectGoesOnAfterARestore(t *testing.T) {
	onEachEngine(t, shapes.Compile, func(t *testing.T, p *emterp.Program) {
		ctx, m := t.Context(), closed(t, must(shapes.New(p, virtualTime, shapes.Imports{})))
		watcher := func(ctx context.Context, event string, c *shapes.Counter) (bool, error) {
			return event == "changed" && must(c.Value(ctx)) == 2, nil
		}
		counter, log := must(m.NewCounter(ctx)), []string{"a line from before"}
		require.NoError(t, counter.Watch(ctx, watcher))
		assert.False(t, must(counter.Notify(ctx)))
		require.NoError(t, counter.Watch(ctx, must(m.KeepCounterWatchWatcher(0, watcher))))
		for {
			value, err := counter.CountSlowly(m.StopAtWaits(ctx), 2, &log)
			if !errors.Is(err, bind.ErrWaiting) {
				assert.EqualValues(t, 2, must(value, err))
				break
			}
			require.ErrorContains(t, counter.Destroy(ctx), "in use by a call")
			var saved bytes.Buffer
			require.NoError(t, m.Instance().Save(&saved))
			m = closed(t, must(shapes.Open(virtualTime, shapes.Imports{}, func(c emterp.Config) (*emterp.Instance, error) { return p.Restore(&saved, c) })))
			counter = must(m.CounterAt(counter.Address()))
			require.ErrorContains(t, counter.Destroy(ctx), "in use by a call")
		}
		assert.Equal(t, []string{"a line from before", "reached the number 1", "reached the number 2"}, log)
		require.ErrorIs(t, failure(counter.Notify(ctx)), bind.ErrNoCallback)
		must(m.KeepCounterWatchWatcher(0, watcher))
		assert.True(t, must(counter.Notify(ctx)))
		require.NoError(t, counter.Destroy(ctx))
		assert.Zero(t, must(m.LiveBlocks(ctx)))
	})
}
