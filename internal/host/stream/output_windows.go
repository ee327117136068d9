package stream

import (
	"errors"
	"io"
	"os"
)

// nonblockingWriter is never made: Windows cannot say when a pipe or a console has room.
type nonblockingWriter struct{ io.Writer }

func newNonblockingWriter(*os.File, func()) *nonblockingWriter { return nil }

func (*nonblockingWriter) close() {}

func reopen(*os.File, int) (*os.File, error) { return nil, errors.ErrUnsupported }
