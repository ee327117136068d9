package toolchain

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/wasm"
)

// stackSize is that of the C stack. It lies first in memory, so that an overflow leaves memory and traps.
const stackSize = 8 << 20

// linkInput is an object or an archive, or else an argument for the linker.
type linkInput struct {
	name string
	data []byte
	arg  string
	path string // where the linker reads data, once it has been written
}

func (b *builder) link(inputs []linkInput, in *invocation) ([]byte, error) {
	parts := [][]byte{fmt.Append(nil, "module", cache.Build(), in.anyCasts, in.smallPrintf, in.onlyTypes, b.c.Stamp, in.cxx, in.noEntry)}
	found := newSymbols()
	cacheable := cache.Build() != "" // emterp changes what the linker wrote
	for _, input := range inputs {
		parts = append(parts, []byte(input.arg), input.data)
		if input.arg != "" {
			cacheable = cacheable && !namesFile(input.arg)
		} else if err := found.read(input.data); err != nil {
			return nil, fmt.Errorf("%s: %w", input.name, err)
		}
	}
	found.debug = found.debug && !in.onlyTypes
	inputs = withGLESIfLookedUp(inputs, found)
	p, err := b.linkProfile(found, in.cxx)
	if err != nil {
		return nil, err
	}
	key := cache.KeyOf(append(parts, []byte(p.Stamp))...)
	if module, ok := b.cache.Get(key); ok && cacheable {
		return module, nil
	}

	if err := b.renameClashingVariables(inputs, p); err != nil {
		return nil, err
	}
	output, err := b.scratch("module.wasm")
	if err != nil {
		return nil, err
	}
	adapter, err := b.adaptMain(found.mains)
	if err != nil {
		return nil, err
	}
	args := slices.Concat(linkFlags(found, len(found.mains) == 0 || in.noEntry), []string{"-o", output}, adapter)
	for i, input := range inputs {
		arg, err := b.linkArg(input)
		if err != nil {
			return nil, err
		}
		args, inputs[i].path = append(args, arg), arg
	}
	hasLocals := func(input linkInput) bool { return bytes.Contains(input.data, []byte("__tls_base")) }
	if p != b.c || found.refersTo("__cxa_thread_atexit") || slices.ContainsFunc(inputs, hasLocals) {
		args = append(args, "--export="+localsExample)
	}
	users := len(args)
	for _, library := range librariesFor(found) {
		path, err := b.runtimeArchive(library)
		if err != nil {
			return nil, err
		}
		args = append(args, path)
	}
	if usesLongDouble(found, inputs) {
		args = append(args, longDoubleSupport(p)...)
	}
	if libc := p.libc(); libc != "" {
		args = append(args, "-L"+filepath.Dir(libc))
	}
	if found.debug {
		args = withRoomForNullGuard(args)
	}
	module, err := b.linkOldC(inputs, in.anyCasts, func(extra ...string) ([]byte, error) {
		link := func(flags ...string) ([]byte, error) {
			return b.runLinker(p, found, slices.Concat(args, extra, flags), output)
		}
		module, err := b.linkThreads(withoutLocks(slices.Concat(args[users:], p.Libraries)), link)
		if err != nil || !in.smallPrintf || found.debug {
			return module, err
		}
		return b.withSmallPrintf(module, link)
	})
	if err == nil && !found.debug && !in.onlyTypes {
		module, err = withoutDebugInfo(module)
	}
	if err == nil {
		module, err = addChecks(module, found.debug, !slices.Contains(args, "--no-stack-first"))
	}
	if err == nil && cacheable {
		b.cache.Put(key, module)
	}
	return module, err
}

// cxxSymbols begin the names that only C++'s libraries define.
var cxxSymbols = []string{"_Z", "__cxa_guard", "__cxa_pure", "__cxa_begin_catch", "__cxa_rethrow", "__cxa_demangle", "__dynamic_cast", "_Unwind_"}

// linkProfile returns the profile whose libraries the objects need.
func (b *builder) linkProfile(found *symbols, cxx bool) (*profile, error) {
	p, err := b.profile(cxx || found.refersTo(cxxSymbols...))
	if err != nil || p.Sources == "" || !found.mentions("St3__1", "St3__2") {
		return p, err
	}
	// These objects were compiled against an installed libc++: directly by clang, or before there were sources.
	if found.mentions(strings.TrimPrefix(libcxxStd, "_ZN")) || found.refersTo("__cxa_throw", "__cxa_begin_catch") {
		return nil, errors.New("some objects were compiled against another libc++ than the rest: rebuild them all with `emterp c++ -c`")
	}
	return b.installedProfile(b.ctx)
}

// reportFlags bring in the report of an uncaught exception, and export what the engine calls for it.
var reportFlags = []string{"--export=__emterp_unwound", "--export=__emterp_uncaught", "--wrap=_ZSt9terminatev"}

