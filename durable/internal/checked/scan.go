package checked

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// The layout of SQLite's write-ahead log: a header, and then frames, each of which is a header and a page.
const (
	logHeaderSize = 32
	logMagic      = 0x377f0682 // one more if the checksums read big-endian words
	logSaltAt     = 16
	logSumAt      = 24

	frameHeaderSize = 24
	frameSize       = frameHeaderSize + PageSize
	frameCommitAt   = 4 // the database's size in the last frame of a commit, and otherwise zero
	frameSaltAt     = 8
	frameSumAt      = 16
)

func endsCommit(frame []byte) bool { return be.Uint32(frame[frameCommitAt:]) != 0 }

// logSum continues SQLite's running checksum, whose two words are the halves of sum.
func logSum(order binary.ByteOrder, sum uint64, data []byte) uint64 {
	a, b := uint32(sum>>32), uint32(sum)
	for ; len(data) > 0; data = data[8:] {
		a += order.Uint32(data) + b
		b += order.Uint32(data[4:]) + a
	}
	return uint64(a)<<32 | uint64(b)
}

// contents is what SQLite will recover from a log.
type contents struct {
	salt uint64
	end  int64    // of the last commit, or zero
	sums []uint32 // of each frame's page
}

// CheckPlainLog looks for damage in the log of a database that SQLite has kept by itself.
func CheckPlainLog(path string) error {
	_, err := checkLog(path, &mark{})
	return err
}

// checkLog fails if SQLite would drop a commit that had been synced.
func checkLog(path string, acknowledged *mark) (found contents, err error) {
	name := filepath.Base(path)
	f, err := os.Open(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && acknowledged.end > 0:
		return found, Damaged("%s is missing, and held the last commits", name)
	case errors.Is(err, fs.ErrNotExist):
		return found, nil
	case err != nil:
		return found, err
	}
	defer f.Close() //nolint:errcheck // only read
	found, dropsCommits, err := scanLog(bufio.NewReaderSize(f, 1<<16), acknowledged.known)
	switch {
	case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		return found, err
	case dropsCommits || found.end < acknowledged.end:
		return found, Damaged("%s is altered or cut short after byte %d, and commits that were acknowledged lie beyond that", name, found.end)
	case acknowledged.end > 0 && found.salt != acknowledged.salt:
		return found, Damaged("%s and %q are from different times, as in a copy of an open store", name, markName)
	}
	return found, nil
}

// scanLog reads a log to its end. SQLite stops at the first frame that does not follow from the one before. That is right
// after a torn write, but not if a whole commit and the start of another lie beyond: the first was then synced.
func scanLog(r *bufio.Reader, isMarked bool) (found contents, dropsCommits bool, err error) {
	frame := make([]byte, frameSize)
	header := frame[:logHeaderSize]
	if _, err := io.ReadFull(r, header); err != nil {
		return found, false, err
	}
	var order binary.ByteOrder = binary.LittleEndian
	if be.Uint32(header)&1 != 0 {
		order = be
	}
	sum := be.Uint64(header[logSumAt:])
	if be.Uint32(header)&^1 != logMagic || logSum(order, 0, header[:logSumAt]) != sum {
		// A header is synced before its frames are written. A torn one is followed by older frames, which only a mark can tell.
		_, err := r.Peek(frameSize)
		return found, err == nil && !isMarked, err
	}
	found.salt = be.Uint64(header[logSaltAt:])

	broken := false
	var commit uint64 // the start of the frame before, if that is sound and ends a commit
	for end := int64(logHeaderSize + frameSize); ; end += frameSize {
		if _, err := io.ReadFull(r, frame); err != nil {
			return found, false, err
		}
		page, stored := frame[frameHeaderSize:], be.Uint64(frame[frameSumAt:])
		follows := be.Uint64(frame[frameSaltAt:]) == found.salt && logSum(order, logSum(order, sum, frame[:frameSaltAt]), page) == stored
		// SQLite repeats a commit's last frame to fill a sector, before the sync.
		if broken && follows && commit != 0 && commit != be.Uint64(frame) {
			return found, true, nil
		}
		sum, commit, broken = stored, 0, broken || !follows
		if follows && endsCommit(frame) {
			commit = be.Uint64(frame)
		}
		if broken {
			continue
		}
		found.sums = append(found.sums, crc32.Checksum(page, castagnoli))
		if commit != 0 {
			found.end = end
		}
	}
}
