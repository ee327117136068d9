package userdata

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/host/vfs"
)

// outputLimit bounds the kept files of all runs together.
var outputLimit int64 = 4 << 30

const (
	// minCost is what any file or folder counts for, so that the limit bounds their number too.
	minCost = 4096
	// usedFile holds an upper bound of what is kept, so that a run need not measure it all. Anything
	// but a number there means that it must.
	usedFile = ".used"
	// A run's folder begins with the time, so that names sort by age.
	timeLayout = "2006-01-02T150405.000Z"
)

var runFolder = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d{6}\.\d{3}Z-`)

// Output is the files of one run that were kept.
type Output struct {
	// Dir holds them, under their paths in the guest. It is empty if there were none.
	Dir string
	// Files counts all but folders, and First is the path of one of those.
	Files int
	First string
	// Evicted is how many earlier runs' files were removed to make room.
	Evicted int

	root   *os.Root
	cost   int64
	copies map[uint64]string // by inode, for hard links
}

// Keep copies what a program wrote to a new private folder. After an error it still keeps all that it can.
func Keep(program string, files iter.Seq[emterp.WrittenFile]) (*Output, error) {
	o := &Output{copies: map[uint64]string{}}
	var links []emterp.WrittenFile
	var failure error
	for file := range files {
		if o.root == nil {
			if err := o.create(program); err != nil {
				return o, err
			}
		}
		if !o.charge(file) {
			failure = fmt.Errorf("they exceed %s", humanize.IBytes(uint64(outputLimit)))
			break
		}
		if file.Kind == emterp.Symlink {
			links = append(links, file)
			continue
		}
		failure = cmp.Or(failure, o.add(file))
	}
	if o.root == nil {
		return o, nil
	}
	return o, errors.Join(cmp.Or(failure, o.addLinks(links)), o.root.Close(), o.makeRoom())
}

func (o *Output) create(program string) error {
	all, err := dir("output")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(all, privateDir); err != nil {
		return err
	}
	if o.Dir, err = os.MkdirTemp(all, time.Now().UTC().Format(timeLayout)+"-"+label(program)+"-*"); err != nil {
		return err
	}
	o.cost = minCost
	o.root, err = os.OpenRoot(o.Dir)
	return err
}

func (o *Output) charge(file emterp.WrittenFile) (fits bool) {
	cost := int64(minCost)
	if o.copies[file.Inode] == "" {
		cost = max(cost, file.Data.Size())
	}
	if o.cost+cost > outputLimit {
		return false
	}
	o.cost += cost
	return true
}

func (o *Output) add(file emterp.WrittenFile) error {
	name, err := filepath.Localize(file.Path[1:])
	if err != nil || len(file.Path) > vfs.MaxPath {
		return fmt.Errorf("%.200q cannot be a path on this system", file.Path)
	}
	if file.Kind == emterp.Directory {
		return o.root.MkdirAll(name, privateDir)
	}
	if err := o.root.MkdirAll(filepath.Dir(name), privateDir); err != nil {
		return err
	}
	switch first := o.copies[file.Inode]; {
	case file.Kind == emterp.Symlink:
		return o.root.Symlink(filepath.FromSlash(file.Data.String()), name)
	case first != "":
		err = o.root.Link(first, name)
	default:
		err = o.write(name, file.Data)
	}
	if err == nil {
		o.copies[file.Inode], o.First = name, cmp.Or(o.First, name)
		o.Files++
	}
	return err
}

// write refuses a name that is taken, as on a system that ignores case, and leaves no part of a file.
func (o *Output) write(name string, data io.WriterTo) error {
	f, err := o.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, privateFile)
	if err != nil {
		return err
	}
	_, err = data.WriteTo(f)
	if err = errors.Join(err, f.Close()); err != nil {
		_ = o.root.Remove(name)
	}
	return err
}

// addLinks keeps the symbolic links that lead to a kept file. Any other could show the host's files.
func (o *Output) addLinks(links []emterp.WrittenFile) (failure error) {
	for _, link := range links {
		failure = cmp.Or(failure, o.add(link))
	}
	for _, link := range links {
		name := filepath.FromSlash(link.Path[1:])
		if _, err := o.root.Stat(name); err != nil {
			_ = o.root.Remove(name)
		}
	}
	return failure
}

// makeRoom removes the files of the oldest runs until all fit in the limit.
func (o *Output) makeRoom() error {
	all := filepath.Dir(o.Dir)
	return lockedfile.Transform(filepath.Join(all, usedFile), func(text []byte) ([]byte, error) {
		used, err := strconv.ParseInt(string(text), 10, 64)
		if used += o.cost; err != nil || used > outputLimit {
			used, err = o.evict(all)
		}
		return strconv.AppendInt(nil, used, 10), err
	})
}

func (o *Output) evict(all string) (used int64, err error) {
	entries, err := os.ReadDir(all)
	if err != nil {
		return 0, err
	}
	used, full := o.cost, false
	for i := len(entries) - 1; i >= 0; i-- {
		folder := filepath.Join(all, entries[i].Name())
		if folder == o.Dir || !runFolder.MatchString(entries[i].Name()) {
			continue
		}
		cost := measure(folder)
		if full = full || used+cost > outputLimit; !full {
			used += cost
			continue
		}
		if err := os.RemoveAll(folder); err != nil {
			return 0, err
		}
		o.Evicted++
	}
	return used, nil
}

func measure(folder string) (cost int64) {
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, _ error) error {
		size := int64(0)
		if entry != nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil { // otherwise it has just been removed
				size = info.Size()
			}
		}
		cost += max(size, minCost)
		return nil
	})
	return cost
}
