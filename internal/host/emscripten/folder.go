package emscripten

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/emterp/emterp/internal/host/storage"
)

// fileName stands for any text, of any length, and is safe on every file system.
func fileName(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// folderStore keeps each value in the file idb-DATABASE/KEY: valueMagic, the value's CRC-32, the value.
type folderStore struct {
	folder   *storage.Folder
	used     int64
	measured bool
}

const (
	valueMagic  = "emterp idb 1\n"
	valueHeader = len(valueMagic) + crc32.Size
	// minFileCost keeps the number of files within the quota too.
	minFileCost = 4096
)

func databaseName(db string) string { return "idb-" + fileName(db) }
func keyName(db, key string) string { return filepath.Join(databaseName(db), fileName(key)) }

func (f *folderStore) path(db, key string) string {
	return filepath.Join(f.folder.Dir, keyName(db, key))
}

func header(value []byte) []byte {
	return binary.LittleEndian.AppendUint32([]byte(valueMagic), crc32.ChecksumIEEE(value))
}

func (f *folderStore) load(db, key string) ([]byte, error) {
	path := f.path(db, key)
	if fileCost(path) > maxHeld+minFileCost {
		return nil, errTooLarge
	}
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errNoKey
	case err != nil:
		return nil, err
	case len(data) < valueHeader || !bytes.HasPrefix(data, header(data[valueHeader:])):
		return nil, fmt.Errorf("%s is damaged, or from a later version of emterp", path)
	}
	return data[valueHeader:], nil
}

func (f *folderStore) exists(db, key string) (bool, error) {
	_, err := os.Stat(f.path(db, key))
	return err == nil, unlessMissing(err)
}

func (f *folderStore) put(db, key string, value []byte) error {
	if !f.measured {
		f.used, f.measured = f.measure(), true
	}
	path := f.path(db, key)
	growth := max(int64(valueHeader+len(value)), minFileCost) - fileCost(path)
	if growth > 0 && f.used+growth > folderQuota {
		return errFull(folderQuota)
	}
	err := f.folder.Write(keyName(db, key), func(w io.Writer) error {
		_, headerErr := w.Write(header(value))
		_, err := w.Write(value)
		return cmp.Or(headerErr, err)
	})
	if err == nil {
		f.used += growth
	}
	return err
}

func (f *folderStore) remove(db, key string) error {
	path := f.path(db, key)
	cost := fileCost(path)
	if err := f.folder.Remove(keyName(db, key)); err != nil {
		return unlessMissing(err)
	}
	f.used -= cost
	_ = f.folder.Remove(databaseName(db)) // succeeds only when it is empty
	return nil
}

func (f *folderStore) clear(db string) error {
	f.measured = false
	return f.folder.RemoveAll(databaseName(db))
}

func (f *folderStore) measure() (used int64) {
	names, _ := fs.Glob(os.DirFS(f.folder.Dir), "idb-*/*")
	for _, name := range names {
		used += fileCost(filepath.Join(f.folder.Dir, name))
	}
	return used
}

func fileCost(path string) int64 {
	if info, err := os.Stat(path); err == nil {
		return max(info.Size(), minFileCost)
	}
	return 0
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
