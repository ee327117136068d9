package vfs

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/host/undo"
	"github.com/emterp/emterp/internal/state/record"
)

// HostState is what a snapshot expects of the host: the mounts, and the files that the guest has
// written or has open. The zero value expects nothing.
type HostState struct {
	mounts []savedMount
	files  []savedHostFile
}

type savedMount struct {
	guest    string
	writable bool
}

type savedHostFile struct {
	guest   string
	written bool
	fingerprint
}

// IsEmpty reports whether the guest had nothing of the host's.
func (h HostState) IsEmpty() bool { return len(h.mounts)+len(h.files) == 0 }

// locate returns a guest path's place in the innermost mount above it, whether or not it exists.
func (f *FS) locate(guest string) (found place, ok bool) {
	for _, m := range f.mounts {
		rel, inside := strings.CutPrefix(guest, strings.TrimSuffix(m.guest, "/")+"/")
		if guest == m.guest {
			rel, inside = ".", true
		}
		if inside && (!ok || len(m.guest) > len(found.mount.guest)) {
			found, ok = place{mount: m, rel: rel}, true
		}
	}
	return found, ok
}

// WritablePath returns where a guest path lies in a writable host folder.
func (f *FS) WritablePath(guest string) (undo.Path, bool) {
	p, ok := f.locate(guest)
	if !ok || p.mount.readOnly {
		return undo.Path{}, false
	}
	return p.hostPath(), true
}

// WrittenOnHost returns the host files that the guest has written, before a snapshot or since.
func (f *FS) WrittenOnHost() (paths []undo.Path) {
	for guest := range f.writtenOnHost {
		if path, ok := f.WritablePath(guest); ok {
			paths = append(paths, path)
		}
	}
	return paths
}

// SaveHost appends the HostState, and returns how many bytes of files it read for that.
// With onlySamples it reads just the ends of each file, as a caller that saves often must.
func (f *FS) SaveHost(w *record.Writer, open []*File, onlySamples bool) (read int64) {
	w.Len(len(f.mounts) + len(f.lazyFiles))
	for _, m := range f.mounts {
		w.Name(m.guest)
		w.Flag(!m.readOnly)
	}
	for _, file := range f.lazyFiles {
		w.Name(file.path)
		w.Flag(false)
	}

	allowed := int64(maxHashed)
	if onlySamples {
		allowed = 0
	}
	budget := allowed
	prints := map[string]*fingerprint{}
	for _, file := range open {
		taken := file.fingerprint(&budget)
		if taken != nil && (prints[file.guestPath()] == nil || taken.method == displaced) {
			prints[file.guestPath()] = taken
		}
	}
	for _, guest := range slices.Sorted(maps.Keys(f.writtenOnHost)) {
		p, ok := f.locate(guest)
		if !ok || p.mount.root == nil || prints[guest] != nil {
			continue
		}
		info, err := p.mount.lstat(p.rel)
		if err != nil || !info.Mode().IsRegular() { // someone has taken it away
			delete(f.writtenOnHost, guest)
			continue
		}
		f.writtenOnHost[guest] = takeFingerprint(p, info, f.writtenOnHost[guest], &budget)
		prints[guest] = f.writtenOnHost[guest]
	}
	w.Len(len(prints))
	for _, guest := range slices.Sorted(maps.Keys(prints)) {
		_, written := f.writtenOnHost[guest]
		w.Name(guest)
		w.Flag(written)
		w.Byte(byte(prints[guest].method))
		w.Signed(prints[guest].size)
		w.Signed(prints[guest].modified)
		w.U32(prints[guest].sum)
	}
	return allowed - budget
}

// fingerprint returns that of an open file in a mount, or nil for any other and for one that is saved whole.
func (file *File) fingerprint(budget *int64) *fingerprint {
	if file.handle == nil || file.kind != Regular || file.removed {
		return nil
	}
	if file.host == nil { // it is in an fs.FS
		if info, err := file.handle.Stat(); err == nil {
			file.lastFingerprint = takeFingerprint(file.place, info, file.lastFingerprint, budget)
		}
		return file.lastFingerprint
	}
	opened, _ := file.host.Stat() // SameFile is false of nil
	named, err := file.mount.lstat(file.rel)
	if err != nil || !os.SameFile(opened, named) {
		return &fingerprint{method: displaced}
	}
	if _, written := file.fs.writtenOnHost[file.guestPath()]; written || file.flags&Write != 0 {
		file.fs.noteWritten(file.guestPath())
		file.lastFingerprint = nil // the clock of files is too coarse to show every write
	}
	file.lastFingerprint = takeFingerprint(file.place, named, file.lastFingerprint, budget)
	return file.lastFingerprint
}

// ReadHostState reads what SaveHost wrote. Errors go to r.
func ReadHostState(r *record.Reader) (h HostState) {
	const most = 2 * maxWritten // above the written and the open files together
	h.mounts = record.ReadList(r, most, func() savedMount { return savedMount{r.Text(), r.Flag()} })
	h.files = record.ReadList(r, most, func() savedHostFile {
		file := savedHostFile{guest: r.Text(), written: r.Flag()}
		file.fingerprint = fingerprint{method: method(r.Byte()), size: r.Signed(64), modified: r.Signed(64), sum: r.U32()}
		if file.size < 0 || file.size > 1<<62 || file.method > displaced {
			r.Fail(record.ErrDamaged)
		}
		return file
	})
	return h
}

// CheckMounts fails if a writable folder is missing or, with all, any mount or lazy file.
func (f *FS) CheckMounts(h HostState, all bool) error {
	for _, saved := range h.mounts {
		p, given := f.locate(saved.guest)
		if given {
			_, err := p.mount.lstat(p.rel)
			given = err == nil
		}
		isLazy := slices.ContainsFunc(f.lazyFiles, func(file lazyFile) bool { return file.path == saved.guest })
		switch {
		case saved.writable && !given:
			return fmt.Errorf("the program had a writable folder at %q: give it again with --dir", saved.guest)
		case saved.writable && p.mount.readOnly:
			return fmt.Errorf("the program could write to %q, which is read-only now: give it again without :ro", saved.guest)
		case all && !given && !isLazy:
			return fmt.Errorf("the program had a folder or lazy file at %q: give it again with --dir or --lazy-file", saved.guest)
		}
	}
	return nil
}

// CheckFiles fails unless the host's files are as they were, or will be after plan, which may be nil.
func (f *FS) CheckFiles(h HostState, plan *undo.Plan) error {
	for _, saved := range h.files {
		p, ok := f.locate(saved.guest)
		if !ok {
			continue // opening it again says what is wrong
		}
		if difference := saved.difference(p, plan.Original(saved.guest), !saved.written); difference != "" {
			return fmt.Errorf("the file %q %s since the snapshot: put it back as it was (%d bytes)", saved.guest, difference, saved.size)
		}
	}
	return nil
}

// Adopt takes over the list of the files that the guest has written.
func (f *FS) Adopt(h HostState) {
	for _, saved := range h.files {
		if saved.written {
			f.noteWritten(saved.guest)
		}
	}
}
