package wazero

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/emterp/emterp/internal/sys/cache"
)

const sealSuffix = ".sum"

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// sealedDir returns the cache's folder for a module's machine code. wazero's own checksum leaves out where
// functions begin, so the folder holds only files that are as they were at a seal.
func sealedDir(folder cache.Folder, input []byte) (string, error) {
	parent, err := folder.Dir("machine-code")
	if err != nil {
		return "", err
	}
	// Inputs that collide only share a folder.
	dir := filepath.Join(parent, fmt.Sprintf("%08x", crc32.Checksum(input, castagnoli)))
	eachFinished(dir, func(path string) {
		sealed, _ := os.ReadFile(path + sealSuffix)
		if sum, err := sumOf(path); err == nil && string(sum) == string(sealed) {
			cache.Touch(path)
			cache.Touch(path + sealSuffix)
		} else {
			_ = os.Remove(path)
			_ = os.Remove(path + sealSuffix)
		}
	})
	return dir, os.MkdirAll(dir, 0o700)
}

// seal records the checksums of the new files in a folder from sealedDir, and counts their size.
func seal(folder cache.Folder, dir string) {
	eachFinished(dir, func(path string) {
		if _, err := os.Stat(path + sealSuffix); err == nil {
			return
		}
		if sum, err := sumOf(path); err == nil {
			_ = os.WriteFile(path+sealSuffix, sum, 0o600)
		}
		if info, err := os.Stat(path); err == nil {
			folder.Account(int(info.Size()))
		}
	})
}

// eachFinished leaves out seals, and the files that another run is still writing.
func eachFinished(dir string, visit func(path string)) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(path, sealSuffix) && !strings.HasSuffix(path, ".tmp") {
			visit(path)
		}
		return nil
	})
}

func sumOf(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	sum := crc32.New(castagnoli)
	_, err = io.Copy(sum, f)
	return binary.LittleEndian.AppendUint32(nil, sum.Sum32()), err
}
