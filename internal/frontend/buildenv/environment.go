package buildenv

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// hostSearchPaths would lead a build system to the host's libraries.
var hostSearchPaths = []string{"PKG_CONFIG_PATH", "PKG_CONFIG_SYSROOT_DIR", "CMAKE_PREFIX_PATH", "CMAKE_INCLUDE_PATH", "CMAKE_LIBRARY_PATH", "CPP", "CXXCPP"}

// Environment returns the process's environment, with what a command needs to build for emterp.
func (b *Build) Environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(hostSearchPaths, name)
	})
	set := func(name, value string) {
		env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
		env = append(env, name+"="+value)
	}
	for _, t := range b.toolList() {
		command := b.path(filepath.Join("bin", toolPrefix+t.name))
		if strings.ContainsAny(command, " \t'\"$&;()<>|*?#\\`") { // make would split or expand it
			command = filepath.Base(command)
		}
		set(t.variable, command)
	}
	// BUILD_CC and HOSTCC stay unset: outside a cross build, scripts give those the flags that they found for CC.
	for name, compiler := range map[string]string{"CC_FOR_BUILD": "cc", "CXX_FOR_BUILD": "c++"} {
		if path := hostProgram(compiler); path != "" && os.Getenv(name) == "" {
			set(name, path)
		}
	}
	for _, name := range []string{"EMTERP_PREFIX", "PREFIX", "prefix"} {
		set(name, b.prefix)
	}
	set("PATH", strings.Join(append([]string{b.path("bin")}, hostPath()...), string(filepath.ListSeparator)))
	set("PKG_CONFIG_LIBDIR", b.packagePath())
	set("CONFIG_SITE", b.path("config.site"))
	return env
}

// writeSiteFile writes the defaults that a script made by Autoconf reads after its arguments.
//
// The system is named through the cache, and not as --host: that would stop probes from running, and an old
// config.sub refuses wasm32. Of the systems that scripts know, Linux with musl is the nearest to emterp's C library.
func (b *Build) writeSiteFile() error {
	return b.write("config.site", `test "x$prefix" = xNONE && prefix=`+quote(b.prefix)+`
test -n "$host_alias" || : "${ac_cv_host=wasm32-unknown-linux-musl}" "${ac_cv_host_alias=wasm32-unknown-linux-musl}"
test -n "$host_alias$target_alias" || : "${ac_cv_target=wasm32-unknown-linux-musl}" "${ac_cv_target_alias=wasm32-unknown-linux-musl}"
: "${enable_shared=no}"
`)
}

// SourceOf returns the source folder of a command such as ../src/configure or sh ../configure, or nothing.
func SourceOf(command []string) string {
	for _, word := range command[:min(len(command), 2)] {
		if strings.HasPrefix(strings.ToLower(filepath.Base(word)), "config") && exists(word) {
			return filepath.Dir(word)
		}
	}
	return ""
}
