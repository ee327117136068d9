package undo

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"
)

// Original is a file as Apply will leave it.
type Original struct {
	log *os.File
	*entry
}

// Original returns a file as it was at the snapshot, or nil if the guest has not changed it.
func (p *Plan) Original(guest string) *Original {
	if p == nil || p.byGuest[guest] == nil {
		return nil
	}
	return &Original{p.log, p.byGuest[guest]}
}

// Describe returns the file's mode, size and modification time, if there was a file.
func (o *Original) Describe() (mode fs.FileMode, size, modified int64, exists bool) {
	return o.then.mode, o.then.size, o.then.modified, o.then.mode != absent
}

// Over returns the old contents, given the present ones.
func (o *Original) Over(present io.ReaderAt) io.ReaderAt { return overlay{o, present} }

type overlay struct {
	*Original
	present io.ReaderAt
}

func (o overlay) ReadAt(p []byte, offset int64) (done int, err error) {
	for done < len(p) && err == nil {
		source, at, within := o.present, offset+int64(done), (offset+int64(done))%blockSize
		if start, kept := o.kept[at/blockSize]; kept {
			source, at = o.log, start+within
		}
		var n int
		n, err = source.ReadAt(p[done:min(len(p), done+int(blockSize-within))], at)
		done += n
	}
	return done, err
}

// Apply takes the changes back. If it is cut short, the same log can finish the work.
func (p *Plan) Apply() error {
	// In this order a folder comes before its files.
	guests := slices.Sorted(maps.Keys(p.byGuest))
	p.setFolderModes(guests, 0o700) // so that their files can be put back
	for _, guest := range slices.Backward(guests) {
		e := p.byGuest[guest]
		if e.now.mode == absent || e.staysInPlace() {
			continue
		}
		if err := e.Root.Remove(e.Rel); err != nil {
			return fmt.Errorf("taking back %s: %w", guest, err)
		}
	}
	for _, guest := range guests {
		if err := p.putBack(p.byGuest[guest]); err != nil {
			return fmt.Errorf("putting back %s: %w", guest, err)
		}
	}
	slices.Reverse(guests)
	p.setFolderModes(guests, 0)
	return nil
}

func (e *entry) mayHaveOtherMode() bool { return e.named || e.modeSet }

func (e *entry) isFolder() bool {
	info, err := e.Root.Lstat(e.Rel)
	return err == nil && info.IsDir()
}

// setFolderModes gives folders their old permissions, and some more. Only their owner can.
func (p *Plan) setFolderModes(guests []string, more fs.FileMode) {
	for _, guest := range guests {
		e := p.byGuest[guest]
		if e.then.mode.IsDir() && e.mayHaveOtherMode() && e.isFolder() {
			_ = e.Root.Chmod(e.Rel, e.then.mode&(fs.ModePerm|fs.ModeSticky)|more)
		}
	}
}

func (p *Plan) putBack(e *entry) error {
	switch {
	case e.then.mode.IsRegular():
		return p.mend(e)
	case e.then.mode == absent || e.staysInPlace():
		return nil
	case e.then.mode.IsDir():
		return e.Root.Mkdir(e.Rel, e.then.mode.Perm()|0o700)
	}
	return e.Root.Symlink(e.then.target, e.Rel)
}

func (p *Plan) mend(e *entry) error {
	perm := e.then.mode.Perm()
	if e.mayHaveOtherMode() && e.staysInPlace() && e.now.mode.Perm() != perm|0o200 {
		_ = e.Root.Chmod(e.Rel, perm|0o200) // the open reports whether that was needed
	}
	file, err := e.Root.OpenFile(e.Rel, os.O_WRONLY|os.O_CREATE|neverWait, perm)
	if err != nil {
		return err
	}
	block := make([]byte, blockSize)
	for _, index := range slices.Sorted(maps.Keys(e.kept)) {
		old := block[:e.lengthThen(index)]
		if _, err = p.log.ReadAt(old, e.kept[index]); err == nil {
			_, err = file.WriteAt(old, index*blockSize)
		}
		if err != nil {
			return errors.Join(err, file.Close())
		}
	}
	// Only a file's owner may set these two, and its contents matter more.
	if e.mayHaveOtherMode() {
		_ = file.Chmod(perm)
	}
	err = errors.Join(file.Truncate(e.then.size), file.Sync(), file.Close())
	_ = e.Root.Chtimes(e.Rel, time.Time{}, time.Unix(0, e.then.modified))
	return err
}
