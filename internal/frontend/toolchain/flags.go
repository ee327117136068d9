package toolchain

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// invocation is a compiler command line, sorted by who needs each part.
type invocation struct {
	items      []item   // what is linked, in order
	compile    []string // flags for the compiler
	depends    []string // flags that ask for dependency files
	stop       []string // flags that stop before linking
	libDirs    []string
	output     string
	cxx        bool     // treat sources as C++, and link its library
	noEntry    bool     // link a library even if there is a main
	partial    bool     // link an object
	shared     bool     // link an archive, in place of a shared library
	preload    []string // files to pack into the program, as SRC[@DST]
	shell      string   // the HTML from which a page is made
	anyCasts   bool     // let any function be called through any pointer
	language   string
	exceptions string // the last flag that turns them on or off

	smallPrintf bool // see SmallPrintfFlag
	onlyTypes   bool // the debug information is there for Job.Types alone
}

// item is one of a file, a library name and a linker argument.
type item struct {
	path, language  string // language is empty for objects and archives
	library, linker string
	// text and flags are those of glue, which has no file.
	text  string
	flags []string
}

var languages = map[string]string{
	".c": "c", ".i": "cpp-output", ".h": "c-header", ".hpp": "c++-header", ".s": "assembler", ".S": "assembler-with-cpp",
	".cpp": "c++", ".cc": "c++", ".cxx": "c++", ".c++": "c++", ".C": "c++", ".cp": "c++", ".CPP": "c++", ".ii": "c++-cpp-output",
	".hh": "c++-header", ".hxx": "c++-header", ".ll": "ir", ".bc": "ir",
}

// patterns are flags, in which * stands for anything.
type patterns []string

func (p patterns) match(flag string) bool {
	flag = strings.ReplaceAll(flag, "/", "_")
	return slices.ContainsFunc(p, func(pattern string) bool {
		ok, _ := path.Match(pattern, flag)
		return ok
	})
}

var (
	// takesValue are the flags whose value may be the next argument.
	takesValue = patterns{"-[oxIDULlzuBeTAF]", "-M[FTQJ]", "-include", "-imacros", "-isystem", "-iquote", "-idirafter", "-isysroot",
		"-Xlinker", "-Xclang", "-Xpreprocessor", "-mllvm", "-target", "-arch", "--param", "--sysroot",
		"-Xassembler", "-include-pch", "-iprefix", "-iwithprefix", "-iwithprefixbefore", "-iwithsysroot", "-ivfsoverlay", "--serialize-diagnostics", "--config",
		"-install_name", "-compatibility_version", "-current_version"}
	// stopping are the flags that end the work before the link, or ask a question in its place.
	stopping = patterns{"-[cESM]", "-MM", "-fsyntax-only", "-###", "--analyze", "--precompile", "-emit-ast",
		"--version", "--help", "-dumpversion", "-dumpmachine", "-print-*", "--print-*"}
	// ignored are flags for native targets, and those that would lose names or change the target.
	ignored = patterns{"-march=*", "-mtune=*", "-mcpu=native", "-m32", "-m64", "-msse*", "-mssse3", "-mavx*", "-mfpmath=*",
		"-arch", "-target", "--target=*", "-f[pP][iI][cCeE]", "-pie", "-no-pie", "-pthread", "-rdynamic", "-static*", "-s", "-pg",
		"-fstack-protector*", "-fstack-clash-protection", "-fcf-protection*", "-flto*", "-fuse-ld=*",
		"-stdlib=*", "--param", "--param=*", "-pipe", "-gsplit-dwarf*", "-gz", "-gz=*",
		"-I_opt*_include_SDL2", "-install_name", "-compatibility_version", "-current_version"}
	ignoredByLinker = patterns{"-E", "-export-dynamic", "--export-dynamic", "-[sSx]", "--strip-*", "-O*", "--*as-needed",
		"--start-group", "--end-group", "-[()]", "-B*", "--hash-style=*", "--no-undefined", "--sort-common", "--build-id*", "--compress-relocations",
		"--warn-common", "-rpath*", "--rpath*", "-soname*", "-dead_strip", "--*-new-dtags", "-z",
		"--version-script=*", "--dynamic-list=*", "--exclude-libs=*", "--*allow-shlib-undefined", "--*copy-dt-needed-entries", "-R*", "-pie"}
	linkerTakesValue = patterns{"-z", "-rpath", "--rpath", "-rpath-link", "-soname", "-R", "--version-script", "--dynamic-list", "--exclude-libs"}
	// builtIn are the libraries whose functions are in libc or emterp's runtime.
	builtIn = patterns{"c", "m", "dl", "pthread", "rt", "util", "crypt", "nsl", "resolv", "gcc", "unwind", "atomic", "readline", "history", "wasi-emulated-*"}
)

