package stream

import (
	"bytes"
	"cmp"
	"io"
	"reflect"
	"sync"
	"time"
)

// pump runs a reader's blocking Read on a goroutine that lasts for that one call.
type pump struct {
	reader io.Reader

	mu      sync.Mutex
	wake    func()
	reading bool
	buffer  []byte
	data    []byte // the part of buffer that has not been read
	saved   bool   // data is in a snapshot
	err     error
	expiry  *time.Timer
}

// A Read cannot be called off, so it may outlive its instance. The next instance on the same
// reader, such as a restored one, takes it over from orphans and gets its bytes.
var orphans sync.Map // of io.Reader to *pump

// orphanLife is how long bytes that arrived for a closed instance wait for another one.
const orphanLife = time.Minute

// maxEmptyReads is how often a reader may return neither bytes nor an error.
const maxEmptyReads = 100

func isPointer(r io.Reader) bool { return reflect.TypeOf(r).Kind() == reflect.Pointer }

// latePump looks for an orphan again at the first read: an instance may be made before the one that it replaces is closed.
type latePump struct {
	reader io.Reader
	wake   func()
	pump   *pump
}

func newPump(r io.Reader, wake func()) *latePump { return &latePump{r, wake, takeOver(r, wake)} }

func (l *latePump) started() *pump {
	if l.pump == nil {
		l.pump = cmp.Or(takeOver(l.reader, l.wake), &pump{reader: l.reader, wake: l.wake})
	}
	return l.pump
}

func (l *latePump) Read(into []byte) (int, error) { return l.started().Read(into) }

func (l *latePump) ready() bool { return l.started().ready() }

func (l *latePump) taken() []byte {
	if l.pump == nil {
		return nil
	}
	return l.pump.taken()
}

func (l *latePump) close() {
	if l.pump != nil {
		l.pump.close()
	}
}

// takeOver returns the orphan of a reader, or nil.
func takeOver(r io.Reader, wake func()) *pump {
	if isPointer(r) {
		if orphan, ok := orphans.LoadAndDelete(r); ok {
			p := orphan.(*pump)
			p.mu.Lock()
			defer p.mu.Unlock()
			if p.expiry != nil {
				p.expiry.Stop()
			}
			p.wake = wake
			return p
		}
	}
	return nil
}

func (p *pump) Read(into []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.request(len(into)) {
		return 0, ErrWouldBlock
	}
	if n := copy(into, p.data); n > 0 {
		p.data = p.data[n:]
		return n, nil
	}
	err := p.err
	p.err = nil
	return 0, err
}

func (p *pump) ready() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.request(1)
}

// request reports whether a result is at hand, and otherwise sees to it that one is on its way.
func (p *pump) request(size int) bool {
	if len(p.data) > 0 || p.err != nil {
		return true
	}
	if !p.reading {
		if len(p.buffer) < size {
			p.buffer = make([]byte, size)
		}
		p.reading = true
		go p.run(p.buffer[:size])
	}
	return false
}

func (p *pump) run(buffer []byte) {
	var n int
	var err error
	for tries := 0; n == 0 && err == nil; tries++ {
		if tries == maxEmptyReads {
			err = io.ErrNoProgress
			break
		}
		n, err = p.reader.Read(buffer)
	}
	p.mu.Lock()
	p.reading, p.data, p.saved, p.err = false, buffer[:n], false, err
	wake := p.wake
	if wake == nil {
		p.orphan()
	}
	p.mu.Unlock()
	if wake != nil {
		wake()
	}
}

func (p *pump) taken() []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.saved = true
	return bytes.Clone(p.data)
}

func (p *pump) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.wake = nil
	p.orphan()
}

// orphan keeps the pump of a closed instance in orphans for as long as it has something to hand on.
func (p *pump) orphan() {
	if !isPointer(p.reader) {
		return
	}
	forget := func() { orphans.CompareAndDelete(p.reader, p) }
	switch {
	case p.reading:
		orphans.Store(p.reader, p)
	case len(p.data) > 0 && !p.saved:
		orphans.Store(p.reader, p)
		p.expiry = time.AfterFunc(orphanLife, forget)
	default:
		forget()
	}
}
