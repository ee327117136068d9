package stream

import (
	"errors"
	"io"
	"os"
)

// impatient is never made: Windows cannot say when a pipe or a console has room.
type impatient struct{ io.Writer }

func newImpatient(*os.File, func()) *impatient { return nil }

func (*impatient) close() {}

func reopen(*os.File, int) (*os.File, error) { return nil, errors.ErrUnsupported }
