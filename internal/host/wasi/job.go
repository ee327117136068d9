package wasi

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/emterp/emterp/internal/host/stream"
	"github.com/emterp/emterp/internal/host/vfs"
)

// spareNames are those of the copies of standard output and error in a job's folder.
var spareNames = [...]string{"stdout", "stderr"}

func (s *Service) isDurable() bool { return s.resumed != nil && s.resumed.Folder != "" }

// Args returns the guest's arguments.
func (s *Service) Args() []string { return s.args }

// PrepareToStore comes before a durable run stores its state. It fails if the guest may have seen a failure of the undo log.
func (s *Service) PrepareToStore() error {
	if s.log != nil && s.log.Err() != nil {
		return s.log.Err()
	}
	var other *stream.Output
	for i, which := range [...]role{stdout, stderr} {
		if o := s.output(which); o != nil && !o.SharesFile(other) {
			if err := o.UpdateSpare(filepath.Join(s.resumed.Folder, spareNames[i])); err != nil {
				return err
			}
			other = o
		}
	}
	return nil
}

// SyncOutside makes what a durable run has done to mounts, storage and output files outlast a power cut.
func (s *Service) SyncOutside() error {
	if s.storage != nil {
		s.storage.Pending.Wait()
	}
	if s.log != nil {
		if err := s.log.SyncChanges(); err != nil {
			return err
		}
	}
	for _, which := range [...]role{stdout, stderr} {
		if o := s.output(which); o != nil {
			if err := o.Sync(); err != nil {
				return err
			}
		}
	}
	return nil
}

// InheritUnsynced follows a recovery, since a killed process leaves its last changes unsynced.
func (s *Service) InheritUnsynced() {
	if s.log != nil && s.fs != nil {
		for _, path := range s.fs.WrittenOnHost() {
			s.log.AddUnsynced(path)
		}
	}
}

// continueJobOutputs gives the output files back what the shell has taken, and passes over what they have already.
func (s *Service) continueJobOutputs(lengths [2]int64) error {
	for i, which := range [...]role{stdout, stderr} {
		o := s.output(which)
		if o == nil || !o.IsFile() {
			continue
		}
		if err := o.Refill(filepath.Join(s.resumed.Folder, spareNames[i]), lengths[i]); err != nil {
			return fmt.Errorf("writing the job's earlier output again: %w", err)
		}
		if o.Length() < lengths[i] {
			s.warn(fmt.Errorf("the file for %s lacks the %d bytes that it had, and gets only what follows", spareNames[i], lengths[i]))
		}
	}
	_, noLog := os.Lstat(s.resumed.Log) // only an orderly stop removes it
	s.continueOutputs(lengths, noLog == nil)
	return nil
}

// RefillOutputs gives files that the shell has emptied the output of a job that has ended.
func RefillOutputs(folder string, stdout, stderr io.Writer) (err error) {
	for i, w := range [...]io.Writer{stdout, stderr} {
		err = errors.Join(err, stream.NewOutput(w, nil).Refill(filepath.Join(folder, spareNames[i]), math.MaxInt64))
	}
	return err
}

// WritesToFile reports whether a descriptor leads to a file, where a recovery can take back or pass over what is written.
func (s *Service) WritesToFile(fd uint32) bool {
	d, errno := s.descriptor(fd, 0)
	switch {
	case errno != vfs.OK || d.link != nil:
		return false
	case d.role == stdout || d.role == stderr:
		o := s.output(d.role)
		return o == nil || o.IsFile()
	}
	return d.file != nil && d.file.Kind() == vfs.Regular
}

// CannotTakeBack reports whether a recovery from the last stored state would fail, as after the renaming of a folder.
func (s *Service) CannotTakeBack() bool { return s.log != nil && s.log.HasLost() }
