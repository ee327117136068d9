package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/sys/sourcedir"
	"github.com/emterp/emterp/internal/sys/textfile"
)

// File is a source file.
type File struct {
	Path string
	own  bool
}

// Row says where the code from Offset on came from. Line is zero if from no line.
type Row struct {
	Offset, Line uint32
	File         *File // nil after the end of a function
	// Statement marks a good place to stop.
	Statement   bool
	prologueEnd bool
}

func (u *unit) compDir() string {
	dir, _ := u.root.Val(dwarf.AttrCompDir).(string)
	return dir
}

// findRoot returns the folder that emterp's builds name their sources from.
func (info *Info) findRoot(units []*unit, where Whereabouts) string {
	var files []string
	for _, u := range units {
		name, _ := u.root.Val(dwarf.AttrName).(string)
		if sourcedir.Under(u.compDir()) && !path.IsAbs(name) && !filepath.IsAbs(name) {
			files = append(files, path.Join(u.compDir(), name))
		}
	}
	if where.Root != "" || len(files) == 0 {
		return where.Root
	}
	return sourcedir.Find(where.Cache, where.Module, files, where.Near)
}

func (info *Info) file(u *unit, name string) *File {
	if dir := u.compDir(); sourcedir.Under(dir) {
		// debug/dwarf has put dir before the name already. In DWARF 5 it does so only for the files right in dir.
		if u.version >= 5 && !path.IsAbs(name) && !filepath.IsAbs(name) && path.Dir(name) != path.Clean(dir) {
			name = path.Join(dir, name)
		}
		name = sourcedir.Join(info.root, name)
	} else if !path.IsAbs(name) && !filepath.IsAbs(name) && path.IsAbs(dir) {
		name = path.Join(dir, name)
	}
	if name = filepath.Clean(name); info.files[name] == nil {
		info.files[name] = &File{Path: name}
	}
	return info.files[name]
}

func (info *Info) readLines(u *unit) error {
	r, err := info.data.LineReader(u.root.Entry)
	if r == nil {
		return err
	}
	files := map[*dwarf.LineFile]*File{nil: info.file(u, "?")}
	for _, f := range r.Files() {
		if f != nil {
			files[f] = info.file(u, f.Name)
		}
		u.files = append(u.files, files[f])
	}
	last := info.module.Funcs[len(info.module.Funcs)-1]
	end := uint64(last.Offset) + uint64(len(last.Code))
	var entry dwarf.LineEntry
	for begins, dropped := true, false; ; begins = entry.EndSequence {
		if err := r.Next(&entry); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		entry.Address = info.module.LoweredOffset(entry.Address)
		// The linker gives the functions that it drops an impossible address.
		if dropped = dropped && !begins || begins && entry.Address == 0 || entry.Address > end; dropped {
			continue
		}
		row := Row{Offset: uint32(entry.Address)}
		if !entry.EndSequence {
			row = Row{row.Offset, uint32(max(entry.Line, 0)), cmp.Or(files[entry.File], files[nil]), entry.IsStmt, entry.PrologueEnd}
		}
		info.rows = append(info.rows, row)
	}
}

// rowIndex returns the index of the row that covers offset, or -1.
func (info *Info) rowIndex(offset uint32) int {
	i, _ := slices.BinarySearchFunc(info.rows, offset, func(r Row, offset uint32) int { return 2*rank(r.Offset > offset) - 1 })
	return i - 1
}

// Row returns the row that covers an offset. Its Line is zero if there is none.
func (info *Info) Row(offset uint32) Row {
	if i := info.rowIndex(offset); i >= 0 {
		return info.rows[i]
	}
	return Row{}
}

// Rows returns the rows that cover a defined function.
func (info *Info) Rows(fn uint32) []Row {
	f := &info.module.Funcs[fn]
	return info.rows[max(info.rowIndex(f.Offset), 0) : info.rowIndex(f.Offset+uint32(len(f.Code))-1)+1]
}

// Line returns the line of an offset in a function or, for code of no line, that of the code before it.
func (info *Info) Line(offset uint32) (file string, line int) {
	for i := info.rowIndex(offset); i >= 0 && info.rows[i].File != nil; i-- {
		if row := info.rows[i]; row.Line != 0 {
			return row.File.Path, int(row.Line)
		}
	}
	return "", 0
}

var systemHeader = regexp.MustCompile(`[/\\]include[/\\](.*[/\\])?(c\+\+|wasm32-wasi\w*)[/\\]|[/\\]libcxx(abi)?[/\\]include[/\\]|^[/\\]emterp[/\\]include[/\\]`)

