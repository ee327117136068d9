package checked

import (
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
)

const markSize = 8 + 8 + 4

// A mark says how much of the log has been synced, which tells a damaged or shortened log from a torn one.
//
// It never claims more than the disk has, so a step need not sync it: it advances after the log's sync,
// and retreats, with a sync, before that part of the log is overwritten.
type mark struct {
	file *os.File
	// known is false if the file was empty or unreadable. Nothing is lost by that alone.
	known bool
	salt  uint64 // which changes whenever the log begins again
	end   int64
}

func openMark(path string) (*mark, error) {
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, Damaged("the file %q is missing, and perhaps the last commits with it; if the store was closed, an empty file will do", markName)
	}
	if err != nil {
		return nil, err
	}
	var data [markSize]byte
	if _, err := io.ReadFull(f, data[:]); err != nil || be.Uint32(data[16:]) != crc32.Checksum(data[:16], castagnoli) {
		return &mark{file: f}, nil //nolint:nilerr // the log is then judged by itself
	}
	return &mark{file: f, known: true, salt: be.Uint64(data[:]), end: int64(be.Uint64(data[8:]))}, nil
}

func (m *mark) write(salt uint64, end int64) error {
	data := be.AppendUint64(be.AppendUint64(make([]byte, 0, markSize), salt), uint64(end))
	_, err := m.file.WriteAt(be.AppendUint32(data, crc32.Checksum(data, castagnoli)), 0)
	return err
}

func (m *mark) advance(salt uint64, end int64) error {
	m.salt, m.end = salt, end
	return m.write(salt, end)
}

func (m *mark) store(salt uint64, end int64) error {
	if err := m.write(salt, end); err != nil {
		return err
	}
	if err := syncData(m.file); err != nil {
		return err
	}
	m.salt, m.end = salt, end
	return nil
}

// retreat comes before the log is changed from an offset on, which is where a commit ends, or zero.
func (m *mark) retreat(offset int64) error {
	if offset >= m.end {
		return nil
	}
	return m.store(m.salt, offset)
}
