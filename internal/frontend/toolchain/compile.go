package toolchain

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/sys/sourcedir"
)

// commonFlags come before the user's. The macros unlock wasi-libc's declarations of what the runtime defines.
// Without a red zone, every function that takes stack moves the stack pointer, where a fiber's is checked.
var commonFlags = []string{
	"-nostdinc", "-Xclang", "-disable-red-zone", "-Wno-unknown-warning-option", "-Wno-unused-command-line-argument", "-D__EMTERP__=1",
	"-D_WASI_EMULATED_SIGNAL", "-D_WASI_EMULATED_MMAN", "-D_WASI_EMULATED_GETPID", "-D_WASI_EMULATED_PROCESS_CLOCKS",
}

// compiler prepares a clang command, and returns the header folders that it searches after the user's.
func (b *builder) compiler(cxx bool, args ...[]string) (*exec.Cmd, []string, error) {
	p, err := b.profile(cxx)
	if err != nil {
		return nil, nil, err
	}
	ours, err := b.headers.get(b.installHeaders)
	if err != nil {
		return nil, nil, err
	}
	// Ours add to libc's headers, and libc++'s must wrap both.
	dirs := slices.Clone(p.Includes)
	line := forOldC(slices.DeleteFunc(slices.Concat(args...), func(flag string) bool { return flag == RedZonesFlag }), cxx)
	dirs = slices.Insert(dirs, max(len(dirs)-len(b.c.Includes), 0), ours, filepath.Join(ours, sdlFolder(line)))
	for _, dir := range dirs {
		line = append(line, "-isystem", dir)
	}
	for _, dir := range p.Includes {
		line = append(line, rename(dir, dir)) // even if it lies in one of the user's folders
	}
	line = append(line, rename(ours, headersName))
	exceptions := "-fno-exceptions"
	if p.Exceptions && !slices.Contains(line, exceptions) {
		exceptions = "-fwasm-exceptions"
	}
	if cxx {
		line = slices.Concat(threadFlags, line)
	}
	return command(b.ctx, p.Compiler, commonFlags, []string{exceptions}, line), dirs, nil
}

// compiled is the result of compiling one source file.
type compiled struct {
	object []byte
	// extras are the paths of the other files that flags such as -fstack-usage made.
	extras []string
}

// compile makes the object of one source file, or takes it from the cache.
func (b *builder) compile(source item, flags []string) (compiled, error) {
	text, err := b.readSource(source)
	if err != nil {
		return compiled{}, err
	}
	cxx := isCXX(source.language)
	p, err := b.profile(cxx)
	if err != nil {
		return compiled{}, err
	}
	cwd, _ := os.Getwd()
	key := cache.KeyOf(slices.Concat([]string{"object 4", p.Stamp, headersID(), os.Getenv("SOURCE_DATE_EPOCH"),
		cwd, b.root, source.path, source.language, string(text)}, flags)...)
	if entry, ok := b.cache.Get(key); ok {
		var m manifest
		if line, object, _ := bytes.Cut(entry, []byte("\n")); json.Unmarshal(line, &m) == nil && m.holds() {
			b.reportSources(&m)
			return compiled{object: object}, nil
		}
	}

	guarded := wantsRedZones(source, flags)
	output, err := b.scratch(stem(source.path) + ".o")
	if err != nil {
		return compiled{}, err
	}
	rule, path := output+".d", b.spelling(source.path)
	input := slices.Concat(flags, b.renaming([]string{path}, flags, sourcedir.Root), []string{"-x", source.language, path})
	s := &survey{started: time.Now()}
	run := func(more ...string) ([]byte, error) {
		cmd, systemDirs, err := b.compiler(cxx, input, more, []string{"-MD", "-MT", "object", "-MF", rule, "-o", output}, firstStage(guarded))
		if err != nil {
			return nil, err
		}
		if path == "-" {
			cmd.Stdin = bytes.NewReader(text)
		}
		s.ours, s.systemDirs = b.headers.path, systemDirs
		if err = b.run("compiling "+source.title(), cmd); err == nil && guarded {
			err = b.guardVariables(cxx, output, slices.Concat(flags, more))
		}
		if err != nil {
			return nil, err
		}
		return os.ReadFile(output)
	}
	object, err := run()
	if err == nil && lostThreadSupport(object) {
		object, err = run(append([]string{"-w"}, threadFlags...)...)
	}
	if err != nil {
		return compiled{}, err
	}
	extras := filesBeside(output, rule)
	ruleText, err := os.ReadFile(rule)
	object = b.markLongDouble(object, cxx, input, text, userFiles(dependencies(string(ruleText)), s.systemDirs))
	object = b.noteOldC(object, source, flags, text)
	tracked := err == nil && path != "-" && len(extras) == 0 && !slices.ContainsFunc(flags, untracked.match)
	if tracked && s.take(dependencies(string(ruleText)), flags) && b.surveyClock(s, cxx, input) {
		line, _ := json.Marshal(s.manifest)
		b.cache.Put(key, slices.Concat(line, []byte("\n"), object))
	}
	b.reportSources(&s.manifest)
	return compiled{object, extras}, nil
}

func (b *builder) reportSources(m *manifest) {
	for _, hash := range m.Files {
		if b.onSource != nil {
			b.onSource(hash)
		}
	}
}

func (b *builder) readSource(source item) ([]byte, error) {
	switch {
	case source.text != "":
		return []byte(source.text), nil
	case source.path == "-" && b.stdin != nil:
		return b.stdin()
	}
	return os.ReadFile(source.path)
}

// stem is a file's name without its folder and extension.
func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// filesBeside lists the other files in the folder of some.
func filesBeside(known ...string) (paths []string) {
	dir := filepath.Dir(known[0])
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); !slices.Contains(known, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// surveyClock asks the preprocessor which of the clock's macros a compile expanded, since most mentions
// are never expanded. It fails if the object is out of date within the day.
func (b *builder) surveyClock(s *survey, cxx bool, input []string) bool {
	if !s.mentionsClock {
		return true
	}
	const mark = "emterp_expanded"
	args := []string{"-E", "-w"}
	for _, macro := range clockMacros {
		args = append(args, "-D"+macro+`="`+mark+macro+`"`)
	}
	cmd, _, err := b.compiler(cxx, input, args)
	if err != nil {
		return false
	}
	text, err := cmd.Output()
	if bytes.Contains(text, []byte(mark+"__DATE__")) {
		s.Day = day(s.started)
	}
	return err == nil && !bytes.Contains(text, []byte(mark+"__TIME"))
}
