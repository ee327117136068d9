package wasi

import (
	"fmt"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/stream"
	"github.com/emterp/emterp/internal/host/vfs"
	"github.com/emterp/emterp/internal/state/record"
)

// stateFormat covers the file system's part too. Version 1 lacks what is expected of the host,
// the time spent waiting, and modes. Version 2 lacks the storage and the place in a pipe.
// Version 3 lacks the first working directory, signals, timers, pipes, sockets and locks.
var stateFormat = record.Format{Name: "files and streams", Version: 4}

// sharesFile marks the saved role of a descriptor that has the file of an earlier one, whose number follows.
const sharesFile = 0x80

// Save records the arguments, environment, count of random
// draws, input taken but not read, terminal mode, what is expected of the host, the time spent
// waiting, the first working directory, signals, descriptors, pipes and sockets, and the file
// system with its locks if it is in use.
func (s *Service) Save() (record.Parts, error) { return s.save(false) }

// SaveLasting is Save in pieces that never change. A part of a file is the same piece until the guest writes to it.
func (s *Service) SaveLasting() (record.Parts, error) { return s.save(true) }

func (s *Service) save(lasting bool) (record.Parts, error) {
	w := stateFormat.NewWriter()
	w.Lasting = lasting
	record.WriteList(w, s.args, w.Name)
	record.WriteList(w, s.environ, w.Name)
	w.U64(s.draws)
	w.Sized(s.input.Taken())
	w.Flag(s.mode != nil)
	if s.mode != nil {
		w.U32(s.mode.Flags)
		w.U32(s.mode.Min)
		w.U32(s.mode.Time)
	}
	s.saveOutside(w)
	w.Signed(s.env.Idle.Total)
	w.Signed(s.env.Idle.Since)
	w.Flag(s.env.Idle.Waiting)
	w.Name(s.cwd)
	s.signals.save(w)
	hasFiles := s.fs != nil || len(s.bundles) > 0
	var files []*vfs.File
	owners := map[*vfs.File]int{} // of the shared files
	w.Len(len(s.table))
	for i := range s.table {
		d := &s.table[i]
		owner, isDuplicate := owners[d.file]
		w.Byte(byte(d.role) | when(isDuplicate, byte(sharesFile)))
		w.Byte(d.flags)
		w.U32(uint32(d.dropped))
		w.U32(uint32(d.droppedBelow))
		if isDuplicate {
			w.Len(owner)
		} else if hasFiles && s.fileOf(d) != nil {
			if files = append(files, d.file); d.file.IsShared() {
				owners[d.file] = i
			}
		}
	}
	s.saveChannels(w)
	w.Flag(hasFiles)
	if hasFiles {
		if err := s.files().Save(w, files); err != nil {
			return nil, err
		}
	}
	for _, file := range files {
		file.SaveLocks(w)
	}
	return w.Parts(), nil
}

// Restore takes everything but streams and mounts from data. After an error, only Close may be called.
func (s *Service) Restore(data []byte) error {
	var taken []byte
	var mode *stream.Mode
	err := stateFormat.Read(data, func(r *record.Reader) { taken, mode = s.read(r) })
	if err != nil {
		s.closeChannels()
		s.table = nil
		return err
	}
	if err := s.loadPrefs(); err != nil {
		return err
	}
	s.input.Unread(taken)
	if mode != nil {
		if errno := s.setMode(*mode); errno != vfs.OK {
			return fmt.Errorf("restoring the terminal's mode: %w", errno.Err())
		}
	}
	return nil
}

// read restores all but what it returns, which changes the streams and so waits until the whole record is known to be good.
func (s *Service) read(r *record.Reader) (taken []byte, mode *stream.Mode) {
	room := maxStringBytes
	s.args, s.environ = restoreStrings(r, &room), restoreStrings(r, &room)
	s.draws = r.U64()
	taken = r.Blob()
	if len(taken) > maxTaken {
		r.Fail(record.ErrDamaged)
	}
	if r.Flag() {
		mode = &stream.Mode{Flags: r.U32(), Min: r.U32(), Time: r.U32()}
	}
	s.prefs.loaded = false
	expected := &outside{lengths: [...]int64{-1, -1}}
	if r.Version > 1 {
		expected = readOutside(r)
		s.env.Idle = host.Idle{Total: r.Signed(64), Since: r.Signed(64), Waiting: r.Flag()}
	}
	if r.Version > 3 {
		s.cwd = r.Text()
		s.signals.restore(r)
	}
	s.restoreDescriptors(r, func() {
		if r.Err == nil {
			r.Err = s.settle(expected)
		}
	})
	if err := s.damage(); err != nil {
		r.Err = err
	}
	return taken, mode
}

// maxTaken is well above the input that can lie between a reader and the guest.
const maxTaken = 16 * scratchSize

func restoreStrings(r *record.Reader, room *int) (list []string) {
	for count := r.Count(); len(list) < count && r.Err == nil; {
		text := r.Blob()
		if *room -= len(text) + stringCost; *room < 0 {
			r.Fail(errLongStrings)
			break
		}
		list = append(list, string(text))
	}
	return list
}

func (s *Service) restoreDescriptors(r *record.Reader, beforeOpening func()) {
	count := r.Count()
	if count > maxDescriptors {
		r.Fail(record.ErrDamaged)
		return
	}
	s.closeChannels()
	s.table, s.firstFree = s.initial[:0], 0
	owners := map[int]uint32{} // of the duplicates
	for i := range count {
		d := descriptor{role: role(r.Byte()), flags: r.Byte(), dropped: rights(r.U32()), droppedBelow: rights(r.U32())}
		if d.role&sharesFile != 0 {
			d.role, owners[i] = d.role&^sharesFile, r.U32()
		}
		if s.table = append(s.table, d); d.role >= roleCount || d.flags > allFlags {
			r.Fail(record.ErrDamaged)
		}
	}
	s.restoreChannels(r)
	var files []*vfs.File
	hasFiles := r.Flag()
	if hasFiles {
		files = s.files().Restore(r, count, beforeOpening)
	} else {
		beforeOpening()
	}
	s.restoreLocks(r, files)
	for i := 0; i < count && r.Err == nil; i++ {
		d := &s.table[i]
		switch owner, isDuplicate := owners[i]; {
		case isDuplicate && (!d.role.hasFile() || owner >= uint32(i) || s.table[owner].file == nil):
			r.Fail(record.ErrDamaged)
		case isDuplicate:
			d.file = s.table[owner].file
			d.file.Share()
		case !d.role.hasFile(), d.role == preopen && !hasFiles:
		case len(files) == 0:
			r.Fail(record.ErrDamaged)
		default:
			d.file, files = files[0], files[1:]
		}
		if d.role == preopen && d.file != nil && d.file.Kind() != vfs.Directory {
			r.Fail(record.ErrDamaged)
		}
	}
	if len(files) > 0 {
		r.Fail(record.ErrDamaged)
	}
}