func parseArgs(args []string, cxx bool) (*invocation, error) {
	args, err := expandResponseFiles(args, 0)
	if err != nil {
		return nil, err
	}
	in := &invocation{cxx: cxx}
	if args, err = in.fromEmcc(args); err != nil {
		return nil, err
	}
	for len(args) > 0 {
		words := shortForm(args[0])
		args = args[1:]
		if len(words) == 1 && takesValue.match(words[0]) {
			if len(args) == 0 {
				return nil, fmt.Errorf("%s needs a value", words[0])
			}
			words, args = append(words, args[0]), args[1:]
		}
		if err := in.add(words); err != nil {
			return nil, err
		}
	}
	in.compile = withLines(withoutHostHeaders(withChosenSDL(in.compile)))
	in.searchPrefix()
	// emterp's front end for LLVM IR has no exceptions.
	if strings.HasPrefix(in.exceptions, "-fno-") || in.exceptions == "" && slices.Contains(in.compile, "-emit-llvm") {
		in.compile = append(in.compile, "-fno-exceptions")
	}
	return in, nil
}

// add takes one argument, with its value if that was separate.
func (in *invocation) add(words []string) error {
	flag, joined := words[0], strings.Join(words, "")
	switch {
	case flag == "": // as from an unset variable in quotes
	case len(words) == 2 && words[1] == "" && (patterns{"-[oxl]", "-M?"}).match(flag):
		return fmt.Errorf("%s needs a value, and has an empty one", flag)
	case flag == "-" || !strings.HasPrefix(flag, "-"):
		in.addFile(flag)
	case flag == "-shared" || flag == "-dynamiclib":
		in.shared = true
	case strings.HasPrefix(flag, "-T"):
		return errors.New("-T: WebAssembly's linker has no scripts and no fixed addresses")
	case flag == "-fopenmp" || strings.HasPrefix(flag, "-fopenmp="):
		return errors.New("-fopenmp: " + noOpenMP)
	case patterns{"-fexceptions", "-fcxx-exceptions", "-fwasm-exceptions", "-fno-exceptions", "-fno-cxx-exceptions"}.match(flag):
		in.exceptions = flag
	case flag == SmallPrintfFlag:
		in.smallPrintf = true
	case flag == anyCastsFlag:
		in.anyCasts = true
	case ignored.match(flag):
	case flag == "-mexec-model=reactor":
		in.noEntry = true
	case flag == "-r":
		in.partial = true
	case patterns{"-Wp,-MD,?*", "-Wp,-MMD,?*"}.match(flag):
		parts := strings.SplitN(flag, ",", 3)
		in.depends = append(in.depends, parts[1], "-MF", parts[2])
	case stopping.match(flag):
		in.stop = append(in.stop, flag)
	case strings.HasPrefix(flag, "-M"):
		in.depends = append(in.depends, words...)
	case strings.HasPrefix(flag, "-o"):
		in.output = joined[2:]
	case strings.HasPrefix(flag, "-x"):
		in.language = strings.TrimPrefix(joined[2:], "none")
	case strings.HasPrefix(flag, "-L"):
		in.libDirs = append(in.libDirs, joined[2:])
	case strings.HasPrefix(flag, "-l"):
		in.items = append(in.items, item{library: joined[2:]})
	case strings.HasPrefix(flag, "-Wl,"):
		in.addLinker(strings.Split(flag, ",")[1:])
	case flag == "-Xlinker":
		in.addLinker(words[1:])
	case patterns{"-[zue]"}.match(flag):
		if words[1] != "" {
			in.addLinker(words)
		}
	case strings.HasPrefix(flag, "-u") && !patterns{"-undef*", "-unwindlib=*"}.match(flag):
		in.addLinker([]string{"-u", flag[2:]})
	default:
		in.compile = append(in.compile, words...)
	}
	return nil
}

