package emterp

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/llir/llvm/ir"

	"github.com/emterp/emterp/internal/frontend/llvm"
)

// CompileIR makes a program from LLVM IR modules built with github.com/llir/llvm. They need the C
// toolchain only if they call the C library. options may be nil.
func CompileIR(ctx context.Context, options *CompileOptions, modules ...*ir.Module) (*Program, error) {
	options = cmp.Or(options, &CompileOptions{})
	if len(modules) == 0 {
		return nil, errors.New("no modules")
	}
	sources := make([]llvm.Source, len(modules))
	for i, m := range modules {
		if m == nil {
			return nil, fmt.Errorf("module %d is nil", i+1)
		}
		sources[i] = llvm.Source{Name: cmp.Or(m.SourceFilename, fmt.Sprint("module ", i+1)), Module: m}
	}
	module, err := llvm.Build(ctx, options.cache(), options.job(nil), sources...)
	if err != nil {
		return nil, err
	}
	return Compile(module, options)
}
