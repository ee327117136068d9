package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/sys/filelock"
	"github.com/emterp/emterp/internal/sys/parallel"
)

// libcxxNamespace differs from that of any installed libc++, so that their objects are never confused.
const libcxxNamespace = "__em"

// libcxxSettings are what libc++'s own build writes to __config_site. The library and its users both get them.
var libcxxSettings = []string{
	"-D_LIBCPP_ABI_VERSION=2", "-D_LIBCPP_ABI_NAMESPACE=" + libcxxNamespace, "-D_LIBCPP_NO_ABI_TAG",
	"-D_LIBCPP_HARDENING_MODE_DEFAULT=_LIBCPP_HARDENING_MODE_NONE", "-D_LIBCPP_PSTL_BACKEND_SERIAL",
	"-D_LIBCPP_DISABLE_VISIBILITY_ANNOTATIONS", "-D_LIBCXXABI_DISABLE_VISIBILITY_ANNOTATIONS",
	feature("THREADS", true), feature("THREAD_API_PTHREAD", true),
	feature("FILESYSTEM", true), feature("LOCALIZATION", true), feature("MONOTONIC_CLOCK", true), feature("MUSL_LIBC", true),
	feature("RANDOM_DEVICE", true), feature("TERMINAL", true), feature("UNICODE", true), feature("WIDE_CHARACTERS", true),
	feature("TIME_ZONE_DATABASE", false), feature("VENDOR_AVAILABILITY_ANNOTATIONS", false),
}

func feature(name string, on bool) string {
	if on {
		return "-D_LIBCPP_HAS_" + name + "=1"
	}
	return "-D_LIBCPP_HAS_" + name + "=0"
}

var (
	// libcxxFlags are for both libraries. The runtime's uncaught.cpp does the work of their terminate handler.
	libcxxFlags = []string{"-O2", "-std=c++23", "-fsized-deallocation", "-w", "-DNDEBUG", "-D_LIBCPP_BUILDING_LIBRARY", "-D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES",
		"-DLIBCXX_BUILDING_LIBCXXABI", "-DLIBC_NAMESPACE=__llvm_libc_common_utils", "-DLIBCXXABI_SILENT_TERMINATE", "-D__WASM_EXCEPTIONS__"}
	// libcxxFolders are built whole, but for replacedSources.
	libcxxFolders = []string{"libcxx/src", "libcxx/src/filesystem", "libcxx/src/ryu", "libcxxabi/src"}
	// replacedSources define what libc++abi or emterp's runtime has too.
	replacedSources = patterns{"new.cpp", "cxa_noexception.cpp", "cxa_thread_atexit.cpp"}
	// unrelatedHeaders are those of emterp's that libc++ does not include, so that it is not rebuilt when they change.
	unrelatedHeaders = patterns{"SDL*", "emscripten*", "readline*", "setjmp.h", "termios.h", "dlfcn.h"}
)

// libcxxFile is one source of libc++ or libc++abi.
type libcxxFile struct {
	name  string // from the top of the sources
	size  int64
	flags []string
}

// libcxxFiles lists what to compile. The largest come first, so that all cores stay busy to the end.
func libcxxFiles(sources string) (files []libcxxFile) {
	top := os.DirFS(sources)
	for _, folder := range libcxxFolders {
		names, _ := fs.Glob(top, folder+"/*.cpp")
		for _, name := range names {
			base := filepath.Base(name)
			info, err := fs.Stat(top, name)
			if err != nil || replacedSources.match(base) {
				continue
			}
			flags := slices.Clone(libcxxFlags)
			if folder == "libcxxabi/src" {
				flags = append(flags, "-D_LIBCXXABI_BUILDING_LIBRARY")
			}
			if base == "cxa_demangle.cpp" { // it is large, and its speed does not matter
				flags = append(flags, "-Oz", "-fno-exceptions")
			}
			files = append(files, libcxxFile{name, info.Size(), flags})
		}
	}
	slices.SortStableFunc(files, func(a, b libcxxFile) int { return cmp.Compare(b.size, a.size) })
	return files
}

