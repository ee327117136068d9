package channel

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"github.com/emterp/emterp/internal/state/record"
)

// The saved form, whose version is the caller's to keep, is part of a record:
//
//	names     those that the guest has looked up
//	channels  kind, family and options; then
//	            in memory: the peer's number, what is shut, the inbox and the sizes of its datagrams
//	            a socket: state, backlog, its grant, and its addresses
//
// A snapshot grants nothing, so every address in it is checked again.

// Save appends the channels, and what the group knows.
func (g *Group) Save(w *record.Writer, channels []Channel) {
	looked := slices.AppendSeq(slices.Clone(g.stale), maps.Keys(g.resolved))
	slices.Sort(looked)
	looked = slices.Compact(looked)
	record.WriteList(w, looked[:min(len(looked), maxRemembered)], w.Name)
	numbers := make(map[Channel]int, len(channels))
	for i, c := range channels {
		numbers[c] = i + 1
	}
	record.WriteList(w, channels, func(c Channel) { c.save(w, numbers) })
}

func saveHead(w *record.Writer, kind Kind, family Family, o options) {
	w.Byte(byte(kind))
	w.Byte(byte(family))
	record.WriteList(w, slices.Sorted(maps.Keys(o)), func(option Option) {
		w.U32(uint32(option))
		w.Signed(o[option])
	})
}

func (e *end) save(w *record.Writer, numbers map[Channel]int) {
	saveHead(w, e.kind, Local, e.options)
	w.Len(numbers[e.peer])
	w.Flag(e.shutReading)
	w.Flag(e.shutWriting)
	w.Blob(e.inbox.Bytes())
	record.WriteList(w, e.sizes, w.Len)
}

func (s *Socket) save(w *record.Writer, _ map[Channel]int) {
	saveHead(w, s.kind, s.family, s.options)
	w.Byte(byte(s.state))
	w.Len(s.backlog)
	w.Flag(s.granted)
	w.Len(s.handed)
	for _, at := range [...]netip.AddrPort{s.asked, s.local, s.peer, s.lastSender} {
		w.Sized(at.Addr().AsSlice())
		w.U32(uint32(at.Port()))
	}
}

// Restore reads what Save wrote. It opens nothing: see Reopen.
func (g *Group) Restore(r *record.Reader, limit int) []Channel {
	g.stale = record.ReadList(r, maxRemembered, r.Text)
	peers := map[*end]uint32{}
	channels := record.ReadList(r, limit, func() Channel {
		kind, family := Kind(r.Byte()), Family(r.Byte())
		var o options
		for range r.Count() {
			if o.set(Option(r.U32()), r.Signed(64)) != 0 {
				r.Fail(record.ErrDamaged)
				break
			}
		}
		if family != Local {
			return g.restoreSocket(r, family, kind, o)
		}
		e := &end{group: g, kind: kind, options: o}
		peers[e] = r.U32()
		e.restore(r)
		return e
	})
	for e, number := range peers {
		if number > 0 && uint64(number) <= uint64(len(channels)) {
			e.peer, _ = channels[number-1].(*end)
		}
	}
	for e, number := range peers {
		if number > 0 && (e.peer == nil || e.peer == e || e.peer.peer != e || e.peer.kind != e.kind) {
			r.Fail(record.ErrDamaged)
		}
	}
	if g.room -= int64(len(peers)); g.room < 0 {
		r.Fail(record.Because(record.ErrNoRoom, fmt.Errorf("its %d ends of pipes exceed the limit for files in memory", len(peers))))
	}
	return channels
}

func (e *end) restore(r *record.Reader) {
	e.shutReading, e.shutWriting = r.Flag(), r.Flag()
	inbox, total := r.Blob(), 0
	e.sizes = record.ReadList(r, when(e.kind == Datagram, maxDatagrams), func() int {
		size := int(min(r.U32(), capacity+1))
		total += size
		return size
	})
	switch {
	case e.kind != Pipe && e.kind != Stream && e.kind != Datagram, e.kind == Pipe && e.shutReading == e.shutWriting,
		len(inbox) > capacity, e.kind == Datagram && total != len(inbox):
		r.Fail(record.ErrDamaged)
	default:
		e.inbox.Write(inbox)
	}
}

func (g *Group) restoreSocket(r *record.Reader, family Family, kind Kind, o options) *Socket {
	s := &Socket{group: g, family: family, kind: kind, handle: noHandle, options: o}
	s.state, s.backlog, s.granted, s.handed = state(r.Byte()), int(min(r.U32(), maxBacklog)), r.Flag(), int(min(r.U32(), 1<<30))
	for _, at := range [...]*netip.AddrPort{&s.asked, &s.local, &s.peer, &s.lastSender} {
		address, _ := netip.AddrFromSlice(r.Blob())
		if *at = netip.AddrPortFrom(address, uint16(r.U32())); !address.IsValid() {
			*at = netip.AddrPort{}
		}
	}
	_, errno := g.Open(family, kind)
	if errno != 0 || s.state >= stateCount || kind != Stream && (s.handed > 0 || s.state == listening) ||
		s.granted && AddressOf(s.asked).Family != family {
		r.Fail(record.ErrDamaged)
	}
	return s
}

// Reopen binds again the sockets that were bound, and marks connections as reset. If it is lenient, so is a
// listener that cannot be had, with a warning.
func (g *Group) Reopen(channels []Channel, lenient bool) error {
	for _, c := range channels {
		s, ok := c.(*Socket)
		if !ok {
			continue
		}
		if err := s.reopen(); err != nil && !lenient {
			return err
		} else if err != nil {
			g.warn(err)
			s.Close()
			s.state, s.granted, s.handed = reset, false, 0
		}
	}
	return nil
}

func (s *Socket) reopen() error {
	was, granted := s.state, s.granted
	s.state, s.granted = fresh, false
	switch {
	case was == reset, s.kind == Stream && was >= connecting:
		s.state = reset
		return nil
	case s.handed > 0:
		return s.openHanded()
	case !granted && was != fresh && len(s.group.config.Policy.Allow) > 0:
		_ = s.bind(netip.AddrPortFrom(cmp.Or(s.asked.Addr(), unspecified(s.family)), 0)) // a client gets another port when it sends
		return nil
	case !granted:
		return nil
	}
	place, ok := s.group.findGrant(s.asked, s.isDual())
	if !ok {
		return notGranted(s.asked)
	}
	err := s.bindGranted(place)
	if err == nil && was == listening {
		err = s.listen(s.backlog)
	}
	if err != nil {
		return fmt.Errorf("listening on %s again: %w", place, err)
	}
	return nil
}
