package emterp

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc64"
	"io"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/journal"
	"github.com/emterp/emterp/internal/state/record"
	"github.com/emterp/emterp/internal/state/snapshot"
	"github.com/emterp/emterp/internal/wasm"
)

var (
	// ErrReplaying reports a use of an instance that has yet to reach the end of its log.
	ErrReplaying = errors.New("the guest has not yet replayed its log: call Run or Resume first")
	// ErrDamagedLog reports an entry that is altered, out of order, or of another checkpoint.
	ErrDamagedLog = errors.New("an entry of the log is damaged, or does not follow the one before")
	// ErrDiverged is the cause of a trap in a guest that does not repeat its log.
	ErrDiverged = errors.New("the guest does not do what its log says: give it the memory limit that it had")
	// ErrLogEnded is the cause of the trap at which [Program.DebugDurable] stops a guest.
	ErrLogEnded = errors.New("the job's log ends here, so the program can only go backwards")
)

// replay is the part of a log that the guest has yet to observe again.
type replay struct {
	ahead []journal.Event
	// endsWithLog keeps the guest from the host even after that.
	endsWithLog bool
	// onEnd, if not nil, is called at the last event.
	onEnd func()
}

// Replay is [Program.Restore] for a checkpoint and the entries of its log, in order. Files, operations and all else
// of the host's are at once as at the last entry. The guest catches up at the start of the next Run or Resume,
// without calling any import. So each pending operation is the very request that was pending then.
// The instance is Logged, and its next entry follows the last of these.
func (p *Program) Replay(checkpoint io.Reader, entries [][]byte, config Config) (*Instance, error) {
	config.Logged = true
	var read observations
	in, err := p.restore(checkpoint, &config, func(s *snapshot.Snapshot) error {
		if err := read.follow(s, entries); err != nil {
			return err
		}
		s.Services = nil
		for _, l := range libraries {
			if data := read.services[l.name].Join(); len(data) > 0 {
				s.Services = append(s.Services, snapshot.Service{Name: l.name, Data: data})
			}
		}
		if config.cutOff {
			s.Services = []snapshot.Service{{Name: "lineage", Data: read.services["lineage"].Join()}}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	in.log.following, in.log.services, in.log.replay = read.following, read.services, replay{ahead: read.ahead, endsWithLog: config.cutOff}
	if !config.cutOff {
		in.log.shareRecords()
	}
	return in, nil
}

// Replaying reports whether the guest has yet to reach the end of the log that it was restored with.
func (in *Instance) Replaying() bool { return in.log.isReplaying() }

// follow reads a snapshot's entries, and moves its clock on to their end.
func (o *observations) follow(s *snapshot.Snapshot, entries [][]byte) error {
	o.following, o.services = s.Log, recordsOf(s)
	for i, data := range entries {
		entry, sum, err := decodeEntry(data)
		if err == nil && (o.following == 0 || entry.Follows != o.following || !o.patch(entry.Services)) {
			err = ErrDamagedLog
		}
		if err != nil {
			return fmt.Errorf("entry %d: %w", i+1, err)
		}
		o.following, o.ahead, s.State.Clock = sum, append(o.ahead, entry.Events...), entry.Clock
	}
	return nil
}

func decodeEntry(data []byte) (entry journal.Entry, sum uint64, err error) {
	end := len(data) - checksumSize
	if end < 0 || binary.LittleEndian.Uint64(data[end:]) != crc64.Checksum(data[:end], checksums)|1 {
		return entry, 0, ErrDamagedLog
	}
	entry, err = journal.Decode(data[:end])
	return entry, binary.LittleEndian.Uint64(data[end:]), err
}

func (o *observations) patch(patches []journal.Patch) bool {
	for _, p := range patches {
		patched, ok := p.Apply(o.services[p.Service].Join())
		if !ok {
			return false
		}
		o.services[p.Service] = record.Parts{patched}
	}
	return true
}

func (o *observations) replayAttempt(fn uint32, c *host.Call) host.Status {
	m := o.in.program.engine.Module
	for len(o.ahead) > 0 {
		e := o.ahead[0]
		if o.ahead = o.ahead[1:]; len(o.ahead) == 0 {
			if o.ahead = nil; o.onEnd != nil {
				o.onEnd()
			}
		}
		if !e.ApplyWrites(c) || !e.CallsGuest && e.Func != fn || int(e.Func) >= len(m.Funcs) {
			return c.Trap(ErrDiverged)
		}
		if e.Status == host.Blocked {
			c.Env.Wake()
		}
		if !e.CallsGuest {
			return e.End(c)
		}
		values := make([]uint64, max(wasm.Slots(m.FuncType(e.Func).Params), wasm.Slots(m.FuncType(e.Func).Results)))
		copy(values, e.Values)
		if err := o.in.engine.Call(&lenient{Context: c.Context}, e.Func, values); err != nil {
			return c.Trap(err)
		}
		c.Memory = o.in.engine.Memory()
	}
	if o.endsWithLog {
		return c.Trap(ErrLogEnded)
	}
	return c.Trap(ErrDiverged)
}
