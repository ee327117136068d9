package bundle

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const maxPath = 4096

// Spec says where a file or folder appears in the guest.
type Spec struct {
	// Source is a path on the host or, for a lazy file, a URL.
	Source string
	// Path is the guest's name for it.
	Path string
}

// ParseSpec parses SRC[@DST], where @@ is a literal @. With no DST the guest sees the same path.
// A DST that ends in a slash is the folder that receives a file.
func ParseSpec(text string) (Spec, error) {
	source, target := strings.ReplaceAll(text, "@@", "\x00"), ""
	at := strings.LastIndexByte(source, '@')
	if at >= 0 {
		source, target = source[:at], source[at+1:]
	}
	spec := Spec{strings.ReplaceAll(source, "\x00", "@"), strings.ReplaceAll(target, "\x00", "@")}
	if source == "" || at >= 0 && target == "" {
		return Spec{}, fmt.Errorf("%q is not of the form SRC[@DST]", text)
	}
	if at < 0 {
		var ok bool
		if spec.Path, ok = Mirror(spec.Source); !ok {
			return Spec{}, fmt.Errorf("%s needs a name in the guest: write %[1]s@/NAME", text)
		}
	}
	return spec, nil
}

// Mirror returns the guest path that is spelled like a host path. There is none for a URL, or for a
// relative path that leaves the current folder.
func Mirror(hostPath string) (string, bool) {
	clean := path.Clean(filepath.ToSlash(hostPath[len(filepath.VolumeName(hostPath)):]))
	return path.Join("/", clean), !strings.HasPrefix(clean+"/", "../") && !strings.Contains(hostPath, "://")
}

// FilePath returns the clean, absolute guest path of a Source that is a file.
func (s Spec) FilePath() string {
	if clean := path.Join("/", s.Path); clean != "/" && !strings.HasSuffix(s.Path, "/") {
		return clean
	}
	return path.Join("/", s.Path, filepath.Base(s.Source))
}

// Plan is a bundle whose files have been found but not yet read.
type Plan struct {
	items           []*item // in the order of the entries
	contents, names int64
}

type item struct {
	name, source string
	start, size  int64
	parent       uint32
	children     map[string]*item // nil for a file
}

// Scan finds the files that specs name. It follows symbolic links. Where two files get the same
// path, the later one wins.
func Scan(specs []Spec) (*Plan, error) {
	root := &item{children: map[string]*item{}}
	for _, spec := range specs {
		if err := root.addSpec(spec); err != nil {
			return nil, fmt.Errorf("packing %s: %w", spec.Source, err)
		}
	}
	p := &Plan{items: []*item{root}}
	for i := 0; i < len(p.items); i++ {
		it := p.items[i]
		p.names += int64(len(it.name))
		if it.children == nil {
			it.start = p.contents
			p.contents += it.size
			continue
		}
		it.start, it.size = int64(len(p.items)), int64(len(it.children))
		for _, name := range slices.Sorted(maps.Keys(it.children)) {
			it.children[name].parent = uint32(i)
			p.items = append(p.items, it.children[name])
		}
	}
	if p.names > math.MaxUint32 {
		return nil, errors.New("too many files for one bundle: pack them into several")
	}
	return p, nil
}

func (it *item) addSpec(spec Spec) error {
	info, err := os.Stat(spec.Source)
	if err != nil {
		return err
	}
	target := spec.FilePath()
	if info.IsDir() {
		target = path.Join("/", spec.Path)
	}
	names := strings.FieldsFunc(target, func(r rune) bool { return r == '/' })
	for i, name := range names {
		if it, err = it.child(name, i < len(names)-1 || info.IsDir()); err != nil {
			return err
		}
	}
	return it.fill(spec.Source, info, len(target), nil)
}

func (it *item) child(name string, isDir bool) (*item, error) {
	if !ValidName(name) {
		return nil, fmt.Errorf("%q cannot be a file name", name)
	}
	child := it.children[name]
	if child == nil {
		child = &item{name: name}
		if isDir {
			child.children = map[string]*item{}
		}
		it.children[name] = child
	}
	if isDir != (child.children != nil) {
		return nil, fmt.Errorf("%s would be both a file and a folder: give one of them another @DST", name)
	}
	return child, nil
}

