package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/emterp/emterp/internal/atomicfile"
)

// Driver does what the tool "cc", "c++" or "ar" does with args, for Makefiles. What it links is a plain
// wasm module, whatever it is named. The tools' own messages go to stderr.
func (t *Toolchain) Driver(ctx context.Context, tool string, args []string, stdin io.Reader, stdout, stderr io.Writer) error {
	b := &builder{Toolchain: t, ctx: ctx, stderr: stderr}
	defer b.close()
	switch tool {
	case "cc", "c++":
	case "ar":
		cmd := command(ctx, t.c.Archiver, args)
		cmd.Stdin, cmd.Stdout = stdin, stdout
		return b.run("ar", cmd)
	default:
		return fmt.Errorf("unknown tool %q: there are cc, c++ and ar", tool)
	}
	in, err := parseArgs(args, tool == "c++")
	if err != nil {
		return err
	}
	hasFiles := slices.ContainsFunc(in.items, func(it item) bool { return it.path != "" })
	if len(in.stop) > 0 || !hasFiles { // without files it is a question, such as --version
		return b.compileOnly(in, stdin, stdout)
	}
	for i, it := range in.items {
		if it.path == "-" && stdin != nil {
			text, err := io.ReadAll(stdin)
			if err != nil {
				return err
			}
			if in.items[i].path, err = b.scratchFile("stdin", text); err != nil {
				return err
			}
		}
	}
	module, err := b.build(in)
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(cmp.Or(in.output, "a.out"), module, 0o777)
}

// compileOnly leaves the work to clang, which knows where each output belongs.
func (b *builder) compileOnly(in *invocation, stdin io.Reader, stdout io.Writer) error {
	args := slices.Concat(in.compile, in.depends, in.stop)
	if in.output != "" {
		args = append(args, "-o", in.output)
	}
	cxx := false
	for _, it := range in.items {
		if it.path != "" {
			args = append(args, "-x", cmp.Or(it.language, "none"), it.path)
			cxx = cxx || isCXX(it.language)
		}
	}
	cmd, _, err := b.compiler(cxx, args)
	if err != nil {
		return err
	}
	cmd.Stdin, cmd.Stdout = stdin, stdout
	return b.run("compiling", cmd)
}