// classifyFuncs finds each function's prologue, and whether it is the program's own: its file is here,
// or was compiled by emterp or in the same folder as main.
func (info *Info) classifyFuncs() {
	homeDir := ""
	if fn, ok := info.Main(); ok && info.funcs[fn] != nil {
		homeDir = info.funcs[fn].node.unit.compDir()
	}
	judged := map[*File]bool{}
	for fn, f := range info.funcs {
		if f == nil {
			continue
		}
		rows := info.Rows(uint32(fn))
		first := slices.IndexFunc(rows, func(r Row) bool { return r.Line != 0 })
		if f.Body = info.module.Funcs[fn].Offset; first < 0 {
			continue
		}
		if i := slices.IndexFunc(rows, func(r Row) bool { return r.prologueEnd }); i >= 0 {
			f.Body = max(f.Body, rows[i].Offset)
		}
		if file := rows[first].File; !judged[file] {
			_, missing := os.Stat(file.Path)
			dir := f.node.unit.compDir()
			atHome := sourcedir.Under(dir) || dir == homeDir && dir != ""
			judged[file], file.own = true, (missing == nil || atHome) && !systemHeader.MatchString(file.Path)
		}
		f.Own = rows[first].File.own
	}
}

// InSystemHeader reports whether the file is a header of the C or C++ library.
func (f *File) InSystemHeader() bool { return !f.own && systemHeader.MatchString(f.Path) }

// Files returns the program's own source files, sorted.
func (info *Info) Files() (paths []string) {
	for _, name := range slices.Sorted(maps.Keys(info.files)) {
		if info.files[name].own {
			paths = append(paths, name)
		}
	}
	return paths
}

var compilerHeader = regexp.MustCompile(`[/\\]clang[/\\][^/\\]+[/\\]include[/\\]`)

// Headers returns, sorted, the program's own files that Files lacks because they define no function.
func (info *Info) Headers() (paths []string) {
	for _, name := range slices.Sorted(maps.Keys(info.files)) {
		if file := info.files[name]; file.own || file.InSystemHeader() || compilerHeader.MatchString(name) {
			continue
		}
		if stat, err := os.Stat(name); err == nil && stat.Mode().IsRegular() {
			paths = append(paths, name)
		}
	}
	return paths
}

// FindFile returns the source file that a path, or the end of one, names.
func (info *Info) FindFile(name string) (*File, error) {
	clean := filepath.Clean(name)
	if file := info.files[clean]; file != nil {
		return file, nil
	}
	here, _ := os.Stat(name)
	var found []*File
	for _, file := range info.files {
		if filepath.Base(file.Path) != filepath.Base(clean) {
			continue
		}
		if there, _ := os.Stat(file.Path); os.SameFile(here, there) {
			return file, nil
		}
		if strings.HasSuffix(file.Path, string(filepath.Separator)+clean) {
			found = append(found, file)
		}
	}
	slices.SortFunc(found, func(a, b *File) int { return cmp.Or(rank(b.own)-rank(a.own), cmp.Compare(a.Path, b.Path)) })
	switch {
	case len(info.rows) == 0:
		return nil, errors.New("the program has no line information: build it with -g")
	case len(found) == 0:
		return nil, fmt.Errorf("no source file is named %s", name)
	case len(found) > 1 && found[0].own == found[1].own:
		return nil, fmt.Errorf("%s could be %s or %s: give more of its path", name, found[0].Path, found[1].Path)
	}
	return found[0], nil
}

// NextLine returns the first line from this one on that has code, or zero.
func (info *Info) NextLine(file *File, line uint32) (next uint32) {
	for _, row := range info.rows {
		if row.File == file && row.Statement && row.Line >= line && (next == 0 || row.Line < next) {
			next = row.Line
		}
	}
	return next
}

// maxSourceBytes bounds a source file.
const maxSourceBytes = 64 << 20

// ReadSource returns the lines of a file that the debug information names.
func (info *Info) ReadSource(name string) ([]string, error) {
	file, err := info.FindFile(name)
	if err != nil {
		return nil, err
	}
	stat, err := os.Stat(file.Path)
	if err == nil && (!stat.Mode().IsRegular() || stat.Size() > maxSourceBytes) {
		return nil, fmt.Errorf("%s is not a source file of at most 64 MiB", file.Path)
	}
	text, err := os.ReadFile(file.Path)
	if err != nil {
		return nil, fmt.Errorf("the source is not here: %w", err)
	}
	return strings.Split(strings.TrimSuffix(textfile.Decode(text), "\n"), "\n"), nil
}
