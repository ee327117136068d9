package stream

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/emterp/emterp/internal/sys/atomicfile"
)

// spare is a copy of an output file. A shell's > empties the file each time that a job is started.
type spare struct {
	original, copy *os.File
	size, synced   int64
	buffer         [4096]byte
}

// UpdateSpare brings the copy at path up to the output's Length. It does nothing unless the output is a file as > opens it.
func (o *Output) UpdateSpare(path string) error {
	if o.spare == nil {
		if o.Length() <= 0 {
			return nil
		}
		if err := o.openSpare(path); err != nil {
			return err
		}
	}
	s := o.spare
	if s.copy == nil {
		return nil
	}
	missing := o.Length() - s.size
	if missing <= 0 {
		return nil
	}
	if missing > int64(len(s.buffer)) {
		n, err := io.Copy(s.copy, io.LimitReader(s.original, missing))
		s.size += n
		return err
	}
	// For a line or two, the system's own way to copy is several times slower.
	n, err := io.ReadFull(s.original, s.buffer[:missing])
	if err == nil {
		n, err = s.copy.Write(s.buffer[:n])
	}
	s.size += int64(n)
	return err
}

func (o *Output) openSpare(path string) error {
	if o.spare = new(spare); o.file == nil || appends(o.file) {
		return nil
	}
	original, err := reopen(o.file, os.O_RDONLY)
	if err != nil {
		return nil //nolint:nilerr // the job can do without, and says so if its output is lost
	}
	copied, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return errors.Join(err, original.Close())
	}
	o.spare = &spare{original: original, copy: copied}
	info, err := copied.Stat()
	if err != nil {
		return err
	}
	// What lies beyond the output's length was copied for an entry that was never stored.
	o.spare.size = min(info.Size(), o.Length())
	_, seekOriginal := original.Seek(o.spare.size, io.SeekStart)
	_, seekCopy := copied.Seek(o.spare.size, io.SeekStart)
	return errors.Join(seekOriginal, seekCopy, copied.Truncate(o.spare.size))
}

// Refill gives an empty output file at most length bytes from the copy at path, if there is one.
func (o *Output) Refill(path string, length int64) error {
	if o.Length() != 0 {
		return nil
	}
	copied, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer copied.Close() //nolint:errcheck // only read
	_, err = io.Copy(o.file, io.LimitReader(copied, length))
	return err
}

// SharesFile reports whether both outputs go to one file. The other may be nil.
func (o *Output) SharesFile(other *Output) bool {
	return other != nil && o.file != nil && other.file != nil && sameFile(o.file, other.file)
}

func (s *spare) sync() error {
	if s == nil || s.size == s.synced {
		return nil
	}
	err := s.copy.Sync()
	if err == nil && s.synced == 0 { // its name may be new
		err = atomicfile.SyncFolder(filepath.Dir(s.copy.Name()))
	}
	s.synced = s.size
	return err
}

func (s *spare) close() {
	if s != nil && s.copy != nil {
		_, _ = s.original.Close(), s.copy.Close() // every write has been checked
	}
}
