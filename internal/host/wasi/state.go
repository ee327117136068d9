package wasi

import (
	"errors"
	"fmt"
	"slices"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/stream"
	"github.com/emterp/emterp/internal/host/vfs"
	"github.com/emterp/emterp/internal/wasm"
)

// stateVersion covers the file system's part too. Version 1 lacks what is expected of the host,
// the time spent waiting, and modes.
const stateVersion = 2

// sharesFile marks the saved role of a descriptor that has the file of an earlier one, whose number follows.
const sharesFile = 0x80

var errDamaged = errors.New("the saved WASI state is damaged")

// Save returns, in wasm's numbers and vectors: the version, arguments, environment, count of random
// draws, input taken but not read, terminal mode, what is expected of the host, the time spent
// waiting, descriptors, and the file system if it is in use.
func (s *Service) Save() ([]byte, error) {
	parts, err := s.SaveParts()
	return slices.Concat(parts...), err
}

// SaveParts is Save without a copy of the files.
func (s *Service) SaveParts() ([][]byte, error) {
	var w host.Parts
	w.U32(stateVersion)
	for _, list := range [...][]string{s.args, s.environ} {
		w.Len(len(list))
		for _, text := range list {
			w.Name(text)
		}
	}
	w.Signed(int64(s.draws))
	w.Sized(s.input.Taken())
	if w.Byte(when(s.mode != nil, byte(1))); s.mode != nil {
		w.U32(s.mode.Flags)
		w.U32(s.mode.Min)
		w.U32(s.mode.Time)
	}
	s.saveOutside(&w.Writer)
	w.Signed(s.env.Idle.Total)
	w.Signed(s.env.Idle.Since)
	w.Byte(when(s.env.Idle.Waiting, byte(1)))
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
	if w.Byte(when(hasFiles, byte(1))); hasFiles {
		if err := s.files().Save(&w, files); err != nil {
			return nil, err
		}
	}
	return w.All(), nil
}

// Restore takes everything but streams and mounts from data. After an error, only Close may be called.
func (s *Service) Restore(data []byte) error {
	r := &wasm.Reader{Data: data}
	version := r.U32()
	if r.Err == nil && (version == 0 || version > stateVersion) {
		return fmt.Errorf("the saved WASI state has format %d, and this emterp reads up to %d: upgrade emterp", version, stateVersion)
	}
	room := maxStringBytes
	s.args, s.environ = restoreStrings(r, &room), restoreStrings(r, &room)
	s.draws = uint64(r.Signed(64))
	taken := r.Bytes(r.U32())
	var mode *stream.Mode
	if r.Byte() != 0 {
		mode = &stream.Mode{Flags: r.U32(), Min: r.U32(), Time: r.U32()}
	}
	s.prefs.loaded = false
	expected := &outside{lengths: [...]int64{-1, -1}}
	if version > 1 {
		expected = readOutside(r)
		s.env.Idle = host.Idle{Total: r.Signed(64), Since: r.Signed(64), Waiting: r.Byte() != 0}
	}
	s.restoreDescriptors(r, func() {
		if r.Err == nil {
			r.Err = s.settle(expected)
		}
	})
	if err := s.damage(); err != nil {
		r.Err = err
	}
	if r.More() || len(taken) > maxTaken {
		r.Fail(errDamaged)
	}
	if r.Err != nil {
		s.table = nil
		return fmt.Errorf("restoring files and streams: %w", r.Err)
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

// maxTaken is well above the input that can lie between a reader and the guest.
const maxTaken = 16 * scratchSize

func restoreStrings(r *wasm.Reader, room *int) (list []string) {
	for count := r.Count(); len(list) < count && r.Err == nil; {
		text := r.Bytes(r.U32())
		if *room -= len(text) + stringCost; *room < 0 {
			r.Fail(errLongStrings)
			break
		}
		list = append(list, string(text))
	}
	return list
}

func (s *Service) restoreDescriptors(r *wasm.Reader, beforeOpening func()) {
	count := r.Count()
	if count > maxDescriptors {
		r.Fail(errDamaged)
		return
	}
	s.table, s.firstFree = s.initial[:0], 0
	owners := map[int]uint32{} // of the duplicates
	for i := range count {
		d := descriptor{role: role(r.Byte()), flags: r.Byte(), dropped: rights(r.U32()), droppedBelow: rights(r.U32())}
		if d.role&sharesFile != 0 {
			d.role, owners[i] = d.role&^sharesFile, r.U32()
		}
		if s.table = append(s.table, d); d.role >= roleCount || d.flags > allFlags {
			r.Fail(errDamaged)
		}
	}
	var files []*vfs.File
	hasFiles := r.Byte() != 0
	if hasFiles {
		files = s.files().Restore(r, count, beforeOpening)
	} else {
		beforeOpening()
	}
	for i := 0; i < count && r.Err == nil; i++ {
		d := &s.table[i]
		switch owner, isDuplicate := owners[i]; {
		case isDuplicate && (!d.role.hasFile() || owner >= uint32(i) || s.table[owner].file == nil):
			r.Fail(errDamaged)
		case isDuplicate:
			d.file = s.table[owner].file
			d.file.Share()
		case !d.role.hasFile(), d.role == preopen && !hasFiles:
		case len(files) == 0:
			r.Fail(errDamaged)
		default:
			d.file, files = files[0], files[1:]
		}
		if d.role == preopen && d.file != nil && d.file.Kind() != vfs.Directory {
			r.Fail(errDamaged)
		}
	}
	if len(files) > 0 {
		r.Fail(errDamaged)
	}
}
