package browser

import (
	"embed"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/emterp/emterp/internal/wasm"
)

//go:embed runtime
var runtime embed.FS

// provider is a function that a file in runtime/imports exports, under the name of the import that it serves.
type provider struct {
	file, name string
	// waits is set by the tag @waits in the function's comment. It marks an import that waits only in a browser.
	waits bool
	// throwsErrno is set by the type Syscall in its comment.
	throwsErrno bool
}

// openGL is the module of OpenGL's imports. Those whose names begin with gl are served in the current context.
const openGL = "emterp.gl"

// The functions that a file of providers may export besides, which run before the program, after a restore, and at the end.
var hooks = []string{"start", "resume", "finish"}

var providers = sync.OnceValue(func() map[string]provider {
	all := map[string]provider{}
	export := regexp.MustCompile(`(?m)^export (?:async function|function|const) (\w+)`)
	files, _ := fs.Glob(runtime, "runtime/imports/*.js") // the pattern is valid
	for _, file := range files {
		data, _ := runtime.ReadFile(file) // it is embedded
		text := string(data)
		for _, match := range export.FindAllStringSubmatchIndex(text, -1) {
			name, before := text[match[2]:match[3]], text[:match[0]]
			comment := before[max(strings.LastIndex(before, "/**"), 0):]
			p := provider{file: file, name: name, waits: strings.HasSuffix(comment, "*/\n") && strings.Contains(comment, "@waits")}
			p.throwsErrno = strings.HasSuffix(comment, "*/\n") && strings.Contains(comment, "@type {Syscall}")
			if slices.Contains(hooks, name) {
				name = file + " " + name
			}
			all[name] = p
		}
	}
	return all
})

func providerOf(from wasm.Import) (provider, bool) {
	builtIn := slices.Contains([]string{"emterp", "wasi", "wasi_snapshot_preview1", scriptRunner, openGL}, from.Module) ||
		from.Module == "env" && strings.HasPrefix(from.Name, "emscripten_")
	p, found := providers()[strings.ReplaceAll(from.Name, "-", "_")]
	return p, found && builtIn
}

func hookOf(file, name string) (provider, bool) {
	p, found := providers()[file+" "+name]
	return p, found
}
