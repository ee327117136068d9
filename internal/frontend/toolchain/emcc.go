package toolchain

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// emccSetting matches what follows -s when that is emcc's flag, and not the linker's for stripping.
var emccSetting = regexp.MustCompile(`^[A-Z][A-Z0-9_]+(=|$)`)

var (
	// needlessSettings ask for what emterp always does, or tune JavaScript that it does not have.
	needlessSettings = patterns{"ALLOW_*_GROWTH", "INITIAL_*", "TOTAL_MEMORY", "MEMORY_GROWTH_*", "ABORTING_MALLOC", "MALLOC",
		"ASYNCIFY", "ASYNCIFY_*", "JSPI", "JSPI_*", "EMTERPRETIFY", "EMTERPRETIFY_*", "SUPPORT_LONGJMP",
		"*EXCEPTION_*", "USE_PTHREADS", "PTHREAD_POOL_*", "PROXY_TO_PTHREAD", "WASM", "WASM_BIGINT", "STANDALONE_WASM", "FILESYSTEM",
		"FORCE_FILESYSTEM", "WASMFS", "NODERAWFS", "EXIT_RUNTIME", "INVOKE_RUN", "ENVIRONMENT", "MODULARIZE", "EXPORT_NAME", "EXPORT_ES6",
		"SINGLE_FILE", "*EXPORTED_RUNTIME_METHODS", "INCOMING_MODULE_JS_API", "DYNAMIC_EXECUTION", "MINIMAL_RUNTIME", "ASSERTIONS",
		"SAFE_HEAP", "STACK_OVERFLOW_CHECK", "DEMANGLE_SUPPORT", "STRICT", "LZ4", "SDL2_*_FORMATS", "WARN_ON_UNDEFINED_SYMBOLS", "GL_*"}
	needlessEmccFlags = patterns{"--closure", "--memory-init-file", "--minify", "--source-map-base", "--profiling*",
		"--emrun", "--use-preload-*", "--no-heap-copy", "--emit-symbol-map", "-l*.js"}
	javaScriptFlags = patterns{"--pre-js", "--post-js", "--extern-p*-js", "--js-library", "--bind", "-lembind"}
	emccTakesValue  = patterns{"--preload-file", "--embed-file", "--shell-file", "--closure", "--memory-init-file", "--minify",
		"--source-map-base", "--use-port"}
	// ports are the libraries that emcc downloads, by their settings. Here they come from the prefix, or are emterp's own.
	ports = map[string]string{
		"USE_ZLIB": "z", "USE_BZIP2": "bz2", "USE_LIBPNG": "png", "USE_LIBJPEG": "jpeg", "USE_GIFLIB": "gif", "USE_FREETYPE": "freetype",
		"USE_OGG": "ogg", "USE_VORBIS": "vorbis", "USE_SQLITE3": "sqlite3", "USE_SDL_IMAGE": "SDL2_image", "USE_SDL_TTF": "SDL2_ttf",
		"USE_SDL_MIXER": "SDL2_mixer", "USE_SDL_GFX": "SDL2_gfx", "USE_SDL_NET": "SDL2_net",
	}
)

// fromEmcc rewrites the flags that only emcc has as clang's, and notes the files to preload and the shell file.
func (in *invocation) fromEmcc(args []string) (rewritten []string, err error) {
	for i := 0; i < len(args); i++ {
		arg, hasNext := args[i], i+1 < len(args)
		name, value, hasValue := strings.Cut(arg, "=")
		replacement := []string{arg}
		switch {
		case !strings.HasPrefix(arg, "-"):
		case takesValue.match(arg) && hasNext:
			i++
			replacement = append(replacement, args[i])
		case arg == "-s" && hasNext && emccSetting.MatchString(args[i+1]) && !exists(args[i+1]):
			i++
			replacement, err = settingFlags(args[i])
		case strings.HasPrefix(arg, "-s") && emccSetting.MatchString(arg[2:]):
			replacement, err = settingFlags(arg[2:])
		case emccTakesValue.match(name) && !hasValue && !hasNext:
			err = fmt.Errorf("%s needs a value", name)
		case emccTakesValue.match(name) && !hasValue:
			i++
			replacement, err = in.emccFlag(name, args[i])
		case emccTakesValue.match(name):
			replacement, err = in.emccFlag(name, value)
		case needlessEmccFlags.match(name):
			replacement = nil
		case javaScriptFlags.match(name):
			err = fmt.Errorf("%s: emterp links no JavaScript files; put that code in EM_JS or a shell file, or declare its functions with EMTERP_IMPORT. For Embind, use emterp bind", name)
		case arg == "--no-entry":
			replacement = []string{"-Wl,--no-entry"}
		case arg == "-g4" || name == "-gsource-map":
			replacement = []string{"-g"}
		}
		if err != nil {
			return nil, err
		}
		rewritten = append(rewritten, replacement...)
	}
	return rewritten, nil
}

