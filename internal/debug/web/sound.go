package web

import (
	"encoding/binary"
	"net/http"
	"sync"

	"github.com/coder/websocket"

	"github.com/emterp/emterp/emterp"
)

// maxUnsentSounds is how many pieces wait for a slow page. It does not get later ones.
const maxUnsentSounds = 64

// speakers hands sound to the pages that listen. Sound has a socket of its own, so that it never waits behind a frame.
type speakers struct {
	mu        sync.Mutex
	listeners map[chan []byte]struct{}
}

// play sends the rate as 32 bits, and then the samples.
func (s *speakers) play(sound emterp.Sound) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.listeners) == 0 {
		return
	}
	message := append(binary.LittleEndian.AppendUint32(nil, uint32(sound.Rate)), sound.Samples...)
	for listener := range s.listeners {
		select {
		case listener <- message:
		default:
		}
	}
}

// listen returns nil if too many pages do.
func (s *speakers) listen() chan []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.listeners) == maxPages {
		return nil
	}
	listener := make(chan []byte, maxUnsentSounds)
	s.listeners[listener] = struct{}{}
	return listener
}

func (s *speakers) leave(listener chan []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.listeners, listener)
}

func (s *speakers) serve(w http.ResponseWriter, r *http.Request) {
	listener := s.listen()
	if listener == nil {
		refusePage(w)
		return
	}
	defer s.leave(listener)
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer conn.CloseNow() //nolint:errcheck // it may be closed already
	for ctx := conn.CloseRead(r.Context()); err == nil; {
		select {
		case message := <-listener:
			err = conn.Write(ctx, websocket.MessageBinary, message)
		case <-ctx.Done():
			return
		}
	}
}
