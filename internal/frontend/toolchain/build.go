package toolchain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/emterp/emterp/internal/sys/parallel"
	"github.com/emterp/emterp/internal/sys/sourcedir"
)

// Job is one program or library to build.
type Job struct {
	// Inputs are sources (.c, .cpp, .cc), objects and archives.
	Inputs []string
	// Flags are clang's, for compiling and linking. The default is -O2.
	Flags []string
	// Root is the folder that the module names its sources from. The default is that of the first input.
	Root string
	// Stderr receives the compiler's messages. If it is nil, those of a failure are part of the error.
	Stderr io.Writer
	// OnSource, if not nil, receives a hash of each source and header of the user's, from any goroutine.
	OnSource func(hash string)
	// Types adds debug information that describes every type. Unlike -g, it adds no checks to the code.
	Types bool
	Glue  Glue
}

// Build compiles and links a module, or takes it from the cache. Inputs without main give a library.
func (t *Toolchain) Build(ctx context.Context, job Job) ([]byte, error) {
	in, err := parseArgs(append([]string{"-O2"}, job.Flags...), false)
	if err != nil {
		return nil, err
	}
	if len(in.stop) > 0 {
		return nil, fmt.Errorf("%s would stop before linking: use `emterp cc` for that", in.stop[0])
	}
	if in.shared || len(in.preload) > 0 {
		return nil, errors.New("-shared and --preload-file are not the compiler's flags here: use `emterp cc` for those")
	}
	for _, input := range job.Inputs {
		in.addFile(input)
	}
	if job.Root == "" && len(job.Inputs) > 0 {
		job.Root = sourcedir.Of(job.Inputs[0])
	}
	b := &builder{Toolchain: t, ctx: ctx, stderr: job.Stderr, root: job.Root, onSource: job.OnSource}
	defer b.close()
	if job.Types {
		in.describeTypes()
	}
	b.addGlue(in, job.Glue)
	return b.build(in)
}

// builder is the state of one build.
type builder struct {
	*Toolchain
	ctx      context.Context
	stderr   io.Writer
	root     string
	onSource func(hash string)
	stdin    func() ([]byte, error) // the source named "-", if there can be one
	// extras are the files that the compiler wrote beside the objects, by input.
	extras [][]string

	printing sync.Mutex
	work     lazyPath // a temporary folder
	headers  lazyPath
	files    atomic.Int64
	cxx      struct {
		once  sync.Once
		found atomic.Pointer[profile]
		err   error
	}
}

// profile returns how to build C or C++. C++ is looked for only on demand.
func (b *builder) profile(cxx bool) (*profile, error) {
	if !cxx {
		return b.c, nil
	}
	b.cxx.once.Do(func() {
		p, err := b.cxxProfile(b.ctx)
		b.cxx.found.Store(p)
		b.cxx.err = err
	})
	return b.cxx.found.Load(), b.cxx.err
}

// say shows the progress of something slow.
func (b *builder) say(format string, args ...any) {
	b.printing.Lock()
	defer b.printing.Unlock()
	if b.stderr != nil {
		_, _ = fmt.Fprintf(b.stderr, "emterp: "+format+"\n", args...)
	}
}

// lazyPath is a folder that a build from the cache does not need.
type lazyPath struct {
	once sync.Once
	path string
	err  error
}

func (l *lazyPath) get(create func() (string, error)) (string, error) {
	l.once.Do(func() { l.path, l.err = create() })
	return l.path, l.err
}

func (b *builder) close() {
	if b.work.path != "" {
		_ = os.RemoveAll(b.work.path)
	}
}

// scratchPrefix matches what scratch puts before a name, which is only noise in messages.
const scratchPrefix = `\S*emterp-\d+[/\\]\d+[/\\]`

// scratch returns a path that ends in name, in a new folder that lasts as long as the build.
// The name is left as it is, since the linker writes its output's name into the module.
func (b *builder) scratch(name string) (string, error) {
	work, err := b.work.get(func() (string, error) { return os.MkdirTemp("", "emterp-") })
	if err != nil {
		return "", err
	}
	dir := filepath.Join(work, fmt.Sprint(b.files.Add(1)))
	return filepath.Join(dir, filepath.Base(name)), os.Mkdir(dir, 0o700)
}

func (b *builder) scratchFile(name string, data []byte) (string, error) {
	path, err := b.scratch(name)
	if err != nil {
		return "", err
	}
	return path, os.WriteFile(path, data, 0o600)
}

