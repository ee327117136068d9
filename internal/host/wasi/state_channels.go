package wasi

import (
	"fmt"

	"github.com/emterp/emterp/internal/host/channel"
	"github.com/emterp/emterp/internal/host/vfs"
	"github.com/emterp/emterp/internal/state/record"
)

// saveChannels appends the pipes and sockets, and then which of them each of their descriptors has.
func (s *Service) saveChannels(w *record.Writer) {
	if w.Flag(s.group != nil); s.group == nil {
		return
	}
	var channels []channel.Channel
	var order []int
	numbers := map[*link]int{}
	for _, d := range s.table {
		if d.link == nil {
			continue
		}
		if _, known := numbers[d.link]; !known {
			numbers[d.link], channels = len(channels), append(channels, d.link.Channel)
		}
		order = append(order, numbers[d.link])
	}
	s.group.Save(w, channels)
	for _, number := range order {
		w.Len(number)
	}
}

// restoreChannels follows the descriptors. It binds ports before anything on the host is changed.
func (s *Service) restoreChannels(r *record.Reader) {
	var channels []channel.Channel
	if r.Version > 3 && r.Flag() {
		channels = s.channels().Restore(r, len(s.table))
	}
	links := make([]link, len(channels))
	for i := 0; i < len(s.table) && r.Err == nil; i++ {
		if s.table[i].role != linked {
			continue
		}
		if number := uint64(r.U32()); number < uint64(len(links)) {
			links[number] = link{channels[number], links[number].users + 1}
			s.table[i].link = &links[number]
		} else {
			r.Fail(record.ErrDamaged)
		}
	}
	for _, l := range links {
		if l.users == 0 {
			r.Fail(record.ErrDamaged)
		}
	}
	if r.Err == nil && len(channels) > 0 {
		r.Err = record.Because(record.ErrChanged, s.group.Reopen(channels, s.acceptChanges))
	}
}

func (s *Service) restoreLocks(r *record.Reader, files []*vfs.File) {
	for i := 0; r.Version > 3 && i < len(files) && r.Err == nil; i++ {
		if err := files[i].RestoreLocks(r); err != nil && s.acceptChanges {
			s.warn(err)
		} else if err != nil {
			r.Err = record.Because(record.ErrChanged, fmt.Errorf("%w: try again later, or go on without it with --accept-changed-files", err))
		}
	}
}
