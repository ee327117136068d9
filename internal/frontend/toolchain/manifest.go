package toolchain

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/emterp/emterp/internal/sys/cache"
)

// manifest is what a cached object depends on beyond its key. It is stored as a line before the object.
type manifest struct {
	Files map[string]string // the hash of each of the user's files that was read
	// Stamps has the size and time of the toolchain's headers, and of files that were only asked about.
	Stamps map[string]string
	// Absent are the paths at which a new file would be found before a header that was read, or be noticed.
	Absent []string
	Day    string // of the compile, if it expanded __DATE__
}

func (m *manifest) holds() bool {
	for path, hash := range m.Files {
		if data, err := os.ReadFile(path); err != nil || cache.KeyOf(data).String() != hash {
			return false
		}
	}
	for path, stamp := range m.Stamps {
		if stampOf(path) != stamp {
			return false
		}
	}
	return !slices.ContainsFunc(m.Absent, exists) && (m.Day == "" || m.Day == day(time.Now()))
}

func day(t time.Time) string { return t.Format(time.DateOnly) }

func stampOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// untracked are the flags with which a compile reads, writes or prints what no manifest covers.
var untracked = patterns{"-[vHBF]", "-[BFR]?*", "-X*", "-W[pa],*", "-mllvm", "-save-*", "-ftime-*", "-fplugin*", "-fpass-plugin*",
	"-f*module*", "-fprofile-*use*", "-include-pch", "-ivfsoverlay", "-i*prefix*", "-iwithsysroot*", "--serialize-diagnostics",
	"--config*", "-working-directory*", "-foptimization-record-file=*"}

// survey gathers the manifest of a compile that has ended.
type survey struct {
	manifest
	started    time.Time
	ours       string // emterp's headers, which the key covers
	systemDirs []string
	dirs       []string        // where the user's headers are looked for
	names      map[string]bool // what was looked for there
	asked      []string        // the operands of __has_include
	// mentionsClock says that the compile may have expanded one of clockMacros.
	mentionsClock bool
}

// take surveys a compile that read files. It fails if the result cannot be told from them.
func (s *survey) take(files, flags []string) bool {
	s.Files, s.Stamps, s.names = map[string]string{}, map[string]string{}, map[string]bool{}
	userDirs := searchDirs(flags)
	s.dirs = slices.Clone(userDirs)
	if len(valuesOf(flags, "-include", "-imacros")) > 0 {
		s.dirs = append(s.dirs, ".")
	}
	if !s.scan([]byte(strings.Join(flags, "\n"))) {
		return false
	}
	for _, file := range slices.Concat(files, namedFiles(flags)) {
		for _, dir := range slices.Concat(s.systemDirs, s.dirs) {
			if name, ok := nameIn(dir, file); ok {
				s.names[name] = true
			}
		}
		if !s.read(file) {
			return false
		}
	}
	s.noteSearches()
	return true
}

// nameIn returns the name by which an #include finds a file in dir.
func nameIn(dir, file string) (string, bool) {
	if name, ok := strings.CutPrefix(file, strings.TrimSuffix(dir, separator)+separator); ok {
		return name, true
	}
	name, err := filepath.Rel(dir, file)
	return name, err == nil && (filepath.IsLocal(name) || dir == ".")
}

// namedFiles lists the files that are the values of flags, as in -fsanitize-ignorelist=FILE.
func namedFiles(flags []string) (files []string) {
	for _, flag := range flags {
		_, value, _ := strings.Cut(flag, "=")
		if info, err := os.Stat(value); err == nil && info.Mode().IsRegular() && !strings.HasPrefix(flag, "-D") {
			files = append(files, value)
		}
	}
	return files
}

func (s *survey) read(file string) bool {
	data, err := os.ReadFile(file)
	if err != nil || s.changedMeanwhile(file) {
		return false
	}
	holds := func(dir string) bool { return strings.HasPrefix(file, dir+separator) }
	if slices.ContainsFunc(s.systemDirs, holds) {
		if !holds(s.ours) {
			s.Stamps[file] = stampOf(file)
		}
		s.scan(data) // what it cannot follow here concerns the toolchain's own files
		return true
	}
	s.Files[file] = cache.KeyOf(data).String()
	s.dirs = append(s.dirs, filepath.Dir(file))
	return s.scan(data)
}

func (s *survey) changedMeanwhile(file string) bool {
	info, err := os.Stat(file)
	if err != nil {
		return true
	}
	return !strings.HasPrefix(file, s.ours) && info.ModTime().After(s.started) && info.ModTime().Before(time.Now())
}

var (
	clockMacros = []string{"__DATE__", "__TIME__", "__TIMESTAMP__"}
	// assemblerInput is a directive that reads a file, which the compiler does not report.
	assemblerInput = regexp.MustCompile(`\.(incbin\b|include\s+\\?")`)
	// harmless are the mentions of __has_include that ask about no file.
	harmless = regexp.MustCompile(`(defined[\s(]*|#\s*(\w*ifn?def|undef|define)\s+|^\s*(#\s*(endif|else)\s*)?(//|/\*|\*).*)$`)
	question = regexp.MustCompile(`^(?:_next)?\s*\(\s*(?:"([^"\n]+)"|<([^>\n]+)>)`)
)

// scan notes what a text depends on besides its includes. It fails if it cannot tell.
func (s *survey) scan(text []byte) bool {
	for _, macro := range clockMacros {
		s.mentionsClock = s.mentionsClock || bytes.Contains(text, []byte(macro))
	}
	known := !bytes.Contains(text, []byte(".inc")) || !assemblerInput.Match(text)
	for _, operator := range []string{"__has_include", "__has_embed"} {
		parts := bytes.Split(text, []byte(operator))
		for i, after := range parts[1:] {
			before := parts[i][bytes.LastIndexAny(parts[i], "\r\n")+1:]
			if match := question.FindSubmatch(after); match != nil {
				s.asked = append(s.asked, string(match[1])+string(match[2]))
			} else if !harmless.Match(before) {
				known = false // a macro gives the name
			}
		}
	}
	return known
}

// noteSearches records what each search for a file would find.
func (s *survey) noteSearches() {
	slices.Sort(s.dirs)
	s.dirs = slices.Compact(s.dirs)
	absent := map[string]bool{}
	for _, dir := range s.dirs {
		for name := range s.names {
			if path := inFolder(dir, name); !exists(path) {
				absent[path] = true
			}
		}
	}
	for _, dir := range slices.Concat(s.dirs, s.systemDirs) {
		for _, name := range s.asked {
			switch path := inFolder(dir, name); {
			case strings.HasPrefix(path, s.ours) || s.Files[path] != "":
			case exists(path):
				s.Stamps[path] = stampOf(path)
			default:
				absent[path] = true
			}
		}
	}
	s.Absent = slices.Sorted(maps.Keys(absent))
}

// inFolder joins as the compiler does, which leaves ".." to the file system.
func inFolder(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return dir + separator + name
}
