package wasi

import (
	"errors"
	"fmt"
	"time"

	"github.com/emterp/emterp/internal/host/stream"
)

var (
	errInputLost = errors.New("input that the program read from a pipe after the snapshot is lost: start it again with all of its input")
	errNewPipe   = errors.New("the program's input had ended before the snapshot, so this pipe is not read: to read it as well, give --accept-changed-files")
)

// checkPipe makes sure that a job's standard input can go on with the next byte, and sets o.input to
// that place if it is in a file. tookMore says that a run has read from a pipe since the snapshot.
// It comes after all other checks, since what it skips of a pipe is gone.
func (s *Service) checkPipe(o *outside, tookMore bool) error {
	piped := o.piped
	if piped.Count > 0 {
		o.input = piped.BookmarkIn(s.stdin)
		if o.input.Offset > 0 {
			return nil
		}
	}
	isNewPipe := s.input.IsPipe() && !s.input.IsSamePipe(piped)
	switch {
	case isNewPipe && piped.Count > 0 && !piped.AtEnd:
		if s.skipInput(piped) {
			return nil
		}
	case isNewPipe && s.isDurable() && piped.AtEnd:
		s.input.EndAt(piped, func() {}) // the same command brings the same input
		return nil
	case isNewPipe && s.isDurable() && piped.Count == 0 && o.input.Offset <= 0:
		return nil
	case tookMore:
		return errInputLost
	case isNewPipe && piped.AtEnd:
		s.input.EndAt(piped, func() { s.warn(errNewPipe) })
		return nil
	case s.input.IsPipe() && o.input.Offset > 0 && o.input.AtEnd:
		s.input.EndAt(stream.PipeMark{Count: o.input.Offset}, func() { s.warn(errNewPipe) })
		return nil
	case piped.Count == 0 || piped.AtEnd || s.input.IsSamePipe(piped):
		return nil
	case stream.TerminalOf(s.stdin) != nil:
		s.warn(fmt.Errorf("the program had read %d bytes from a pipe, and now reads on from the terminal", piped.Count))
		return nil
	}
	return fmt.Errorf("the program had read %d bytes from a pipe, and standard input does not begin with them: "+
		"give it the same pipe, or all of its input again", piped.Count)
}

// skipInput reads past what the guest has had already, and reports whether it was the same.
func (s *Service) skipInput(piped stream.PipeMark) bool {
	const patience = 3 * time.Second
	same := make(chan bool)
	go func() { same <- piped.IsStartOf(s.stdin) }()
	select {
	case result := <-same:
		return result
	case <-time.After(patience):
		s.warn(fmt.Errorf("waiting to skip the %d bytes of standard input that the program has read; "+
			"if the pipe brings only the rest, start again with --accept-changed-files", piped.Count))
	}
	return <-same
}
