package cache

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const sealSuffix = ".sum"

// SealedDir is Dir for a library that does not check all that it reads back. The folder is one of
// name's, for what is made from input. It holds only files that are as they were at a Seal.
func SealedDir(name string, input []byte) (string, error) {
	parent, err := Dir(name)
	if err != nil {
		return "", err
	}
	// Inputs that collide only share a folder.
	dir := filepath.Join(parent, fmt.Sprintf("%08x", crc32.Checksum(input, castagnoli)))
	eachFinished(dir, func(path string) {
		seal, _ := os.ReadFile(path + sealSuffix)
		if sum, err := sumOf(path); err == nil && string(sum) == string(seal) {
			touch(path)
			touch(path + sealSuffix)
		} else {
			_ = os.Remove(path)
			_ = os.Remove(path + sealSuffix)
		}
	})
	return dir, os.MkdirAll(dir, 0o700)
}

// Seal records the checksums of the new files in a folder from SealedDir, and counts their size.
func Seal(dir string) {
	eachFinished(dir, func(path string) {
		if _, err := os.Stat(path + sealSuffix); err == nil {
			return
		}
		if sum, err := sumOf(path); err == nil {
			_ = os.WriteFile(path+sealSuffix, sum, 0o600)
		}
		if info, err := os.Stat(path); err == nil {
			_ = account(filepath.Dir(filepath.Dir(dir)), int(info.Size())+ledgerUnit)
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
