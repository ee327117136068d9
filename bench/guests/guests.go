// Package guests builds the programs that the benchmarks run, and that some tests do.
package guests

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/emterp/emterp/internal/frontend/toolchain"
)

// duktape is where Debian's duktape-dev keeps its source.
const duktape = "/usr/share/duktape"

// Build compiles the guest in c/NAME.c. Plain wazero can run the result.
func Build(ctx context.Context, name string, flags ...string) ([]byte, error) {
	tools, err := toolchain.Find()
	if err != nil {
		return nil, err
	}
	_, self, _, _ := runtime.Caller(0)
	dir := filepath.Join(filepath.Dir(self), "c")
	job := toolchain.Job{Inputs: []string{filepath.Join(dir, name+".c")}, Flags: flags}
	switch name {
	case "vectors":
		job.Flags = append(job.Flags, "-msimd128")
	case "javascript":
		if _, err := os.Stat(duktape); err != nil {
			return nil, fmt.Errorf("install duktape-dev: %w", err)
		}
		job.Inputs = append(job.Inputs, filepath.Join(duktape, "duktape.c"))
		job.Flags = append(job.Flags, "-w", "-I"+duktape, "-I"+filepath.Join(dir, "nojump"))
		// Other engines lack the import that gives time zones.
		job.Flags = append(job.Flags, "-Dlocaltime=gmtime", "-Dlocaltime_r=gmtime_r", "-Dmktime=timegm")
	}
	return tools.Build(ctx, job)
}