// libcxxKey leaves out the C compiler, so that toolchains with one libc share the library.
func libcxxKey(p *profile, files []libcxxFile) cache.Key {
	parts := slices.Concat([]string{"libc++ 1", fmt.Sprint(files), stampOf(p.Compiler[0]), stampOf(configHeader(p.Sources)), stampOf(p.libc())},
		p.Compiler, p.Includes, commonFlags, threadFlags)
	_ = eachEmbedded("include", func(name string, data []byte) error {
		if !unrelatedHeaders.match(name) {
			parts = append(parts, name, string(data))
		}
		return nil
	})
	return cache.KeyOf(parts...)
}

// libcxxArchive returns the path of libc++ with libc++abi, built from the profile's sources.
// Of the processes that want it at once, one builds it and the others wait.
func (b *builder) libcxxArchive(p *profile) (string, error) {
	files := libcxxFiles(p.Sources)
	key := libcxxKey(p, files)
	archive, ok := b.cache.Get(key)
	if !ok {
		unlock, err := b.lockLibcxx(key)
		if err != nil {
			return "", err
		}
		defer unlock()
		archive, ok = b.cache.Get(key)
	}
	if ok {
		return b.scratchFile("libc++.a", archive)
	}

	b.say("building the C++ library from %s, which is needed only once", p.Sources)
	objects := make([]string, len(files))
	var done atomic.Int64
	err := parallel.Each(len(files), func(_ *struct{}, i int) (err error) {
		objects[i], err = b.libcxxObject(p, key, files[i])
		if n := int(done.Add(1)); err == nil && (n%10 == 0 || n == len(files)) {
			b.say("building the C++ library: %d of %d files", n, len(files))
		}
		return err
	})
	if err != nil && b.ctx.Err() == nil {
		err = fmt.Errorf("%w\nSet %s to other sources, or to none to build without exceptions and <filesystem>", err, sourcesVariable)
	}
	if err != nil {
		return "", err
	}
	return b.archive("libc++.a", objects, key)
}

// libcxxObject returns the path of one object. Each is cached, so that an interrupted build goes on where it stopped.
func (b *builder) libcxxObject(p *profile, library cache.Key, file libcxxFile) (string, error) {
	key, name := cache.KeyOf(library.String(), file.name), stem(file.name)+".o"
	if object, ok := b.cache.Get(key); ok {
		return b.scratchFile(name, object)
	}
	output, err := b.scratch(name)
	if err != nil {
		return "", err
	}
	in := func(path string) string { return filepath.Join(p.Sources, path) }
	// zig keeps the parts of LLVM's libc that libc++ needs inside libcxx.
	cmd, _, err := b.compiler(true, file.flags, []string{"-I", in("libcxx/src"), "-I", in("libcxx/libc"), "-I", in("libc"),
		rename(p.Sources, libcxxName), "-c", in(file.name), "-o", output})
	if err != nil {
		return "", err
	}
	if err := b.run("compiling "+in(file.name), cmd); err != nil {
		return "", err
	}
	object, err := os.ReadFile(output)
	if err == nil {
		b.cache.Put(key, object)
	}
	return output, err
}

// lockLibcxx waits until no other build makes this library. The lock only saves work, so one that cannot be had is no error.
func (b *builder) lockLibcxx(key cache.Key) (unlock func(), err error) {
	dir, err := b.cache.Dir("locks")
	for waited := false; err == nil; waited = true {
		var lock *os.File
		lock, err = filelock.Open(filepath.Join(dir, key.String()), os.O_RDWR|os.O_CREATE, 0o600)
		if err == nil {
			return func() { _ = lock.Close() }, nil
		}
		if !errors.Is(err, filelock.ErrHeld) {
			break
		}
		if !waited {
			b.say("waiting for another build of the C++ library")
		}
		select {
		case <-b.ctx.Done():
			return nil, context.Cause(b.ctx)
		case <-time.After(100 * time.Millisecond):
			err = nil
		}
	}
	return func() {}, nil
}

// libcxxStd begins the mangled name of what is in the namespace std of the library that emterp builds.
var libcxxStd = "_ZNSt" + strconv.Itoa(len(libcxxNamespace)) + libcxxNamespace
