package wasi

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/emterp/emterp/internal/host/stream"
	"github.com/emterp/emterp/internal/host/undo"
	"github.com/emterp/emterp/internal/host/vfs"
	"github.com/emterp/emterp/internal/state/record"
)

// Checkpoint is a snapshot file, beside which an undo log is kept.
type Checkpoint struct {
	// Log is the log's path, or empty if there can be none.
	Log string
	ID  undo.ID
	// Folder is that of a durable run, and empty for a snapshot file.
	Folder string
	// IsStart says that the run is new, so there is nothing to restore.
	IsStart bool
}

// outside is what a snapshot expects of the host.
type outside struct {
	input   stream.Bookmark
	lengths [2]int64 // of standard output and error
	host    vfs.HostState
	piped   stream.PipeMark
	storage string // its ID
}

// unusedFiles stands in for a file system that has not been needed. It is only read.
var unusedFiles vfs.FS

func (s *Service) saveOutside(w *record.Writer) {
	input := stream.BookmarkOf(s.stdin)
	w.Signed(input.Offset)
	w.U32(input.Head)
	w.U32(input.Tail)
	w.Flag(input.AtEnd)
	for _, which := range [...]role{stdout, stderr} {
		length := int64(-1)
		if o := s.output(which); o != nil {
			length = o.Length()
		}
		w.Signed(length)
	}
	var open []*vfs.File
	for _, d := range s.table {
		if d.file != nil {
			open = append(open, d.file)
		}
	}
	s.saveCost = cmp.Or(s.fs, &unusedFiles).SaveHost(w, open, s.isDurable())
	piped := s.input.Mark()
	if piped.Count == 0 {
		piped = stream.PipeMark{Pipe: when(s.isDurable(), piped.Pipe)}
	}
	w.U64(piped.Pipe)
	w.Signed(piped.Count)
	w.U32(piped.Sum)
	w.Flag(piped.AtEnd)
	w.Name(s.storage.ID())
}

// SaveCost returns how many bytes of host files the last Save read.
func (s *Service) SaveCost() int64 { return s.saveCost }

func readOutside(r *record.Reader) *outside {
	o := &outside{
		input:   stream.Bookmark{Offset: r.Signed(64), Head: r.U32(), Tail: r.U32(), AtEnd: r.Flag()},
		lengths: [...]int64{r.Signed(64), r.Signed(64)},
	}
	o.host = vfs.ReadHostState(r)
	if r.Version > 2 {
		o.piped = stream.PipeMark{Pipe: r.U64(), Count: r.Signed(64), Sum: r.U32(), AtEnd: r.Flag()}
		o.storage = string(r.Blob())
	}
	if o.piped.Count < 0 {
		r.Fail(record.ErrDamaged)
	}
	return o
}

// settle brings the host to where it stood at the snapshot, or fails before it changes anything.
func (s *Service) settle(o *outside) error {
	var plan *undo.Plan
	var err error
	if s.resumed != nil && s.resumed.Log != "" {
		plan, err = undo.Open(s.resumed.Log, s.resumed.ID, s.findLogged)
	}
	if plan != nil {
		defer plan.Close()
	}
	conflict, conflicts := errors.AsType[*undo.Conflict](err)
	if err != nil && !conflicts {
		return fmt.Errorf("reading the undo log: %w", err)
	}
	if !s.acceptChanges {
		if err := s.checkOutside(o, plan, conflict); err != nil {
			return record.Because(record.ErrChanged, fmt.Errorf("%w, or go on regardless with --accept-changed-files", err))
		}
	}
	if plan != nil {
		if err := plan.Apply(); err != nil {
			return err
		}
	}
	if s.fs != nil {
		s.fs.RecheckScratch()
		s.fs.Adopt(o.host)
	}
	s.storage.Adopt(o.storage)
	s.input.CountFrom(o.piped)
	if s.isDurable() {
		if err := s.continueJobOutputs(o.lengths); err != nil {
			return err
		}
	} else if s.resumed != nil {
		s.continueOutputs(o.lengths, plan != nil || conflicts && !conflict.Ended)
	}
	return o.input.TurnTo(s.stdin)
}