// runLinker adds the profile's libraries to args, and returns the module that the linker writes to output.
func (b *builder) runLinker(p *profile, found *symbols, args []string, output string) ([]byte, error) {
	if p.Exceptions {
		unwinder, err := b.runtimeArchive(runtimeLibrary{name: exceptionsLibrary})
		if err != nil {
			return nil, err
		}
		args = append(args, unwinder)
	}
	if p.Sources != "" {
		libcxx, err := b.libcxxArchive(p)
		if err != nil {
			return nil, err
		}
		args = append(args, libcxx)
	}
	link := func(flags ...string) ([]byte, error) {
		if err := b.run("linking", command(b.ctx, p.Linker, args, flags, p.Libraries)); err != nil {
			return nil, err
		}
		return os.ReadFile(output)
	}
	if !p.Exceptions {
		return link()
	}
	// Unless the program plainly throws, only a link shows whether it keeps a part of the library that does.
	if !found.refersTo("__cxa_throw", "_Znw", "_Zna") {
		module, err := link()
		if err != nil || !bytes.Contains(module, []byte("_Unwind_RaiseException")) {
			return module, err
		}
	}
	return link(reportFlags...)
}

// namesFile reports whether a linker argument may print, or read or write a file that the cache does not know.
func namesFile(arg string) bool {
	_, value, _ := strings.Cut(arg, "=")
	known := patterns{"@*", "-[lLMty]*", "--Map*", "--*-file*", "--library*", "--print-*", "--trace*", "--verbose", "--why-*", "--reproduce*"}
	return known.match(arg) || exists(arg) || exists(value)
}

// streamSymbols begin the names through which a program comes by a stream to write to.
var streamSymbols = []string{
	"stdout", "stderr", "printf", "vprintf", "wprintf", "vwprintf", "puts", "putchar", "putwchar", "fopen", "fdopen", "freopen",
	"_ZNSt3__24cout", "_ZNSt3__25wcout", "_ZNSt3__14cout", "_ZNSt3__15wcout", libcxxStd + "4cout", libcxxStd + "5wcout",
}

func linkFlags(found *symbols, library bool) []string {
	flags := []string{"--stack-first", "-z", fmt.Sprint("stack-size=", stackSize), "--error-limit=0"}
	keepArchived := "--export-if-defined="
	if library {
		flags, keepArchived = append(flags, "--entry=_initialize"), "--export="
	}
	if library && found.refersTo(streamSymbols...) {
		flags = append(flags, "--export=__emterp_flush")
	}
	if library || found.bindings || found.refersTo("emscripten_run_script") || found.refersTo(jobSymbols...) {
		flags = append(flags, "--export=malloc", "--export=free")
	}
	if found.undefined["sysconf"] {
		flags = append(flags, "--wrap=sysconf")
	}
	if found.undefined["fcntl"] { // fopen calls it too, but needs none of the commands that WASI lacks
		flags = append(flags, "--undefined=__emterp_control")
	}
	if found.refersTo("__cxa_thread_atexit") {
		flags = append(flags, "--wrap=exit")
	}
	if needsBackgroundThread(found) {
		flags = append(flags, "--undefined="+backgroundThread)
	}
	for _, name := range found.kept {
		flags = append(flags, "--export="+name)
	}
	for _, name := range found.archived {
		flags = append(flags, keepArchived+name)
	}
	return flags
}

// adaptMain returns the object, if one is needed, that calls a main of a form that ISO C does not have.
func (b *builder) adaptMain(mains map[string]wasm.FuncType) ([]string, error) {
	symbol := "__main_argc_argv"
	main, odd := mains[symbol]
	if odd {
		odd = len(main.Results) == 0
	} else {
		symbol = "main"
		main, odd = mains[symbol]
	}
	if _, ok := mains["__main_void"]; ok || !odd {
		return nil, nil
	}
	object, err := b.compileEmbedded("odd_main.c", `-DSYMBOL="`+symbol+`"`,
		fmt.Sprint("-DRESULTS=", len(main.Results)), fmt.Sprint("-DPARAMS=", len(main.Params)))
	return []string{object}, err
}

// linkArg puts an input where the linker can read it.
func (b *builder) linkArg(input linkInput) (string, error) {
	if input.arg != "" {
		return input.arg, nil
	}
	path, err := b.scratchFile(input.name, input.data)
	if err == nil && bytes.HasPrefix(input.data, []byte(archiveMagic)) && !isIndexed(input.data) {
		// The host's ar and ranlib, which Makefiles run, leave wasm objects out of the index.
		err = b.run("indexing "+input.name, command(b.ctx, b.c.Archiver, []string{"s", path}))
	}
	return path, err
}

// withoutDebugInfo drops the DWARF that libc brings. The linker's own flag for that drops names too.
func withoutDebugInfo(module []byte) ([]byte, error) {
	sections, err := wasm.Sections(module)
	if err != nil {
		return nil, err
	}
	kept := []byte(wasm.Header)
	for _, section := range sections {
		r := wasm.Reader{Data: section.Data}
		if section.ID != 0 || !strings.HasPrefix(string(r.Bytes(r.U32())), ".debug_") {
			kept = append(kept, module[section.Start:section.End]...)
		}
	}
	return kept, nil
}
