package emscripten

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync/atomic"

	"github.com/emterp/emterp/internal/host"
)

// operation is what a transfer does. The C runtime has the same list.
type operation uint32

const (
	opDownload operation = iota
	opLoad
	opStore
	opDelete
	opExists
	opClear
)

// failure is the outcome of a transfer that failed: -1 as an i32.
const failure = uint32(math.MaxUint32)

const (
	maxTransfers = 1 << 14
	maxNameSize  = 1 << 14 // of a URL, a database's name or a key
)

// maxHeld bounds the bytes of all transfers that the guest has not taken yet, and so of any one.
var maxHeld int64 = 1 << 30

var errTooLarge = errors.New("the data of pending downloads and storage operations would exceed 1 GiB")

// request is what the guest asked for. Callback is zero for a blocking call, and once it has run.
type request struct {
	moment
	ID            uint32
	Operation     operation
	Name, Key     []byte // a URL, or a database and a key
	Callback, Arg uint32
}

// result is how a transfer ended.
type result struct {
	Outcome uint32 // the size of Data; for opExists, 0 or 1; or failure
	Data    []byte
}

// transfer is a download or a storage operation. Its worker writes result and err, and then sets done.
type transfer struct {
	request
	result
	err      error
	done     atomic.Bool
	reported bool
}

func (t *transfer) finished() bool { return t.done.Load() }

// transfers is the part of a Service that most guests never need.
type transfers struct {
	byID   map[uint32]*transfer
	queue  []*transfer // those whose callback has not run, oldest first
	unsent []*transfer // downloads whose worker has not started
	lastID uint32
	held   atomic.Int64

	store     store
	memory    memoryStore   // the part of store that is in snapshots
	lastStore chan struct{} // closed when the storage operations so far have ended

	connections chan struct{}
	ctx         context.Context
	cancel      context.CancelFunc
}

func (s *Service) transfers() *transfers {
	if s.io == nil {
		s.io = &transfers{byID: map[uint32]*transfer{}, connections: make(chan struct{}, maxConnections)}
		s.io.ctx, s.io.cancel = context.WithCancel(context.Background())
		s.io.store = &s.io.memory
		if s.config.Storage != nil {
			s.io.store = carriedStore{&s.io.memory, &folderStore{folder: s.config.Storage}}
		}
	}
	return s.io
}

func (s *Service) transfer(id uint32) *transfer {
	if s.io == nil {
		return nil
	}
	return s.io.byID[id]
}

// reserve counts size more bytes as held, unless that would be too many.
func (io *transfers) reserve(size int) bool {
	if io.held.Add(int64(size)) > maxHeld {
		io.release(size)
		return false
	}
	return true
}

func (io *transfers) release(size int) { io.held.Add(-int64(size)) }

func (s *Service) warn(err error) {
	if s.config.Warn != nil {
		s.config.Warn(err)
	}
}

func (s *Service) startTransfer(c *host.Call) host.Status {
	name, nameOK := c.Read(c.U32(1), c.U32(2))
	key, keyOK := c.Read(c.U32(3), c.U32(4))
	data, dataOK := c.Read(c.U32(5), c.U32(6))
	if !nameOK || !keyOK || !dataOK {
		return c.Trap(host.ErrFault)
	}
	io, op := s.transfers(), operation(c.U32(0))
	if op != opStore {
		data = nil
	}
	err := io.admit(op, name, key)
	if err == nil && !io.reserve(len(data)) {
		err = errTooLarge
	}
	if err != nil {
		s.warn(err)
		return c.Return(0)
	}
	for io.lastID++; io.lastID == 0 || io.byID[io.lastID] != nil; {
		io.lastID++
	}
	t := &transfer{request: request{s.after(0), io.lastID, op, bytes.Clone(name), bytes.Clone(key), c.U32(7), c.U32(8)}}
	io.byID[t.ID] = t
	if t.Callback != 0 {
		io.queue = append(io.queue, t)
	}
	if op == opDownload {
		io.unsent = append(io.unsent, t)
		s.launch()
	} else {
		s.startStorage(t, bytes.Clone(data))
	}
	return c.Return(uint64(t.ID))
}

