// Package atomicfile replaces files so that a failure or a crash leaves the old contents whole.
package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/emterp/emterp/internal/sys/filelock"
)

// WriteFile replaces the file at path with data.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	return Write(path, perm, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write replaces the file at path with what fill writes. A device or a pipe is written in place.
func Write(path string, perm fs.FileMode, fill func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(fill(f), f.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	f, temporary, err := createTemporary(filepath.Dir(path), perm)
	if err == nil {
		err = fillAndSync(f, fill)
		if err == nil {
			err = os.Rename(temporary, path)
		}
		if err != nil {
			_ = os.Remove(temporary)
		}
		_ = f.Close() // last, so that nobody takes it for abandoned; Sync has reported any failure
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok && filepath.Base(failure.Path) == filepath.Base(temporary) {
		return fmt.Errorf("writing %s: %w", path, failure.Err)
	}
	return err
}

// sweptSlots is how many of a folder's temporary names every write looks at.
const sweptSlots = 8

// createTemporary takes a folder's first free temporary name. The names are numbered so that the
// files of killed processes can be found and removed without listing the folder.
func createTemporary(dir string, perm fs.FileMode) (*os.File, string, error) {
	Sweep(dir)
	for slot := 0; ; slot++ {
		f, err := filelock.Open(temporaryName(dir, slot), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
		if !errors.Is(err, fs.ErrExist) && !errors.Is(err, filelock.ErrHeld) {
			return f, temporaryName(dir, slot), err
		}
	}
}

func temporaryName(dir string, slot int) string {
	return filepath.Join(dir, fmt.Sprintf(".emterp-%d.tmp", slot))
}

// Sweep removes the temporary files that killed processes have left in a folder.
func Sweep(dir string) {
	for slot := 0; ; slot++ {
		found := removeIfAbandoned(temporaryName(dir, slot))
		if !found && slot >= sweptSlots {
			return
		}
	}
}

func removeIfAbandoned(path string) (found bool) {
	f, err := filelock.Open(path, os.O_WRONLY, 0)
	if err != nil {
		return errors.Is(err, filelock.ErrHeld)
	}
	_, _ = os.Remove(path), f.Close() // one that stays only takes up its name
	return true
}

func fillAndSync(f *os.File, fill func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(f, 1<<16)
	if err := fill(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	return f.Sync()
}

// Probe reports whether Write could begin, and changes nothing.
func Probe(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil
	}
	probed := errors.New("probed")
	if err := Write(path, 0o600, func(io.Writer) error { return probed }); !errors.Is(err, probed) {
		return err
	}
	return nil
}