func (in *invocation) emccFlag(name, value string) ([]string, error) {
	switch name {
	case "--preload-file", "--embed-file":
		in.preload = append(in.preload, value)
	case "--shell-file":
		in.shell = value
	case "--use-port":
		port, _, _ := strings.Cut(value, ":")
		setting := "USE_" + strings.Replace(strings.ToUpper(port), "SDL2", "SDL", 1)
		if setting != "USE_SDL" && ports[setting] == "" {
			return nil, fmt.Errorf("--use-port=%s: emterp downloads nothing; install the library with `emterp configure`, and link it with -l", port)
		}
		return settingFlags(setting + "=2")
	}
	return nil, nil
}

// settingFlags returns the flags that do what one of emcc's settings, NAME[=VALUE], does.
func settingFlags(setting string) ([]string, error) {
	name, value, hasValue := strings.Cut(setting, "=")
	if !hasValue {
		value = "1"
	}
	if positive, negated := strings.CutPrefix(name, "NO_"); negated {
		name, value = positive, map[string]string{"0": "1", "1": "0"}[value]
	}
	switch {
	case needlessSettings.match(name):
	case name == "STACK_SIZE" || name == "TOTAL_STACK":
		size, err := settingSize(name, value, 16)
		return []string{"-Wl,-z,stack-size=" + size}, err
	case name == "MAXIMUM_MEMORY":
		size, err := settingSize(name, value, 1<<16)
		return []string{"-Wl,--max-memory=" + size}, err
	case name == "EXPORTED_FUNCTIONS":
		return exportFlags(value)
	case name == "ERROR_ON_UNDEFINED_SYMBOLS" && value == "0":
		return []string{"-Wl,--import-undefined"}, nil
	case name == "ERROR_ON_UNDEFINED_SYMBOLS", name == "USE_SDL" && value == "2":
	case value == "0": // whatever it is, it is off
	case "-s"+name == anyCastsFlag:
		return []string{anyCastsFlag}, nil
	case name == "FULL_ES2", name == "USE_WEBGL2", name == "MAX_WEBGL_VERSION", name == "MIN_WEBGL_VERSION" && value == "1":
		return []string{"-l" + glesLibrary}, nil
	case name == "FULL_ES3", name == "MIN_WEBGL_VERSION", name == "LEGACY_GL_EMULATION":
		return nil, fmt.Errorf("-s%s: emterp has only OpenGL ES 2; see docs/opengl.md", setting)
	case name == "USE_SDL" && value == "1":
		return []string{oldSDLFlag}, nil
	case name == "USE_SDL":
		return nil, fmt.Errorf("-s%s: emterp has SDL 1.2 and SDL 2, which are -sUSE_SDL=1 and -sUSE_SDL=2", setting)
	case ports[name] != "":
		return []string{"-l" + ports[name]}, nil
	default:
		return nil, fmt.Errorf("-s%s: emterp does not have this setting of emcc's; see docs/builds.md", name)
	}
	return nil, nil
}

// settingSize reads a size such as 5MB, and rounds it up to a multiple of unit.
func settingSize(name, value string, unit uint64) (string, error) {
	digits, shift := strings.ToLower(value), 0
	for i, suffix := range []string{"kb", "mb", "gb"} {
		if rest, ok := strings.CutSuffix(digits, suffix); ok {
			digits, shift = rest, 10*(i+1)
		}
	}
	size, err := strconv.ParseUint(digits, 10, 33)
	if err != nil || size == 0 || size<<shift > 1<<32 {
		return "", fmt.Errorf("-s%s takes a size of at most 4GB, such as 65536 or 16MB, not %q", name, value)
	}
	return fmt.Sprint((size<<shift + unit - 1) / unit * unit), nil
}

// exportFlags exports a list of C names, each with a leading underscore. It may be in JSON, or in a file after @.
func exportFlags(list string) (flags []string, err error) {
	if file, ok := strings.CutPrefix(list, "@"); ok {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		list = string(data)
	}
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune("[]'\", \t\r\n", r) }) {
		if name != "_main" { // _start calls it
			flags = append(flags, "-Wl,--export="+strings.TrimPrefix(name, "_"))
		}
	}
	return flags, nil
}
