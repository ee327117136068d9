package browser

import (
	"strings"

	"github.com/emterp/emterp/internal/wasm"
)

// Bindings takes the place of a module's plain exports and imports.
type Bindings struct {
	// Script is the file that runtime/bound.d.ts declares, and Enums that of runtime/enums.d.ts.
	Script, Enums string
	// Declarations follow those of runtime/api.d.ts, and declare load.
	Declarations string
	// Providers names what Script exports for each import that it serves.
	Providers map[wasm.Import]string
}

// The files that bindings supply.
const (
	boundFile = "runtime/bound.js"
	enumsFile = "runtime/enums.js"
)

// generatedFiles returns the sources that are not in runtime/, by their paths.
func (b *build) generatedFiles(linked string) map[string]string {
	if b.Bindings == nil {
		return map[string]string{buildFile: linked, boundFile: "export const bind = 0;", enumsFile: "export {};"}
	}
	return map[string]string{buildFile: linked, boundFile: b.Bindings.Script, enumsFile: b.Bindings.Enums}
}

func (b *build) boundProvider(from wasm.Import) (provider, bool) {
	if b.Bindings == nil || b.Bindings.Providers[from] == "" {
		return provider{}, false
	}
	return provider{file: boundFile, name: b.Bindings.Providers[from]}, true
}

// NeedsScheduler reports whether a call that can reach an import must be a task: it may wait there, or leave work for the event loop.
func (p *Program) NeedsScheduler(from wasm.Import) bool {
	served, _ := providerOf(from)
	return p.suspends(from.Module, from.Name) || strings.HasSuffix(served.file, "/loop.js")
}

// IsPreempted reports whether any loop of a module may give way to another thread.
func IsPreempted(m *wasm.Module) bool {
	_, starts := m.Export("wasi_thread_start", wasm.ExternFunc)
	return starts
}