// findLogged returns the place of a path in the undo log.
func (s *Service) findLogged(logged string) (undo.Path, bool) {
	if path, ok := s.storage.Find(logged); ok {
		return path, true
	}
	return s.files().WritablePath(logged)
}

func (s *Service) checkOutside(o *outside, plan *undo.Plan, conflict *undo.Conflict) error {
	// A job that is resumed needs all that it had. A copy in Go may be meant to get other input.
	isJob := s.resumed != nil
	if o.host.IsEmpty() && conflict == nil && !isJob {
		return nil
	}
	if err := s.files().CheckMounts(o.host, isJob); err != nil {
		return err
	}
	if err := s.storage.Check(o.storage); isJob && err != nil {
		return err
	}
	if conflict != nil {
		return fmt.Errorf("%w: put the folder back as it was at the snapshot and remove %s", conflict, s.resumed.Log)
	}
	if isJob && o.input.Offset > 0 && !o.input.AtEnd && !o.input.IsIn(s.stdin) {
		return fmt.Errorf("the program had read %d bytes of a file on standard input: redirect it from the same file again", o.input.Offset)
	}
	if err := s.files().CheckFiles(o.host, plan); err != nil || !isJob {
		return err
	}
	return s.checkPipe(o, plan != nil && plan.TookInput)
}

func (s *Service) continueOutputs(lengths [2]int64, cutShort bool) {
	var other *stream.Output
	for i, which := range [...]role{stdout, stderr} {
		if o := s.output(which); o != nil {
			o.ContinueFrom(lengths[i], cutShort, other)
			other = o
		}
	}
}

// LogChanges lets what the guest has done to the host stand, and logs what it does from here on
// beside a snapshot of this moment.
func (s *Service) LogChanges(at Checkpoint) error {
	var err error
	if !s.isDurable() {
		err = s.KeepChanges()
	}
	changesFiles := s.fs != nil && s.fs.CanChangeHost()
	printsToFile, repeats := false, false
	for _, which := range [...]role{stdout, stderr} {
		if o := s.output(which); o != nil {
			printsToFile, repeats = printsToFile || o.IsFile(), repeats || o.IsRepeating()
		}
	}
	if at.Log == "" || !changesFiles && !printsToFile && !s.input.IsPipe() && s.storage == nil {
		return err
	}
	log, failure := s.nextLog(at)
	if failure != nil {
		return errors.Join(err, when(changesFiles || s.storage.IsUsed() || s.isDurable(), failure))
	}
	s.log = log
	s.storage.LogTo(log)
	if repeats {
		log.Use()
	}
	if changesFiles {
		s.fs.LogTo(log)
	}
	return err
}

func (s *Service) nextLog(at Checkpoint) (*undo.Log, error) {
	switch {
	case !s.isDurable():
		return undo.Create(at.Log, at.ID)
	case s.log == nil:
		return undo.Reuse(at.Log, at.ID)
	}
	s.storage.LogTo(nil) // its goroutine must not be in the middle of a change
	return s.log, s.log.Reset(at.ID)
}

// KeepChanges ends the undo log, so that no resume takes back what the guest has done.
func (s *Service) KeepChanges() error {
	log := s.log
	if log == nil {
		return nil
	}
	s.log = nil
	s.storage.LogTo(nil)
	if s.fs != nil {
		s.fs.LogTo(nil)
	}
	return log.Finish()
}

// closeLog leaves the undo log for the next resume.
func (s *Service) closeLog() error {
	log := s.log
	if log == nil {
		return nil
	}
	s.log = nil
	s.storage.LogTo(nil)
	return log.Close()
}
