package wasi

import (
	"errors"
	"fmt"
	"io"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/channel"
	"github.com/emterp/emterp/internal/host/stream"
	"github.com/emterp/emterp/internal/host/vfs"
)

// ErrBrokenOutput is the warning that the guest's write to standard output or error got EPIPE.
var ErrBrokenOutput = errors.New("nothing reads the program's output any more")

// stateWritten is the meaning of Wait.State in a write: how many bytes earlier attempts have written.
const stateWritten = 0

// output returns standard output or standard error, or nil if it discards.
func (s *Service) output(which role) *stream.Output {
	w, o := s.stdout, &s.outputs[which-stdout]
	if which == stderr {
		w = s.stderr
	}
	if *o == nil && w != nil {
		var wake func()
		if s.stoppable {
			wake = s.env.Wake
		}
		*o = stream.NewOutput(w, wake)
	}
	return *o
}

func (s *Service) closeOutputs() {
	for _, o := range s.outputs {
		if o != nil {
			o.Close()
		}
	}
	s.outputs = [2]*stream.Output{}
}

// writeOutput writes, and warns if that leaves a file with the output of two attempts.
func (s *Service) writeOutput(o *stream.Output, p []byte) (int, error) {
	if !o.IsRepeating() {
		return o.Write(p)
	}
	start := o.Length()
	n, err := o.Write(p)
	if stale := o.Length() - start - int64(n); stale > 0 {
		s.warn(fmt.Errorf("the output differs from what the run that was cut short wrote, so its file now has both: "+
			"the %d bytes after the first %d are from that run", stale, start))
	}
	return n, err
}

// writeStream writes all of the buffers, in as many attempts as that takes: few programs expect a short write.
func (s *Service) writeStream(c *host.Call, v vectors, which role) (int, errno) {
	o := s.output(which)
	if o == nil {
		return v.total, vfs.OK
	}
	s.busy.Unlock()
	defer s.busy.Lock()
	if s.log != nil && o.IsFile() {
		s.log.Use()
	}
	written, full := int64(0), false
	if c.Wait.Retry {
		written = max(c.Wait.State[stateWritten], 0)
	}
	n, errno := v.write(c, func(p []byte, done int64) (int, errno) {
		skipped := int(min(max(written-done, 0), int64(len(p))))
		if skipped == len(p) {
			return skipped, vfs.OK
		}
		n, err := s.writeOutput(o, p[skipped:])
		full = errors.Is(err, stream.ErrWouldBlock)
		if errors.Is(err, io.ErrClosedPipe) {
			return skipped + n, vfs.EPIPE
		}
		return skipped + n, vfs.ErrnoOf(err)
	})
	if full {
		c.Wait.State[stateWritten] = int64(n)
		return 0, block(c, host.Output, host.Forever)
	}
	if errno == vfs.EPIPE && !s.outputBroken {
		s.outputBroken = true
		s.warn(ErrBrokenOutput)
	}
	return n, errno
}

// LeavesProcess reports whether what is written to a descriptor goes where it cannot be taken back.
func (s *Service) LeavesProcess(fd uint32) bool {
	d, errno := s.descriptor(fd, 0)
	if errno != vfs.OK {
		return false
	}
	if d.link != nil {
		_, isSocket := d.link.Channel.(*channel.Socket)
		return isSocket
	}
	return d.role == stdout || d.role == stderr || d.role == tty
}
