// Package cache keeps what is slow to make in a folder of bounded size that concurrent runs share.
// Nothing depends on it: a damaged entry is a miss, and a location that cannot be written stores nothing.
package cache

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"time"
)

// layout versions the folder. The cache never touches anything outside this subfolder of its location.
const layout = "emterp-v1"

// Key names an entry by everything that went into it.
type Key [sha256.Size]byte

// KeyOf hashes parts, keeping their boundaries.
func KeyOf[T string | []byte](parts ...T) Key {
	h := sha256.New()
	for _, part := range parts {
		h.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(part))))
		h.Write([]byte(part))
	}
	return Key(h.Sum(nil))
}

func (k Key) String() string { return hex.EncodeToString(k[:]) }

// Folder is where a cache lies.
type Folder string

// Default is $EMTERP_CACHE, or else emterp in the user's cache folder.
const Default Folder = ""

func (f Folder) root() (string, error) {
	location := cmp.Or(string(f), os.Getenv("EMTERP_CACHE"))
	if location == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("no cache folder (set EMTERP_CACHE): %w", err)
		}
		location = filepath.Join(user, "emterp")
	}
	return filepath.Abs(filepath.Join(location, layout))
}

// Dir creates a subfolder for a few small files that their user manages. Any of them may be removed
// between runs. After an error, go on without caching.
func (f Folder) Dir(name string) (string, error) { return f.prepare(name, 0) }

// prepare makes a subfolder that is about to grow by size bytes.
func (f Folder) prepare(name string, size int) (string, error) {
	top, err := f.root()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(top, name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return dir, account(top, size)
}

const entries = "entries"

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// checksum ends each entry. It covers the key too, so that a misplaced file is a miss.
func checksum(key Key, data []byte) uint32 {
	return crc32.Update(crc32.Checksum(key[:], castagnoli), castagnoli, data)
}

// Get returns what Put stored under key.
func (f Folder) Get(key Key) ([]byte, bool) {
	top, err := f.root()
	if err != nil {
		return nil, false
	}
	path := filepath.Join(top, entries, key.String())
	data, err := os.ReadFile(path)
	end := len(data) - crc32.Size
	if err != nil || end < 0 || binary.LittleEndian.Uint32(data[end:]) != checksum(key, data[:end]) {
		return nil, false
	}
	Touch(path)
	return data[:end:end], true
}

// Touch marks a file in the cache as in use, so that it is among the last to be removed.
func Touch(path string) { _ = os.Chtimes(path, time.Time{}, time.Now()) }

// Put stores data under key, if it can.
func (f Folder) Put(key Key, data []byte) {
	if int64(len(data)) > maxSize/4 {
		return
	}
	dir, err := f.prepare(entries, len(data))
	if err != nil {
		return
	}
	// The checksum catches a torn entry, so this does without the slow sync of atomicfile.
	temporary := filepath.Join(dir, rand.Text()+".tmp")
	entry := binary.LittleEndian.AppendUint32(data[:len(data):len(data)], checksum(key, data))
	if os.WriteFile(temporary, entry, 0o600) != nil || os.Rename(temporary, filepath.Join(dir, key.String())) != nil {
		_ = os.Remove(temporary)
	}
}

// Account counts a file of this size that was written to a folder from Dir, and trims the cache if it is full.
func (f Folder) Account(size int) {
	if top, err := f.root(); err == nil {
		_ = account(top, size+ledgerUnit)
	}
}
