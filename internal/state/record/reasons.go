package record

import "errors"

// Reasons for which sound state cannot be restored here, though it could be elsewhere.
var (
	ErrChanged = errors.New("the host's files are not as the snapshot expects")
	ErrNoRoom  = errors.New("the guest does not fit in its memory limit")
)

// Because makes err match reason in [errors.Is], and keeps its text. Nil stays nil.
func Because(reason, err error) error {
	if err == nil {
		return nil
	}
	return explained{err, reason}
}

type explained struct {
	error
	reason error
}

func (e explained) Unwrap() []error { return []error{e.error, e.reason} }
