package emscripten

import "github.com/emterp/emterp/internal/state/record"

var stateFormat = record.Format{Name: "the event loop", Version: 2}

// savedState holds nothing of the Config: a snapshot grants no host and no folder.
// Version 1 is this struct as JSON, so the fields in it keep their names.
type savedState struct {
	Sequence  int64
	Timers    timerQueue
	Loop      *mainLoop
	Burst     burst
	LastID    uint32
	Transfers []savedTransfer
	Stored    []savedEntry
}

// savedTransfer has no result if it is a download to be issued again.
type savedTransfer struct {
	request
	Result *result
}

type savedEntry struct{ Database, Key, Value []byte }

func (s *savedState) write(w *record.Writer) {
	w.Signed(s.Sequence)
	record.WriteList(w, s.Timers, func(t timer) { t.write(w) })
	w.Flag(s.Loop != nil)
	if s.Loop != nil {
		s.Loop.write(w)
		w.Flag(s.Loop.TakesArg)
		w.Signed(s.Loop.Period)
		w.Flag(s.Loop.Paused)
	}
	w.Signed(s.Burst.At)
	w.Signed(s.Burst.Count)
	w.U32(s.LastID)
	record.WriteList(w, s.Transfers, func(t savedTransfer) { t.write(w) })
	record.WriteList(w, s.Stored, func(entry savedEntry) {
		w.Blob(entry.Database)
		w.Blob(entry.Key)
		w.Blob(entry.Value)
	})
}

func (s *savedState) read(r *record.Reader) {
	maxStored := int(memoryQuota / minEntryCost)
	if r.Version == 1 {
		r.JSON(s, maxTimers+maxTransfers+maxStored)
		return
	}
	s.Sequence = r.Signed(64)
	s.Timers = record.ReadList(r, maxTimers, func() timer { return readTimer(r) })
	if r.Flag() {
		s.Loop = &mainLoop{timer: readTimer(r), TakesArg: r.Flag(), Period: r.Signed(64), Paused: r.Flag()}
	}
	s.Burst = burst{At: r.Signed(64), Count: r.Signed(64)}
	s.LastID = r.U32()
	s.Transfers = record.ReadList(r, maxTransfers, func() savedTransfer { return readTransfer(r) })
	s.Stored = record.ReadList(r, maxStored, func() savedEntry { return savedEntry{r.Blob(), r.Blob(), r.Blob()} })
}

func (t timer) write(w *record.Writer) {
	w.Signed(t.Due)
	w.Signed(t.Sequence)
	w.U32(t.Function)
	w.U32(t.Arg)
}

func readTimer(r *record.Reader) timer {
	return timer{moment{r.Signed(64), r.Signed(64)}, r.U32(), r.U32()}
}

func (t savedTransfer) write(w *record.Writer) {
	w.Signed(t.Due)
	w.Signed(t.Sequence)
	w.U32(t.ID)
	w.U32(uint32(t.Operation))
	w.Blob(t.Name)
	w.Blob(t.Key)
	w.U32(t.Callback)
	w.U32(t.Arg)
	w.Flag(t.Result != nil)
	if t.Result != nil {
		w.U32(t.Result.Outcome)
		w.Blob(t.Result.Data)
	}
}

func readTransfer(r *record.Reader) (t savedTransfer) {
	t.request = request{
		moment: moment{r.Signed(64), r.Signed(64)}, ID: r.U32(), Operation: operation(r.U32()),
		Name: r.Blob(), Key: r.Blob(), Callback: r.U32(), Arg: r.U32(),
	}
	if r.Flag() {
		t.Result = &result{Outcome: r.U32(), Data: r.Blob()}
	}
	return t
}
