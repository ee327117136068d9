package bindings_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"bindings/library"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/bind"
	"github.com/emterp/emterp/emterp"
)

var libraryImports = library.Imports{
	Lookup: func(_ context.Context, key string, found *library.Record, numbers []int32) (library.Point, error) {
		if key != "kéy" || found.Name != "old" || len(numbers) != 3 {
			return library.Point{}, errors.New("the arguments are wrong")
		}
		found.Big, numbers[2] = 100, 30
		return library.Point{X: 0.25, Y: 0.5}, nil
	},
	Title: func(_ context.Context, m library.Meters) (string, error) {
		return strings.Repeat("t", int(-m.Value)), nil
	},
}

var virtualTime = emterp.Config{VirtualTime: true}

func withLibrary(t *testing.T, test func(context.Context, *testing.T, *library.Module)) {
	onEachEngine(t, library.Compile, func(t *testing.T, p *emterp.Program) {
		test(t.Context(), t, closed(t, must(library.New(p, virtualTime, libraryImports))))
	})
}

func TestNumbersAndStructs(t *testing.T) {
	withLibrary(t, func(ctx context.Context, t *testing.T, m *library.Module) {
		assert.EqualValues(t, -1, must(m.Add(ctx, 2, -3)))
		assert.InDelta(t, -1+65535+4e9-1e12+0.5+1, must(m.Mix(ctx, -1, 65535, 4e9, -1e12, 0.5, true)), 0)
		assert.Equal(t, uint64(math.MaxUint64-1), must(m.Complement(ctx, 1)))
		assert.Equal(t, library.Blue, must(m.NextColor(ctx, library.Green)))
		assert.Equal(t, "GREEN 9", library.Green.String()+" "+library.Color(9).String())
		assert.Equal(t, library.Point{X: 2, Y: 3}, must(m.Midpoint(ctx, library.Point{X: 1, Y: 2}, library.Point{X: 3, Y: 4})))
		assert.Equal(t, library.Meters{Value: 5}, must(m.Negate(ctx, library.Meters{Value: -5})))

		p, remainder := library.Point{X: 1}, int32(0)
		assert.True(t, must(m.Shift(ctx, &p, 2)))
		assert.False(t, must(m.Shift(ctx, nil, 2)))
		assert.Equal(t, library.Point{X: 3}, p)
		assert.EqualValues(t, 3, must(m.Divide(ctx, 17, 5, &remainder)))
		assert.EqualValues(t, 2, remainder)

		given := library.Record{Name: "abcdefg", Tint: library.Blue, Digest: [3]byte{1, 2, 3}, Big: 1 << 40, Low: 6, Middle: 200, Inner: library.RecordInner{Weight: 3}}
		assert.Equal(t, library.Record{
			Name: "Xbcdefg", Note: new("revised"), Tint: library.Blue, Corners: [2]library.Point{1: {Y: 1}}, Digest: [3]byte{1, 2, 4},
			Big: 1 << 41, Low: 7, Middle: -200, Flag: true, Inner: library.RecordInner{Weight: 1.5},
		}, must(m.Revise(ctx, given)))
		assert.EqualError(t, failure(m.Revise(ctx, library.Record{Name: "abcdefgh"})), "revise: a string of 8 bytes and its NUL do not fit in char[8]")
		require.ErrorContains(t, failure(m.Revise(ctx, library.Record{Low: 8})), "8 does not fit in a field of 3 bits")
		require.ErrorContains(t, failure(m.Revise(ctx, library.Record{Middle: -257})), "-257 does not fit")
		assert.EqualValues(t, 255, must(m.Revise(ctx, library.Record{Middle: -255})).Middle)

		stack := must(m.StackNew(ctx))
		require.NoError(t, stack.Write(m, library.Stack{Depth: 1, Items: [4]int32{7}}))
		assert.EqualValues(t, 2, must(m.StackPush(ctx, stack, 8)))
		assert.Equal(t, library.Stack{Depth: 2, Items: [4]int32{7, 8}}, must(stack.Read(m)))
		assert.ErrorContains(t, failure(library.StackPointer(math.MaxUint32).Read(m)), "out of bounds")
	})
}

