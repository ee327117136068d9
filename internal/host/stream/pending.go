package stream

import (
	"errors"
	"io"
	"os"
)

// counter is a source that can tell what it holds without reading it.
type counter interface {
	pending() (size int64, hungUp bool)
}

// Pending returns how many bytes are known to be ready, and whether whoever wrote them has gone.
func (in *Input) Pending() (size int64, hungUp bool) {
	source, ok := in.source.(counter)
	if ok {
		size, hungUp = source.pending()
	}
	return size + int64(len(in.unread)), hungUp
}

func (s immediate) pending() (int64, bool) {
	switch reader := s.reader.(type) {
	case interface{ Len() int }:
		return int64(reader.Len()), false
	case *os.File:
		info, statErr := reader.Stat()
		offset, seekErr := reader.Seek(0, io.SeekCurrent)
		if statErr == nil && seekErr == nil {
			return max(info.Size()-offset, 0), false
		}
	}
	return 0, false
}

func (l *latePump) pending() (int64, bool) {
	p := l.started()
	p.mu.Lock()
	defer p.mu.Unlock()
	return int64(len(p.data)), errors.Is(p.err, io.EOF)
}
