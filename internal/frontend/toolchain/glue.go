package toolchain

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/sys/sourcedir"
)

// Glue is code that is built with a program, and that no file of the user's holds.
type Glue struct {
	// Source is a further input, in C.
	Source string
	// Appendices are compiled as if they stood at the end of the inputs that they are listed under.
	Appendices map[string]string
}

// typesFlags make the debug information describe each type in full. Only version 5 marks deleted functions.
var typesFlags = []string{"-g", "-gdwarf-5", "-fstandalone-debug"}

// wantsDebugInfo reports whether the user's flags ask for any.
func (in *invocation) wantsDebugInfo() bool { return hasDebugFlag(in.compile) }

func (in *invocation) describeTypes() {
	in.onlyTypes = !in.wantsDebugInfo()
	in.compile = append(in.compile, typesFlags...)
}

// Optimised returns flags that optimise at least a little. Only then does clang describe the functions that a source calls.
func Optimised(flags []string) []string {
	if isUnoptimised(append([]string{"-O2"}, flags...)) {
		return append(slices.Clip(flags), "-O1")
	}
	return flags
}

// WithoutTypes takes out of a module what Job.Types has put in, unless the job's flags ask for debug information too.
func WithoutTypes(module []byte, flags []string) ([]byte, error) {
	in, err := parseArgs(append([]string{"-O2"}, flags...), false)
	if err != nil || in.wantsDebugInfo() {
		return module, err
	}
	return withoutDebugInfo(module)
}

// addGlue turns each input with an appendix into the appendix, which includes it.
func (b *builder) addGlue(in *invocation, glue Glue) {
	for i, it := range in.items {
		if appendix, found := glue.Appendices[it.path]; found {
			name, _ := filepath.Rel(b.root, filepath.Join(sourcedir.Of(it.path), filepath.Base(it.path))) // by which a debugger finds the sources
			in.items[i] = item{path: "-", language: it.language, text: appendix, flags: []string{
				"-w", "-fno-caret-diagnostics", "-ferror-limit=3", "-Xclang", "-main-file-name", "-Xclang", filepath.ToSlash(name), "-include", b.spelling(it.path),
			}}
		}
	}
	if glue.Source != "" {
		in.items = append(in.items, item{path: "-", language: "c", text: glue.Source, flags: []string{"-w", "-std=gnu11"}})
	}
}

// title is what messages call a source.
func (it item) title() string {
	if it.text == "" {
		return it.path
	}
	if i := slices.Index(it.flags, "-include"); i >= 0 {
		return "the bindings of " + strings.TrimPrefix(it.flags[i+1], "./")
	}
	return "the bindings"
}
