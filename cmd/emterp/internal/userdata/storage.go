package userdata

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/emterp/emterp/internal/host/bundle"
	"github.com/emterp/emterp/internal/state/container"
	"github.com/emterp/emterp/internal/sys/atomicfile"
	"github.com/emterp/emterp/internal/sys/mapfile"
)

// Storage is a program's storage folder. It is named after the program's real path, so it outlasts a
// rebuild, and it records the program's contents, by which a program that has moved finds it.
type Storage struct {
	// Dir need not exist: the first store makes it.
	Dir string

	path     string
	contents func() string
}

// owner is what a storage folder records of the program that last used it.
type owner struct {
	Version  int    `json:"version"`
	Path     string `json:"path"`
	Contents string `json:"contents"`
	// Folder is the inode and birth time of the folder that held it, where the system has both. They
	// outlast a move, and so lead to a program that has been changed as well.
	Folder string `json:"folder,omitempty"`
}

const (
	ownerFile    = "program.json"
	ownerVersion = 1
)

// FindStorage returns the storage of the program that is made of these files. The first gives its place.
func FindStorage(inputs []string) (*Storage, error) {
	all, err := dir("storage")
	if err != nil {
		return nil, err
	}
	given, err := filepath.Abs(inputs[0])
	if err != nil {
		return nil, err
	}
	s := &Storage{path: realPath(given), contents: sync.OnceValue(func() string { return fingerprint(inputs) })}
	s.Dir = filepath.Join(all, folderName(s.path))
	// A folder without a record is named after the path as it was typed, links and all.
	typed := filepath.Join(all, folderName(given))
	_, recorded := readOwner(typed)
	switch {
	case typed != s.Dir && exists(typed) && !recorded:
		s.adopt(typed)
	case !exists(s.Dir):
		s.findMoved(all)
	}
	_ = s.Record() // if the folder cannot be written, a store says so
	return s, nil
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func folderName(path string) string {
	sum := sha256.Sum256([]byte(path))
	return label(path) + "-" + hex.EncodeToString(sum[:16])
}

// adopt gives a folder the name of the program's place. If that is taken, the folder is used where it is.
func (s *Storage) adopt(folder string) {
	if os.Rename(folder, s.Dir) != nil && exists(folder) {
		s.Dir, s.path = folder, ""
	}
}

// findMoved looks for the storage that the same program had at another path. A copy, whose original is
// still there, has none.
func (s *Storage) findMoved(all string) {
	self, err := os.Stat(s.path)
	if err != nil {
		return
	}
	folders, _ := os.ReadDir(all) // there may be none yet
	var newest fs.FileInfo
	var found string
	for _, entry := range folders {
		folder := filepath.Join(all, entry.Name())
		last, ok := readOwner(folder)
		if !ok {
			continue
		}
		there, err := os.Stat(last.Path)
		linked := err == nil && os.SameFile(self, there)
		if linked && realPath(last.Path) == last.Path { // a hard link, which keeps its own claim
			s.Dir, s.path = folder, ""
			return
		}
		if !linked && (!errors.Is(err, fs.ErrNotExist) || !s.resembles(last)) {
			continue
		}
		if info, err := entry.Info(); err == nil && (newest == nil || info.ModTime().After(newest.ModTime())) {
			newest, found = info, folder
		}
	}
	if found != "" {
		s.adopt(found)
	}
}

func (s *Storage) resembles(last owner) bool {
	sameName := filepath.Base(last.Path) == filepath.Base(s.path)
	if sameName && last.Folder != "" && last.Folder == identityOf(filepath.Dir(s.path)) {
		return true
	}
	return last.Contents == s.contents()
}

func readOwner(folder string) (last owner, ok bool) {
	data, err := os.ReadFile(filepath.Join(folder, ownerFile))
	ok = err == nil && json.Unmarshal(data, &last) == nil && last.Version == ownerVersion
	return last, ok
}

// Record notes the program in its folder. Call it after the run too, which may have made the folder.
func (s *Storage) Record() error {
	if s.path == "" || !exists(s.Dir) {
		return nil
	}
	now := owner{ownerVersion, s.path, s.contents(), identityOf(filepath.Dir(s.path))}
	if last, _ := readOwner(s.Dir); last == now || now.Contents == "" {
		return nil
	}
	data, err := json.Marshal(now)
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(filepath.Join(s.Dir, ownerFile), data, privateFile)
}

// fingerprint identifies the contents of files without reading preloaded data. It is empty if one cannot be read.
func fingerprint(paths []string) string {
	hash := sha256.New()
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // reading a pipe would empty it
			return ""
		}
		mapped, err := mapfile.Open(path)
		if err != nil {
			return ""
		}
		err = mapfile.Guard(func() error {
			for _, digest := range digests(mapped.Data) {
				_, _ = hash.Write(digest[:])
			}
			return nil
		})
		if errors.Join(err, mapped.Close()) != nil {
			return ""
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func digests(data []byte) []bundle.Hash {
	program, err := container.Read(data)
	if err != nil { // a source file
		return []bundle.Hash{sha256.Sum256(data)}
	}
	list := []bundle.Hash{sha256.Sum256(program.Source)}
	for _, packed := range program.Bundles {
		if b, err := bundle.Open(packed, ""); err == nil { // loading the program reports the error
			list = append(list, b.Digest())
		}
	}
	return list
}
