package llvm_test

import (
	"testing"

	"github.com/emterp/emterp/internal/backend/backendtest"
	"github.com/emterp/emterp/internal/backend/llvm"
	"github.com/emterp/emterp/internal/sys/cache"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestBackend(t *testing.T) {
	if !testkit.RunsLLVM(t) {
		t.Skip(llvm.Supported())
	}
	for name, compiler := range map[string]string{"newest": "", "clang": testkit.Tool(t, "clang")} {
		t.Run(name, func(t *testing.T) {
			backendtest.Run(t, llvm.Backend{Cache: cache.Folder(t.TempDir()), Compiler: compiler})
		})
	}
}
