package emterp

import (
	"context"
	"encoding/binary"
	"errors"
	"hash/crc64"
	"math/rand/v2"
	"slices"

	"github.com/emterp/emterp/internal/engine"
	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/journal"
	"github.com/emterp/emterp/internal/state/record"
	"github.com/emterp/emterp/internal/state/snapshot"
	"github.com/emterp/emterp/internal/wasm"
)

// ErrNeedsCheckpoint reports that the log cannot tell what has happened since its last entry.
var ErrNeedsCheckpoint = errors.New("the log needs a new checkpoint: there is none yet, the guest was changed from outside, or it has observed too much")

// maxEntryBytes bounds the events that wait for [Instance.LogEntry], as they lie in memory.
const maxEntryBytes = 16 << 20

// observations is the log of an instance that was made with Config.Logged.
type observations struct {
	in *Instance
	// following is the checksum of the last entry, or the log's name. It is zero while a checkpoint is needed.
	following uint64
	events    []journal.Event
	bytes     int64
	services  map[string]record.Parts // their records at the last entry
	// attempts holds the ranges of memory that each import under way has been given to write, innermost last.
	attempts []*[]host.Range
	replay
	// onAttempt, if not nil, makes each live attempt at an import, through attempt.
	onAttempt func(fn uint32, c *host.Call, attempt func() host.Status) host.Status
}

// observe puts a log between an instance and its imports.
func observe(in *Instance) *observations {
	o := &observations{in: in}
	for i, live := range in.engine.Bindings {
		if live.Call == nil {
			continue
		}
		fn := uint32(i)
		results := wasm.Slots(in.program.engine.Module.FuncType(fn).Results)
		in.engine.Bindings[i].Call = func(_ host.Service, c *host.Call) host.Status {
			switch {
			case o.isReplaying() || o.endsWithLog:
				return o.replayAttempt(fn, c)
			case o.onAttempt != nil && len(o.attempts) == 0:
				return o.onAttempt(fn, c, func() host.Status { return o.record(fn, results, live, c) })
			}
			return o.record(fn, results, live, c)
		}
	}
	return o
}

// begin starts a log at a snapshot, and names it there.
func (o *observations) begin(s *snapshot.Snapshot) {
	o.interrupt()
	s.Log = rand.Uint64() | 1
	o.following, o.services = s.Log, recordsOf(s)
	o.shareRecords()
}

// interrupt notes a change to the guest that a replay would not make. Like the next three, it may be called on nil.
func (o *observations) interrupt() {
	if o != nil {
		o.following, o.events, o.bytes = 0, nil, 0
	}
}

func (o *observations) isReplaying() bool { return o != nil && len(o.ahead) > 0 }

// mayWrite notes that the embedder has been given a part of the memory.
func (o *observations) mayWrite(address, length uint32) {
	switch {
	case o == nil:
	case len(o.attempts) == 0:
		o.interrupt()
	default:
		ranges := o.attempts[len(o.attempts)-1]
		*ranges = append(*ranges, host.Range{Start: address, Length: length})
	}
}

// call makes a call from Go into the guest.
func (o *observations) call(ctx context.Context, fn uint32, values []uint64) error {
	if o.isReplaying() {
		return ErrReplaying
	}
	if len(o.attempts) == 0 {
		o.interrupt()
	} else {
		arguments := slices.Clone(values[:wasm.Slots(o.in.program.engine.Module.FuncType(fn).Params)])
		o.add(journal.Event{Func: fn, CallsGuest: true, Values: arguments}, *o.attempts[len(o.attempts)-1])
	}
	err := o.in.engine.Call(ctx, fn, values)
	if err != nil {
		o.interrupt()
	}
	return err
}

func (o *observations) record(fn uint32, results int, live engine.Binding, c *host.Call) host.Status {
	outer, ranges := c.Journal, new([]host.Range)
	c.Journal, o.attempts = ranges, append(o.attempts, ranges)
	status := live.Call(live.Service, c)
	c.Journal, o.attempts = outer, o.attempts[:len(o.attempts)-1]
	o.add(journal.Of(fn, results, status, c), *ranges)
	return status
}

func (o *observations) add(e journal.Event, written []host.Range) {
	if o.following == 0 {
		return
	}
	size := e.Bytes()
	for _, r := range written {
		size += int64(r.Length)
	}
	if o.bytes+size > maxEntryBytes {
		o.interrupt()
		return
	}
	// Without threads, nothing happens between two attempts of which the first has only waited.
	if last := len(o.events) - 1; last >= 0 && !o.in.program.engine.HasThreads() && !e.CallsGuest {
		if before := &o.events[last]; before.Status == host.Blocked && before.Writes == nil {
			o.events, o.bytes = o.events[:last], o.bytes-before.Bytes()
		}
	}
	e.Writes = journal.Contents(o.in.engine.Memory(), written)
	o.events, o.bytes = append(o.events, e), o.bytes+size
}

// LogEntry returns what a guest that was made with Config.Logged has observed since the last entry, or since
// [Instance.Checkpoint]. The checkpoint and all its entries give [Program.Replay] the guest's exact state.
func (in *Instance) LogEntry() ([]byte, error) {
	switch {
	case in.closed:
		return nil, ErrClosed
	case in.log == nil:
		return nil, errors.New("the instance was made without Config.Logged")
	case len(in.log.attempts) > 0:
		return nil, ErrBusy
	}
	return in.log.cut()
}

const checksumSize = 8

var checksums = crc64.MakeTable(crc64.ECMA)

func (o *observations) cut() ([]byte, error) {
	if o.following == 0 {
		return nil, ErrNeedsCheckpoint
	}
	entry := journal.Entry{Follows: o.following, Events: o.events, Clock: o.in.engine.Env.Now()}
	records := make(map[string]record.Parts, len(o.services))
	for i, service := range o.in.services {
		parts, err := lastingRecord(service)
		if err != nil {
			return nil, err
		}
		name := libraries[i].name
		records[name] = parts
		entry.Services = append(entry.Services, journal.Diff(name, o.services[name], parts)...)
	}
	data := entry.Encode()
	o.following, o.services, o.events, o.bytes = crc64.Checksum(data, checksums)|1, records, o.events[:0], 0
	return binary.LittleEndian.AppendUint64(data, o.following), nil
}