func (b *builder) build(in *invocation) ([]byte, error) {
	items, err := in.resolve()
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(items, func(it item) bool { return it.path != "" }) {
		return nil, errors.New("no input files")
	}
	inputs := make([]linkInput, len(items))
	b.extras = make([][]string, len(items))
	err = parallel.Each(len(items), func(_ *struct{}, i int) (err error) {
		it := items[i]
		inputs[i] = linkInput{name: it.path, arg: it.linker}
		switch {
		case it.language != "":
			var result compiled
			result, err = b.compile(it, slices.Concat(flagsFor(it.language, in.compile), it.flags))
			inputs[i].name, inputs[i].data, b.extras[i] = it.path+".o", result.object, result.extras
		case it.path != "":
			inputs[i].data, err = os.ReadFile(it.path)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if in.shared {
		return b.linkShared(inputs)
	}
	if inputs, err = mergeCommons(inputs); err != nil {
		return nil, err
	}
	if err := yieldToProgram(inputs); err != nil {
		return nil, err
	}
	if in.partial {
		return b.linkPartly(inputs)
	}
	for _, input := range inputs {
		b.unmarkFolders(input.data)
	}
	module, err := b.link(inputs, in)
	sourcedir.Remember(b.cache, module, b.root)
	return module, err
}

// UndefinedError is the error of a link that lacks symbols.
type UndefinedError struct{ error }

const noOpenMP = "OpenMP is unsupported, and threads share one core: build without it"

// advice explains the messages that clang and wasm-ld give for what emterp does not support.
var advice = []struct{ message, explanation string }{
	{`undefined symbol: (fork|exec[lv][pe]*|waitpid|pipe)\b`, "processes are unsupported"},
	{`(undefined symbol: |undeclared (function|identifier) ')(SDL1?|Mix|IMG|TTF)_`, "the program uses more of SDL than emterp has: see docs/sdl.md"},
	{`UTF-(16|32) .* byte order mark`, "the compiler reads only UTF-8, so save the file as that"},
	{`undefined symbol: `, "add the file that defines each undefined symbol, or declare it with EMTERP_IMPORT from <emterp.h> if the Go host provides it"},
}

// needsFullLibcxx matches the messages for what an installed libc++ lacks.
const needsFullLibcxx = `with exceptions disabled|undefined symbol: (__cxa_(throw|allocate_exception|begin_catch)|_Unwind_|std::` + libcxxNamespace + `::|std::\S*filesystem::)|` +
	`[fF]ilesystem>? library is not supported|named '(filesystem|j?thread|this_thread|mutex|async)' in namespace 'std'|single threaded system|without support for threads`

// explain returns the advice for a tool's messages, if there is any.
func (b *builder) explain(messages string) string {
	p := b.cxx.found.Load()
	if p != nil && !p.Exceptions && regexp.MustCompile(needsFullLibcxx).MatchString(messages) {
		return ": the installed libc++ has no exceptions, no threads and no <filesystem>.\n" + sourcesAdvice(runtime.GOOS)
	}
	for _, a := range advice {
		if regexp.MustCompile(a.message).MatchString(messages) {
			return ": " + a.explanation
		}
	}
	return ""
}

// run runs a tool, and passes on its messages in one piece so that parallel jobs do not interleave.
func (b *builder) run(action string, cmd *exec.Cmd) error {
	var output bytes.Buffer
	cmd.Stderr = &output
	err := cmd.Run()
	if b.ctx.Err() != nil {
		return context.Cause(b.ctx)
	}
	messages := output.String()
	if messages != "" {
		messages = regexp.MustCompile(scratchPrefix).ReplaceAllString(messages, "")
		messages = mismatchWarning.ReplaceAllString(messages, "")
	}
	b.printing.Lock()
	defer b.printing.Unlock()
	if b.stderr != nil && messages != "" {
		_, _ = io.WriteString(b.stderr, messages)
	}
	if err == nil {
		return nil
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || !exit.Exited() {
		return fmt.Errorf("%s: %w", action, err)
	}
	text := action + " failed" + b.explain(messages)
	if b.stderr == nil {
		text += "\n" + strings.TrimSpace(messages)
	}
	if strings.Contains(messages, "undefined symbol: ") {
		return UndefinedError{errors.New(text)}
	}
	return errors.New(text)
}