func TestStringsAndArraysLeakNothing(t *testing.T) {
	withLibrary(t, func(ctx context.Context, t *testing.T, m *library.Module) {
		long, before := strings.Repeat("é", 1e5), must(m.HeapProbe(ctx))
		assert.EqualValues(t, 6, must(m.Length(ctx, "añ€")))
		assert.Equal(t, long, must(m.Echo(ctx, long)))
		assert.Equal(t, long+"!", must(m.Shout(ctx, long)))
		assert.EqualValues(t, 2, must(m.CountZeros(ctx, "a\x00b\x00")))
		assert.EqualError(t, failure(m.Length(ctx, "a\x00")), "length: a C string cannot hold the NUL at byte 1")
		assert.EqualValues(t, 2e5+3, must(m.TotalLength(ctx, []string{"a", long, "bc"})))
		assert.InDelta(t, 3.5, must(m.Sum(ctx, []float64{1, 2.5})), 0)
		assert.Zero(t, must(m.Sum(ctx, nil)))

		totals, data := []float32{1, 2}, make([]byte, 1e5)
		require.NoError(t, m.Accumulate(ctx, totals, []float32{10, 20}))
		assert.Equal(t, []float32{11, 22}, totals)
		require.ErrorContains(t, m.Accumulate(ctx, totals, []float32{1}), "slices of 1 and 2 elements share one length")
		require.ErrorContains(t, m.Accumulate(ctx, make([]float32, 256), make([]float32, 256)), "holds only 255")
		matrix := make([][2]float32, 2)
		require.NoError(t, m.Identity(ctx, matrix))
		assert.Equal(t, [][2]float32{{1, 0}, {0, 1}}, matrix)
		require.ErrorContains(t, m.Identity(ctx, matrix[1:]), "declared with 2")
		assert.Equal(t, uint32(math.MaxUint32), must(m.Length(ctx, bind.Null)))
		require.NoError(t, m.Fill(ctx, data, 7))
		assert.Equal(t, bytes.Repeat([]byte{7}, 1e5), data)
		assert.InDelta(t, 0.75+100+30+7+1000, must(m.Consult(ctx)), 0)
		assert.Equal(t, before, must(m.HeapProbe(ctx)))
	})
}

func TestAStructThatLivesInTheProgram(t *testing.T) {
	withLibrary(t, func(ctx context.Context, t *testing.T, m *library.Module) {
		buffer := must(m.NewBuffer(ctx))
		assert.Nil(t, must(buffer.Read(m)).Text)
		assert.True(t, must(m.BufferAppend(ctx, buffer, "one", 1)))
		contents := must(buffer.Read(m))
		contents.Appended += 10
		require.NoError(t, buffer.Write(m, contents))
		assert.True(t, must(m.BufferAppend(m.StopAtWaits(ctx), buffer, " two", 1)))
		assert.Equal(t, library.Buffer{Text: new("one two"), Self: buffer, Appended: 12}, must(buffer.Read(m)))
		require.NoError(t, buffer.Free(ctx, m))
	})
}