func (in *invocation) addFile(path string) {
	language := in.language
	if language == "" {
		language = languages[filepath.Ext(path)]
		if path == "-" {
			language = "c"
		}
		if language == "c" && in.cxx {
			language = "c++"
		}
	}
	in.items = append(in.items, item{path: path, language: language})
}

func (in *invocation) addLinker(args []string) {
	for _, arg := range args {
		if arg != "" {
			in.items = append(in.items, item{linker: arg})
		}
	}
}

// resolve returns the items with libraries turned into files, and without what means nothing to wasm-ld.
func (in *invocation) resolve() (items []item, err error) {
	for i := 0; i < len(in.items); i++ {
		it, named := byName(in.items[i])
		switch {
		case linkerTakesValue.match(it.linker) && i+1 < len(in.items):
			if i++; strings.HasPrefix(in.items[i].linker, "stack-size=") {
				items = append(items, it, in.items[i])
			}
		case ignoredByLinker.match(it.linker):
		case it.linker == "--no-entry":
			in.noEntry = true
		case it.linker == "-r" || it.linker == "--relocatable":
			in.partial = true
		case it.linker == "-shared" || it.linker == "--shared":
			in.shared = true
		case it.linker == "-o" || it.linker == "--output" || strings.HasPrefix(it.linker, "--output="):
			return nil, errors.New("the linker cannot be given an output of its own: use the compiler's -o")
		case it.library == "":
			items = append(items, it)
		case slices.Contains(SDLLibraries, it.library), it.library == "GL":
		case it.library == glesLibrary:
			items = append(items, item{linker: glesFlag})
		case strings.HasPrefix(it.library, "c-printscan-"): // variants of printf that lie beside libc
			items = append(items, item{linker: "-l" + it.library})
		case it.library == "stdc++" || it.library == "c++" || it.library == "c++abi" || it.library == "stdc++fs" || it.library == "c++fs":
			in.cxx = true
		default:
			if path, foreign := in.findLibrary(it.library); path != "" {
				items = append(items, item{path: path})
			} else if !builtIn.match(it.library) && !isRuntimeLibrary(it.library) {
				return nil, missingLibrary(it.library, cmp.Or(named, foreign))
			}
		}
	}
	return items, nil
}

// flagsFor drops a -std of the other language, so that one build can mix C and C++.
func flagsFor(language string, flags []string) []string {
	return slices.DeleteFunc(slices.Clone(flags), func(flag string) bool {
		return strings.HasPrefix(flag, "-std=") && strings.Contains(flag, "++") != isCXX(language)
	})
}

func isCXX(language string) bool { return strings.HasPrefix(language, "c++") }

// searchDirs lists the folders that the user's flags add to the search for headers.
func searchDirs(flags []string) []string {
	return valuesOf(flags, "-I", "-isystem", "-iquote", "-idirafter", "--embed-dir=")
}

// valuesOf lists the values that flags with one of the names have, whether joined or separate.
func valuesOf(flags []string, names ...string) (values []string) {
	for i, flag := range flags {
		for _, name := range names {
			value, ok := strings.CutPrefix(flag, name)
			if ok && value == "" && i+1 < len(flags) {
				value = flags[i+1]
			}
			if ok && value != "" {
				values = append(values, value)
			}
		}
	}
	return values
}
