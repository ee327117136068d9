package checked

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"github.com/emterp/emterp/internal/sys/atomicfile"
)

const (
	// PageSize is that of the database.
	PageSize = 4096
	// SQLite leaves the last bytes of each page alone, if the header says so.
	sumSize = 4
	usable  = PageSize - sumSize
)

// Places in the database's header.
const (
	headerSize     = 100
	writeVersionAt = 18
	readVersionAt  = 19
	reservedAt     = 20

	walVersion = 2
	// Other programs' SQLite only reads a database with this write version. Their pages would lack checksums.
	readOnlyVersion = 3
)

var (
	be         = binary.BigEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// pageSum begins from the page's number, so that a page in the wrong place is noticed.
func pageSum(page []byte, offset int64) uint32 {
	return crc32.Update(uint32(offset/PageSize+1), castagnoli, page[:usable])
}

func stamp(page []byte, offset int64) {
	if offset == 0 {
		page[writeVersionAt], page[readVersionAt] = readOnlyVersion, walVersion
	}
	be.PutUint32(page[usable:], pageSum(page, offset))
}

// pageFile is the database. A page gets its checksum on its way from the log to here.
type pageFile struct {
	file
	stamped [PageSize]byte
}

func (f *pageFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.File.ReadAt(p, offset)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return 0, f.system.note(err)
	case offset+int64(len(p)) <= headerSize: // a first look, even at a torn page that the log replaces
		return n, err
	case n != PageSize || be.Uint32(p[usable:]) != pageSum(p, offset):
		return 0, f.system.note(Damaged("page %d of %s is missing, or has the wrong checksum", offset/PageSize+1, DatabaseName))
	case offset == 0:
		p[writeVersionAt] = walVersion
	}
	return n, nil
}

func (f *pageFile) WriteAt(p []byte, offset int64) (int, error) {
	if len(p) != PageSize {
		return 0, f.system.note(Damaged("the header of %s has the wrong page size", DatabaseName))
	}
	copy(f.stamped[:], p)
	stamp(f.stamped[:], offset)
	n, err := f.File.WriteAt(f.stamped[:], offset)
	return n, f.system.note(err)
}

// Blank returns an empty database with room for checksums, and with incremental vacuum. No SQL can ask for that room.
func Blank() []byte {
	page := make([]byte, PageSize)
	copy(page, "SQLite format 3\x00")
	be.PutUint16(page[16:], PageSize)
	page[writeVersionAt], page[readVersionAt], page[reservedAt] = 1, 1, sumSize
	page[21], page[22], page[23] = 64, 32, 32 // the fractions of payload, which are fixed
	be.PutUint32(page[28:], 1)                // the number of pages
	be.PutUint32(page[52:], 1)                // the last root page, which turns vacuum on
	be.PutUint32(page[64:], 1)                // vacuum is incremental
	page[headerSize] = 0x0d                   // the schema is a table's leaf
	be.PutUint16(page[headerSize+5:], usable) // whose cells begin at its end
	return page
}

// Seal gives its checksums to a closed database that began as Blank, and makes it the folder's in one step.
func Seal(draft string) error {
	dir := filepath.Dir(draft)
	err := stampAll(draft)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, markName), nil, 0o600)
	}
	if err == nil {
		err = atomicfile.SyncFolder(dir)
	}
	if err == nil {
		err = os.Rename(draft, filepath.Join(dir, DatabaseName))
	}
	if err != nil {
		return err
	}
	return atomicfile.SyncFolder(dir)
}

func stampAll(path string) (err error) {
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	pages := make([]byte, 256*PageSize)
	for offset := int64(0); ; offset += int64(len(pages)) {
		n, err := f.ReadAt(pages, offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if n == 0 {
			return f.Sync()
		}
		for at := 0; at < n; at += PageSize {
			stamp(pages[at:][:PageSize], offset+int64(at))
		}
		if _, err := f.WriteAt(pages[:n], offset); err != nil {
			return err
		}
	}
}

func isSealed(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close() //nolint:errcheck // only read
	var header [headerSize]byte
	_, err = io.ReadFull(f, header[:])
	return err == nil && header[writeVersionAt] == readOnlyVersion && header[reservedAt] == sumSize
}
