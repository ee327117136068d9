package web

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/host/sdl"
)

const (
	maxMessageBytes = 1 << 10
	// updateGap is the least time between a page's updates. No display shows more.
	updateGap = 6 * time.Millisecond
)

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	select {
	case s.pages <- struct{}{}:
		defer func() { <-s.pages }()
	default:
		refusePage(w)
		return
	}
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer conn.CloseNow() //nolint:errcheck // it may be closed already
	conn.SetReadLimit(maxMessageBytes)
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	ready := make(chan struct{}, 1)
	go func() {
		defer cancel()
		_ = sendUpdates(ctx, conn, &s.runner.view, ready) // it ends only with the connection
	}()
	s.receive(ctx, conn, ready)
}

func refusePage(w http.ResponseWriter) {
	http.Error(w, fmt.Sprintf("%d pages are open already", maxPages), http.StatusServiceUnavailable)
}

// sendUpdates sends one update at a time, each once the page is ready. What changes meanwhile is merged.
func sendUpdates(ctx context.Context, conn *websocket.Conn, vs *viewState, ready <-chan struct{}) error {
	var v viewer
	var rgba []byte
	for {
		began := time.Now()
		u, rows, more := vs.catchUp(&v)
		if u.State != nil || u.Output != nil || u.Screen != nil {
			err := wsjson.Write(ctx, conn, u)
			if err == nil && u.Screen != nil {
				rgba = slices.Grow(rgba[:0], len(rows.Pixels))[:len(rows.Pixels)]
				sdl.ToRGBA(rgba, rows.Pixels)
				err = conn.Write(ctx, websocket.MessageBinary, rgba)
			}
			if err != nil {
				return err
			}
			if err := await(ctx, ready); err != nil {
				return err
			}
			time.Sleep(updateGap - time.Since(began))
		}
		if err := await(ctx, more); err != nil {
			return err
		}
	}
}

func await(ctx context.Context, signal <-chan struct{}) error {
	select {
	case <-signal:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// receive passes on a page's input until the page goes or sends nonsense.
func (s *Server) receive(ctx context.Context, conn *websocket.Conn, ready chan<- struct{}) {
	pressed := false
	defer func() {
		if pressed {
			s.runner.events.Push(emterp.Event{Kind: emterp.EventRelease})
		}
	}()
	for {
		_, data, err := conn.Read(ctx)
		if err != nil {
			return
		}
		event, isReady, valid := parseMessage(data)
		switch {
		case !valid:
			_ = conn.Close(websocket.StatusPolicyViolation, "malformed message")
			return
		case isReady && len(ready) == 0:
			ready <- struct{}{}
		case event.Kind != 0:
			pressed = pressed || event.Kind == emterp.EventKeyDown || event.Kind == emterp.EventButtonDown || event.Pad != 0
			s.runner.events.Push(event)
		}
	}
}

var eventKinds = map[string]emterp.EventKind{
	"keydown": emterp.EventKeyDown, "keyup": emterp.EventKeyUp, "text": emterp.EventText, "move": emterp.EventMove, "moveby": emterp.EventMoveBy,
	"mousedown": emterp.EventButtonDown, "mouseup": emterp.EventButtonUp, "wheel": emterp.EventWheel, "release": emterp.EventRelease,
	"padattach": emterp.EventPadAttach, "paddetach": emterp.EventPadDetach, "paddown": emterp.EventPadDown, "padup": emterp.EventPadUp,
	"padaxis": emterp.EventPadAxis,
}

// parseMessage reads a Message of page/protocol.d.ts. A key that SDL lacks is valid, and gives no event.
func parseMessage(data []byte) (event emterp.Event, isReady, valid bool) {
	var m struct {
		Type, Key                          string
		Character, Button, Axis, X, Y, Pad int32
	}
	if json.Unmarshal(data, &m) != nil || !utf8.ValidRune(m.Character) {
		return event, false, false
	}
	event = emterp.Event{Kind: eventKinds[m.Type], Code: cmp.Or(m.Button, m.Axis), Character: m.Character, X: m.X, Y: m.Y, Pad: m.Pad}
	if event.Kind == emterp.EventKeyDown || event.Kind == emterp.EventKeyUp {
		var known bool
		if event.Code, known = sdl.Scancode(m.Key); !known {
			return emterp.Event{}, false, true
		}
	}
	return event, m.Type == "ready", event.Kind != 0 || m.Type == "ready"
}
