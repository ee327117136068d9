package journal

import (
	"errors"
	"math"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/state/record"
)

// Entry is a stretch of a guest's life: its events, and where they have left the host. docs/formats.md describes it.
type Entry struct {
	// Follows is the checksum of the entry before, or else the name that the log's snapshot gives it.
	Follows uint64
	Events  []Event
	// Clock is the monotonic time at the end.
	Clock    int64
	Services []Patch
}

var format = record.Format{Name: "the log", Version: 1}

// maxValues is above the slots of any signature.
const maxValues = 2048

// Encode returns the entry as it is stored.
func (e *Entry) Encode() []byte {
	w := format.NewWriter()
	w.U64(e.Follows)
	record.WriteList(w, e.Events, func(event Event) { event.write(w) })
	w.Signed(e.Clock)
	record.WriteList(w, e.Services, func(p Patch) {
		w.Name(p.Service)
		w.Len(p.Head)
		w.Len(p.Tail)
		w.Blob(p.Middle)
	})
	return w.Parts().Join()
}

// Decode reads an entry, which it does not trust. The result refers to data.
func Decode(data []byte) (e Entry, err error) {
	err = format.Read(data, func(r *record.Reader) {
		e.Follows = r.U64()
		e.Events = record.ReadList(r, math.MaxInt32, func() Event { return readEvent(r) })
		e.Clock = r.Signed(64)
		e.Services = record.ReadList(r, math.MaxInt32, func() Patch {
			return Patch{Service: r.Text(), Head: int(r.U32()), Tail: int(r.U32()), Middle: r.Blob()}
		})
	})
	return e, err
}

// callsGuest takes the place of a status.
const callsGuest = 0xff

func (e *Event) write(w *record.Writer) {
	w.U32(e.Func)
	if e.CallsGuest {
		w.Byte(callsGuest)
	} else {
		w.Byte(byte(e.Status))
	}
	record.WriteList(w, e.Values, w.U64)
	record.WriteList(w, e.Writes, func(write Write) {
		w.U32(write.Start)
		w.Blob(write.Data)
	})
	switch u := e.Unfinished; e.Status {
	case host.Blocked, host.CallBack:
		w.Byte(byte(u.Wait.Kind))
		for _, n := range u.Wait.State {
			w.Signed(n)
		}
		if e.Status == host.CallBack {
			w.U32(u.Callback.Pointer)
			record.WriteList(w, u.Callback.Args[:u.Callback.Params], w.U32)
		}
	case host.Exited:
		w.U32(u.ExitCode)
	case host.Trapped:
		w.Blob([]byte(u.Err.Error()))
	}
}

func readEvent(r *record.Reader) Event {
	e := Event{Func: r.U32(), Status: host.Status(r.Byte())}
	if e.Status == callsGuest {
		e.CallsGuest, e.Status = true, host.Done
	}
	e.Values = record.ReadList(r, maxValues, r.U64)
	e.Writes = record.ReadList(r, math.MaxInt32, func() Write { return Write{r.U32(), r.Blob()} })
	if e.Status == host.Done {
		return e
	}
	u := new(Unfinished)
	switch e.Unfinished = u; e.Status {
	case host.Blocked, host.CallBack:
		u.Wait.Kind = host.WaitKind(r.Byte())
		for i := range u.Wait.State {
			u.Wait.State[i] = r.Signed(64)
		}
		if e.Status == host.CallBack {
			u.Callback.Pointer = r.U32()
			u.Callback.Params = copy(u.Callback.Args[:], record.ReadList(r, len(u.Callback.Args), r.U32))
		}
	case host.Exited:
		u.ExitCode = r.U32()
	case host.Trapped:
		u.Err = errors.New(r.Text())
	default:
		r.Fail(record.ErrDamaged)
	}
	return e
}
