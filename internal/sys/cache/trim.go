package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// maxSize bounds the cache with all its subfolders.
var maxSize int64 = 1 << 30

// ledgerUnit is the growth that one byte of the ledger stands for, and the least that a file counts as.
const ledgerUnit = 4096

// account notes that the cache grows by size bytes, and trims it when that is due. The ledger's length
// measures growth since the last trim: appending to it needs no lock, and proves the folder writable.
func account(top string, size int) error {
	ledger := filepath.Join(top, "ledger")
	f, err := os.OpenFile(ledger, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(make([]byte, (size+ledgerUnit-1)/ledgerUnit))
	grown, statErr := f.Stat()
	_ = f.Close()
	if statErr != nil || grown.Size()*ledgerUnit > maxSize/4 {
		_ = os.Truncate(ledger, 0)
		trim(top, maxSize*3/4-int64(size))
	}
	return err
}

// trim removes the least recently used files until the rest fit in budget.
func trim(top string, budget int64) {
	type file struct {
		path string
		fs.FileInfo
	}
	var files []file
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Dir(path) != top {
			if info, err := entry.Info(); err == nil {
				files = append(files, file{path, info})
			}
		}
		return nil
	})
	slices.SortFunc(files, func(a, b file) int { return b.ModTime().Compare(a.ModTime()) })
	for _, f := range files {
		if budget -= max(f.Size(), ledgerUnit); budget < 0 {
			// The folders that this leaves empty go too, apart from the cache's own subfolders.
			for path := f.path; filepath.Dir(path) != top && os.Remove(path) == nil; {
				path = filepath.Dir(path)
			}
		}
	}
}