func TestFunctionPointers(t *testing.T) {
	withLibrary(t, func(ctx context.Context, t *testing.T, m *library.Module) {
		points := []library.Point{{X: 3}, {X: 1}, {X: 2}}
		require.NoError(t, m.Sort(ctx, points, func(ctx context.Context, a, b *library.Point) (int32, error) {
			_, err := m.Midpoint(ctx, *a, *b) // a call inside another has memory of its own
			return int32(cmp.Compare(a.X, b.X)), err
		}))
		assert.Equal(t, []library.Point{{X: 1}, {X: 2}, {X: 3}}, points)
		refusal := errors.New("no order")
		require.ErrorIs(t, m.Sort(ctx, points, func(context.Context, *library.Point, *library.Point) (int32, error) { return 0, refusal }), refusal)

		twice := func(_ context.Context, n int32) (int32, error) { return 2 * n, nil }
		require.NoError(t, m.ListenTo(ctx, twice))
		require.ErrorIs(t, failure(m.Fire(ctx, 4)), bind.ErrNoCallback)
		require.NoError(t, m.ListenTo(ctx, must(m.KeepListenToHandler(3, twice))))
		assert.EqualValues(t, 8, must(m.Fire(ctx, 4)))
		assert.EqualValues(t, 10, must(closed(t, must(m.Fork(virtualTime))).Fire(ctx, 5)))
		assert.ErrorContains(t, failure(m.KeepListenToHandler(16, twice)), "--callback-slots")
	})
}

func TestACallIsSavedAndForkedAtEachWait(t *testing.T) {
	onEachEngine(t, library.Compile, func(t *testing.T, p *emterp.Program) {
		ctx, m := t.Context(), closed(t, must(library.New(p, virtualTime, libraryImports)))
		twice := func(_ context.Context, n int32) (int32, error) { return 2 * n, nil }
		assert.Equal(t, library.Point{X: 8, Y: 4}, must(m.Walk(ctx, "xyx", []int32{1, 2, 3}, twice)))

		before, waits := must(m.HeapProbe(ctx)), 0
		for steps := []int32{1, 2, 3}; ; waits++ {
			at, err := m.Walk(m.StopAtWaits(ctx), "xyx", steps, twice)
			if !errors.Is(err, bind.ErrWaiting) {
				require.NoError(t, err)
				assert.Equal(t, library.Point{X: 8, Y: 4}, at)
				assert.Equal(t, []int32{2, 4, 6}, steps)
				break
			}
			assert.Equal(t, "other", must(m.Echo(ctx, "other")))
			require.ErrorIs(t, failure(m.Add(m.StopAtWaits(ctx), 1, 2)), emterp.ErrOverlap)
			require.ErrorContains(t, failure(m.Walk(m.StopAtWaits(ctx), "xyx", steps[1:], twice)), "repeat the call of walk, with the same arguments")
			require.ErrorIs(t, failure(m.Walk(m.StopAtWaits(ctx), "yyy", steps, twice)), emterp.ErrOverlap)
			if waits == 1 {
				m = closed(t, must(m.Fork(virtualTime)))
				continue
			}
			var saved bytes.Buffer
			require.NoError(t, m.Instance().Save(&saved))
			m = closed(t, must(library.Open(virtualTime, libraryImports, func(c emterp.Config) (*emterp.Instance, error) { return p.Restore(&saved, c) })))
		}
		assert.Equal(t, 3, waits)
		assert.Equal(t, before, must(m.HeapProbe(ctx)))
	})
}

func TestAClosedModuleRefusesCalls(t *testing.T) {
	withLibrary(t, func(ctx context.Context, t *testing.T, m *library.Module) {
		stack := must(m.StackNew(ctx))
		var trap *emterp.TrapError
		require.ErrorAs(t, m.Crash(ctx), &trap)
		require.EqualValues(t, 3, must(m.Add(ctx, 1, 2)))
		require.Equal(t, &emterp.ExitError{Code: 3}, m.Quit(ctx, 3))
		require.ErrorContains(t, failure(m.Add(ctx, 1, 2)), "has exited")
		require.NoError(t, m.Close())
		require.ErrorIs(t, failure(m.StackNew(ctx)), emterp.ErrClosed)
		require.ErrorIs(t, failure(m.Echo(ctx, "text")), emterp.ErrClosed)
		require.ErrorIs(t, failure(stack.Read(m)), emterp.ErrClosed)
	})
}