func (io *transfers) admit(op operation, name, key []byte) error {
	switch {
	case op > opClear:
		return fmt.Errorf("unknown transfer operation %d", op)
	case len(name) > maxNameSize || len(key) > maxNameSize:
		return fmt.Errorf("a URL, database name or key is longer than %d bytes", maxNameSize)
	case len(io.byID) >= maxTransfers:
		return fmt.Errorf("more than %d downloads and storage operations are pending", maxTransfers)
	}
	return nil
}

// launch starts the downloads that are waiting. Those from a snapshot wait until the guest runs.
func (s *Service) launch() {
	if s.io == nil {
		return
	}
	for _, t := range s.io.unsent {
		go func() {
			data, err := s.io.download(s.config.Network, string(t.Name))
			if err != nil {
				err = fmt.Errorf("downloading %q: %w", t.Name, err)
			}
			s.finish(t, result{uint32(len(data)), data}, err)
		}()
	}
	s.io.unsent = nil
}

// startStorage runs a storage operation after those before it.
func (s *Service) startStorage(t *transfer, value []byte) {
	io := s.io
	previous, ended := io.lastStore, make(chan struct{})
	io.lastStore = ended
	start := func(work func()) { go work() }
	if folder := s.config.Storage; folder != nil {
		folder.Use()
		start = folder.Pending.Go
	}
	start(func() {
		defer close(ended)
		if previous != nil {
			<-previous
		}
		r, err := perform(io.store, t.Operation, string(t.Name), string(t.Key), value)
		if io.release(len(value)); !io.reserve(len(r.Data)) {
			err = errTooLarge
		}
		if err != nil {
			err = fmt.Errorf("storage %q, key %q: %w", t.Name, t.Key, err)
		}
		s.finish(t, r, err)
	})
}

func (io *transfers) awaitStorage() {
	if io.lastStore != nil {
		<-io.lastStore
	}
}

func (s *Service) finish(t *transfer, r result, err error) {
	if err != nil {
		r = result{Outcome: failure}
	}
	t.result, t.err = r, err
	t.done.Store(true)
	s.env.Wake()
}

// nextTransfer returns the oldest finished transfer, up to a sequence number, whose callback has not
// run. In virtual time it returns the oldest even if unfinished, so that every run sees one order.
func (s *Service) nextTransfer(newest int64) *transfer {
	if s.io == nil {
		return nil
	}
	// Storage operations end in order, and must be reported in order even if one ends during this scan.
	storageBusy := false
	for _, t := range s.io.queue {
		storage := t.Operation != opDownload
		if t.Sequence > newest {
			break
		}
		if s.env.Virtual || t.finished() && (!storage || !storageBusy) {
			return t
		}
		storageBusy = storageBusy || storage
	}
	return nil
}

func (s *Service) deliver(t *transfer) host.Callback {
	if i := slices.Index(s.io.queue, t); i == 0 {
		s.io.queue[0], s.io.queue = nil, s.io.queue[1:]
	} else {
		s.io.queue = slices.Delete(s.io.queue, i, i+1)
	}
	callback := host.Callback{Pointer: t.Callback, Params: 3, Args: [4]uint32{t.Arg, t.ID, s.report(t)}}
	t.Callback = 0
	return callback
}

// report returns a finished transfer's outcome, and tells the embedder of its failure.
func (s *Service) report(t *transfer) uint32 {
	if t.err != nil && !t.reported && !errors.Is(t.err, errNoKey) {
		s.warn(t.err)
	}
	t.reported = true
	return t.Outcome
}

// reportStorage tells the embedder of the failed storage operations that the guest did not wait for.
func (s *Service) reportStorage() {
	for _, id := range slices.Sorted(maps.Keys(s.io.byID)) {
		if t := s.io.byID[id]; t.Operation != opDownload {
			s.report(t)
		}
	}
}

func (s *Service) takeTransfer(c *host.Call) host.Status {
	t := s.transfer(c.U32(0))
	if t == nil {
		return host.Done
	}
	if !t.finished() || t.Callback != 0 {
		return c.Trap(errors.New("transfer_take: the transfer has not been reported as finished"))
	}
	buffer, ok := c.Write(c.U32(1), min(c.U32(2), uint32(len(t.Data))))
	if !ok {
		return c.Trap(host.ErrFault)
	}
	copy(buffer, t.Data)
	s.io.release(len(t.Data))
	delete(s.io.byID, t.ID)
	return host.Done
}
