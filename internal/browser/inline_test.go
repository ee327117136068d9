package browser

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/wasm"
)

// FuzzScripts reads any text as the code of an EM_ASM or EM_JS.
func FuzzScripts(f *testing.F) {
	f.Add(`i:({ return $0 + $11 + ")"; })`)
	f.Add(`v:"out(\"a, b\")"`)
	f.Add(`each(void (*visit)(int, int), const char *names[], int count):{ visit(count); }`)
	f.Fuzz(func(t *testing.T, code string) {
		s := newScripts(&module{})
		provider := s.add(moduleImport{Import: wasm.Import{Module: syncScripts, Name: code}})
		require.True(t, strings.HasSuffix(provider, "(scripts, 0)"))
		require.Contains(t, s.source(), "function "+s.names[0]+"(")
		require.Equal(t, unwrap(code), unwrap(unwrap(code)))
	})
}
