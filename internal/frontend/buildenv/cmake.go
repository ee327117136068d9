package buildenv

import (
	"bufio"
	"cmp"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed cmake
var cmakeFiles embed.FS

// CMakeCall is what a command line of cmake is about.
type CMakeCall struct {
	// Configures is false for a mode such as --build, which takes no toolchain.
	Configures bool
	// Root and Source are the folders of the build and of its sources. Source may be empty.
	Root, Source string
}

var (
	cmakeModes = []string{"--build", "--install", "--open", "--workflow", "--find-package", "--version", "--list-presets", "-E", "-P",
		"-h", "-H", "-help", "-usage", "-version"}
	cmakeTakesValue = []string{"-S", "-B", "-C", "-D", "-U", "-G", "-T", "-A", "-W", "--preset", "--install-prefix", "--toolchain",
		"--log-level", "--loglevel", "--graphviz", "--debug-find-pkg", "--debug-find-var", "--trace-format", "--trace-source", "--trace-redirect",
		"--profiling-format", "--profiling-output"}
)

// ReadCMakeArgs finds the folders as cmake does. With a preset, the root is the working folder.
func ReadCMakeArgs(args []string) (CMakeCall, error) {
	var call CMakeCall
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if slices.Contains(cmakeModes, arg) || strings.HasPrefix(arg, "--help") {
			return CMakeCall{}, nil
		}
		if slices.Contains(cmakeTakesValue, arg) && i+1 < len(args) {
			i++
			arg += args[i]
		}
		switch {
		case strings.HasPrefix(arg, "--toolchain") || strings.HasPrefix(arg, "-DCMAKE_TOOLCHAIN_FILE"):
			return call, errors.New("emterp cmake gives CMake a toolchain file, so it cannot take another")
		case strings.HasPrefix(arg, "-S"), strings.HasPrefix(arg, "-H"): // the second is its old spelling
			call.Source = strings.TrimPrefix(arg[2:], "=")
		case strings.HasPrefix(arg, "-B"):
			call.Root = strings.TrimPrefix(arg[2:], "=")
		case strings.HasPrefix(arg, "-"):
		case call.Root == "" && exists(filepath.Join(arg, "CMakeCache.txt")):
			call.Root = arg
		default:
			call.Source = arg
		}
	}
	if call.Source == "" && exists("CMakeLists.txt") {
		call.Source = "."
	}
	call.Configures, call.Root = true, cmp.Or(call.Root, ".")
	return call, checkCMakeCache(call.Root)
}

// checkCMakeCache refuses a folder that is configured for the host, where CMake would ignore the toolchain file.
func checkCMakeCache(root string) error {
	f, err := os.Open(filepath.Join(root, "CMakeCache.txt"))
	if err != nil {
		return nil
	}
	defer f.Close() //nolint:errcheck // only read
	for lines := bufio.NewScanner(f); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "CMAKE_TOOLCHAIN_FILE") && strings.Contains(lines.Text(), "/.emterp/") {
			return nil
		}
	}
	return errors.New(f.Name() + " is from a build for another system: remove it and CMakeFiles, or name another folder with -B")
}

// CMakeArgs writes the toolchain file with its packages, and returns the arguments that make cmake use it.
func (b *Build) CMakeArgs() ([]string, error) {
	values := strings.NewReplacer(
		"@TOOLS@", cmakeList(b.path("bin")), "@SYSTEM@", cmakeList(b.system("")), "@PREFIX@", cmakeList(b.prefix),
		"@PROJECT@", cmakeList(append([]string{b.Root}, b.Sources...)...), "@HEADERS@", cmakeList(b.tools.HeaderFolders()...))
	err := fs.WalkDir(cmakeFiles, "cmake", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := cmakeFiles.ReadFile(name)
		if err != nil {
			return err
		}
		if file, isPackage := strings.CutPrefix(name, "cmake/packages/"); isPackage {
			return b.writeCMakePackages(file, values.Replace(string(text)))
		}
		return b.write(name, values.Replace(string(text)))
	})
	return []string{"-C", b.path("cmake/cache.cmake")}, errors.Join(err, b.writeSearchFolder())
}

// cmakeList makes a list to go between double quotes.
func cmakeList(items ...string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`).Replace(strings.Join(items, ";"))
}