func (it *item) fill(source string, info fs.FileInfo, pathLength int, ancestors []fs.FileInfo) error {
	switch {
	case pathLength > maxPath:
		return fmt.Errorf("the guest's path of %s is longer than %d bytes", source, maxPath)
	case info.Mode().IsRegular():
		it.source, it.size = source, info.Size()
		return nil
	case !info.IsDir():
		return fmt.Errorf("%s is neither a file nor a folder", source)
	case slices.ContainsFunc(ancestors, func(ancestor fs.FileInfo) bool { return os.SameFile(ancestor, info) }):
		return fmt.Errorf("%s is a link to a folder that holds it", source)
	}
	entries, err := os.ReadDir(source)
	if err != nil {
		return err
	}
	ancestors = append(ancestors, info)
	for _, entry := range entries {
		source := filepath.Join(source, entry.Name())
		info, err := os.Stat(source)
		if err != nil {
			return err
		}
		child, err := it.child(entry.Name(), info.IsDir())
		if err != nil {
			return err
		}
		if err := child.fill(source, info, pathLength+1+len(child.name), ancestors); err != nil {
			return err
		}
	}
	return nil
}

// Size returns the number of bytes that WriteTo writes.
func (p *Plan) Size() int64 {
	summed := p.contents + int64(len(p.items))*entrySize + p.names
	return headerSize + summed + int64(blockCount(uint64(summed)))*crc32.Size + sha256.Size
}

// WriteTo reads the files and writes the bundle. The same files always give the same bytes.
func (p *Plan) WriteTo(w io.Writer) (int64, error) {
	counted := &countingWriter{w: w}
	out := bufio.NewWriterSize(counted, 1<<16) // keeps the first error for Flush
	header := le.AppendUint32(le.AppendUint32([]byte(magic), version), uint32(len(p.items)))
	_, _ = out.Write(le.AppendUint64(le.AppendUint64(header, uint64(p.contents)), uint64(p.names)))

	var sums summer
	summed := io.MultiWriter(out, &sums)
	index := make([]byte, 0, int64(len(p.items))*entrySize+p.names)
	names := make([]byte, 0, p.names)
	buffer := make([]byte, 1<<18)
	for _, it := range p.items {
		kind, hash := uint16(kindDir), Hash{}
		if it.children == nil {
			var err error
			if hash, err = it.copyTo(summed, buffer); err != nil {
				return counted.n, fmt.Errorf("packing %s: %w", it.source, err)
			}
			kind = kindFile
		}
		index = le.AppendUint16(le.AppendUint16(le.AppendUint32(index, uint32(len(names))), uint16(len(it.name))), kind)
		index = le.AppendUint64(le.AppendUint64(index, uint64(it.start)), uint64(it.size))
		index = append(le.AppendUint32(index, it.parent), hash[:]...)
		names = append(names, it.name...)
	}
	index = append(index, names...)
	digest := sha256.Sum256(index)
	_, _ = summed.Write(index)
	_, _ = out.Write(sums.encode(saltOf(digest)))
	_, _ = out.Write(digest[:])
	err := out.Flush()
	return counted.n, err
}

func (it *item) copyTo(w io.Writer, buffer []byte) (Hash, error) {
	f, err := os.Open(it.source)
	if err != nil {
		return Hash{}, err
	}
	defer func() { _ = f.Close() }()
	hash := sha256.New()
	n, err := io.CopyBuffer(io.MultiWriter(w, hash), io.LimitReader(f, it.size+1), buffer)
	if err == nil && n != it.size {
		err = errors.New("its size changed while it was being packed")
	}
	return Hash(hash.Sum(nil)), err
}

type countingWriter struct {
	w io.Writer
	n int64
}

func (c *countingWriter) Write(p []byte) (int, error) {
	n, err := c.w.Write(p)
	c.n += int64(n)
	return n, err
}
