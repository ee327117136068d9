// Package guests builds the programs that the benchmarks run, and that some tests do.
package guests

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/sys/cache"
)

// duktape is where Debian's duktape-dev keeps its source.
const duktape = "/usr/share/duktape"

func folder() string {
	_, self, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(self), "c")
}

// Sources returns the files of the guest in c/NAME.c, and the flags that they need on any target.
func Sources(name string) (inputs, flags []string, err error) {
	if inputs, _ = filepath.Glob(filepath.Join(folder(), name+".c*")); len(inputs) == 0 {
		return nil, nil, fmt.Errorf("there is no guest %s", name)
	}
	if name == "blits" {
		return inputs, []string{"-lSDL2"}, nil
	}
	if name == "mixing" {
		return inputs, []string{"-lSDL2", "-lSDL2_mixer"}, nil
	}
	if name != "javascript" {
		return inputs, nil, nil
	}
	if _, err := os.Stat(duktape); err != nil {
		return nil, nil, fmt.Errorf("install duktape-dev: %w", err)
	}
	return append(inputs, filepath.Join(duktape, "duktape.c")), []string{"-w", "-I" + duktape}, nil
}

// BuildWithoutSetjmp is Build with a setjmp that cannot jump, so that plain wazero can run the result.
func BuildWithoutSetjmp(ctx context.Context, name string, flags ...string) ([]byte, error) {
	return Build(ctx, name, append(flags, "-I"+filepath.Join(folder(), "nojump"))...)
}

// Build compiles the guest in c/NAME.c or c/NAME.cpp.
func Build(ctx context.Context, name string, flags ...string) ([]byte, error) {
	tools, err := toolchain.Find(cache.Default)
	if err != nil {
		return nil, err
	}
	inputs, needed, err := Sources(name)
	if err != nil {
		return nil, err
	}
	job := toolchain.Job{Inputs: inputs, Flags: append(flags, needed...)}
	switch name {
	case "vectors":
		job.Flags = append(job.Flags, "-msimd128")
	case "javascript":
		// Other engines lack the import that gives time zones.
		job.Flags = append(job.Flags, "-Dlocaltime=gmtime", "-Dlocaltime_r=gmtime_r", "-Dmktime=timegm")
	}
	return tools.Build(ctx, job)
}

// BuildNative compiles the guest for this machine, with the clang that Build uses or, for C++, with g++.
func BuildNative(ctx context.Context, name, output string) error {
	tools, err := toolchain.Find(cache.Default)
	if err != nil {
		return err
	}
	inputs, flags, err := Sources(name)
	if err != nil {
		return err
	}
	compiler := strings.Fields(tools.String())[0]
	if filepath.Ext(inputs[0]) == ".cpp" {
		compiler = "g++"
	}
	args := slices.Concat([]string{"-O2", "-I" + filepath.Join(folder(), "native")}, inputs, flags, []string{"-lm", "-o", output})
	if said, err := exec.CommandContext(ctx, compiler, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", compiler, err, said)
	}
	return nil
}
