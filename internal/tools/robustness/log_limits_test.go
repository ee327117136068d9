package robustness

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/host/journal"
	"github.com/emterp/emterp/internal/state/snapshot"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestAnEntryHolds16MebibytesOfObservations(t *testing.T) {
	for _, c := range []struct {
		calls, bytesInEach int
		want               error
	}{
		{1, 16*mib - 1024, nil},
		{1, 16 * mib, emterp.ErrNeedsCheckpoint},
		{80_000, 1, nil},
		{1_000_000, 1, emterp.ErrNeedsCheckpoint},
	} {
		capped(t, fmt.Sprint(c.calls, " of ", c.bytesInEach), 256*mib, func(t *testing.T) {
			p := compile(t, guest(t, fmt.Sprintf(`(import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
				(func (export "_start") (drop (memory.grow (i32.const 256)))
					(loop (drop (call $random (i32.const 0) (i32.const %d))) (br_if 0 (i32.lt_u (call $next) (i32.const %d))))
					(call $sleep (i32.const 1)))`, c.bytesInEach, c.calls)), allBytecode)
			in := instantiate(t, p, emterp.Config{Logged: true})
			_, err := in.Checkpoint(nil)
			require.NoError(t, err)
			_, err = in.Resume(t.Context())
			require.NoError(t, err)
			_, err = in.LogEntry()
			require.Equal(t, c.want, err)
		})
	}
}

func TestACarriedProgramIsHeldToTheMemoryLimit(t *testing.T) {
	capped(t, "all", 768*mib, func(t *testing.T) {
		const limit = mib + 128*mib
		zeros := make([]byte, limit+1)
		read := func(size int) error {
			var file bytes.Buffer
			require.NoError(t, snapshot.Write(&file, &snapshot.Snapshot{Program: &snapshot.Program{File: zeros[:size]}}, nil))
			_, err := snapshot.ReadProgram(&file, mib)
			return err
		}
		require.NoError(t, read(limit))
		require.ErrorContains(t, read(limit+1), "the limit is 129 MiB")
	})
}

// A forged entry can name any function, and give any numbers for references.
func TestAForgedEntryIsNoFault(t *testing.T) {
	module := testkit.Wat(t, `(module
		(import "env" "pick" (func $pick (result funcref)))
		(import "env" "emscripten_sleep" (func $sleep (param i32)))
		(table 1 funcref)
		(func $use (export "use") (param funcref) (table.set 0 (i32.const 0) (local.get 0)) (call_indirect (i32.const 0)))
		(func $hidden (param funcref) (call $use (local.get 0)))
		(func (export "_start") (call $use (call $pick))))`)
	var events []journal.Event
	for _, value := range []uint64{0, 2, 4, 1000, 1 << 40} {
		events = append(events, journal.Event{Values: []uint64{value}})
		for fn := range uint32(6) {
			events = append(events, journal.Event{Func: fn, CallsGuest: true, Values: []uint64{value}})
		}
	}
	var imports emterp.Imports
	imports.Func("env", "pick", func() emterp.FuncRef { return 0 })
	config := emterp.Config{Imports: &imports, Logged: true}
	for name, list := range lists {
		p := compile(t, module, list)
		in := instantiate(t, p, config)
		checkpoint, err := in.Checkpoint(nil)
		require.NoError(t, err)
		data, err := in.LogEntry()
		require.NoError(t, err)
		entry, err := journal.Decode(data[:len(data)-entryChecksumSize])
		require.NoError(t, err)
		for _, event := range events {
			entry.Events = []journal.Event{event}
			replayed, err := p.Replay(bytes.NewReader(saved(t, checkpoint)), [][]byte{sealEntry(entry.Encode())}, config)
			if err == nil {
				err = replayed.Run(t.Context())
				require.NoError(t, replayed.Close())
			}
			require.Error(t, err, "%s %+v", name, event)
			requireNoFault(t, err)
		}
	}
}
