package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/emterp/emterp/internal/sys/atomicfile"
	"github.com/emterp/emterp/internal/sys/sourcedir"
)

// Linked is a program that the driver is about to write.
type Linked struct {
	Path    string
	Module  []byte
	Preload []string // the files that --preload-file asks for
	Shell   string   // the file that --shell-file names
	Input   string   // the first source, object or archive
	Debug   bool     // whether -g was given
}

// Finishing returns a toolchain whose driver writes what finish makes of a program, in place of the plain module.
// A finish that has written files of its own returns nil.
func (t *Toolchain) Finishing(finish func(Linked) ([]byte, error)) *Toolchain {
	changed := *t
	changed.finish = finish
	return &changed
}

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
	if err := in.checkOutput(); err != nil {
		return err
	}
	b.root = sourcedir.Of("")
	if stdin != nil {
		b.stdin = sync.OnceValues(func() ([]byte, error) { return io.ReadAll(stdin) })
	}
	if len(in.stop) > 0 || !in.hasInputs() { // without inputs it is a question, such as -v
		if err := b.compileOnly(in, stdin, stdout); err != nil {
			return err
		}
		return b.amendObjects(in)
	}
	return b.compileAndLink(in, stdout)
}

func (in *invocation) hasInputs() bool {
	return slices.ContainsFunc(in.items, func(it item) bool {
		if it.library == "" {
			return it.path != ""
		}
		path, _ := in.findLibrary(it.library)
		return path != ""
	})
}

// checkOutput refuses to write over an input.
func (in *invocation) checkOutput() error {
	info, err := os.Stat(in.output)
	if err == nil && info.Mode().IsRegular() && slices.ContainsFunc(in.items, func(it item) bool { return SameFile(it.path, in.output) }) {
		return fmt.Errorf("the output %s is also an input", in.output)
	}
	return nil
}

func (b *builder) compileAndLink(in *invocation, stdout io.Writer) error {
	if slices.Contains(in.compile, "-emit-llvm") {
		return errors.New("-emit-llvm cannot be linked: add -S or -c")
	}
	module, err := b.build(in)
	if err != nil {
		return err
	}
	if err := b.writeDependencies(in, stdout); err != nil {
		return err
	}
	output := cmp.Or(in.output, "a.out")
	if err := b.keepExtras(filepath.Dir(output)); err != nil {
		return err
	}
	if in.partial {
		return writeOutput(output, module, 0o666, stdout)
	}
	if b.finish != nil && !in.shared {
		module, err = b.finish(in.linked(output, module))
		if module == nil || err != nil {
			return err
		}
	}
	return writeOutput(output, module, 0o777, stdout)
}

func (in *invocation) linked(output string, module []byte) Linked {
	linked := Linked{Path: output, Module: module, Preload: in.preload, Shell: in.shell, Input: output, Debug: slices.Contains(in.compile, "-g")}
	if first := slices.IndexFunc(in.items, func(it item) bool { return it.path != "" }); first >= 0 {
		linked.Input = in.items[first].path
	}
	return linked
}

// keepExtras copies what the compiler wrote beside the objects to dir.
func (b *builder) keepExtras(dir string) error {
	for _, path := range slices.Concat(b.extras...) {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := atomicfile.WriteFile(filepath.Join(dir, filepath.Base(path)), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// writeOutput takes "-" for the standard output.
func writeOutput(path string, data []byte, perm fs.FileMode, stdout io.Writer) error {
	if path == "-" {
		_, err := stdout.Write(data)
		return err
	}
	return atomicfile.WriteFile(path, data, perm)
}

// compileOnly leaves the work to clang, which knows where each output belongs.
func (b *builder) compileOnly(in *invocation, stdin io.Reader, stdout io.Writer) error {
	args := slices.Concat(in.compile, in.depends, in.stop)
	if in.output != "" {
		args = append(args, "-o", in.output)
	}
	var sources []string
	cxx := false
	for _, it := range in.items {
		if it.path != "" {
			path := b.spelling(it.path)
			args, sources = append(args, "-x", cmp.Or(it.language, "none"), path), append(sources, path)
			cxx = cxx || isCXX(it.language)
		}
	}
	compDir := compDirFrom(filepath.Dir(in.output), b.root)
	if in.makesObjects() {
		compDir = markedFolder(b.root)
	}
	cmd, _, err := b.compiler(cxx, args, b.renaming(sources, in.compile, compDir))
	if err != nil {
		return err
	}
	cmd.Stdin, cmd.Stdout = stdin, stdout
	if slices.Contains(sources, "-") && b.stdin != nil { // amendObjects may need it again
		text, err := b.stdin()
		if err != nil {
			return err
		}
		cmd.Stdin = bytes.NewReader(text)
	}
	if len(in.depends) == 0 && !in.onlyDependencies() {
		return b.run("compiling", cmd)
	}
	var printed bytes.Buffer
	cmd.Stdout = &printed
	err = b.run("compiling", cmd)
	text := printed.Bytes()
	if in.ruleFile("") == "-" {
		text = b.withoutOurHeaders(text)
	}
	_, printErr := stdout.Write(text)
	return errors.Join(err, printErr, b.cleanDependencyFiles(in, sources))
}

// makesObjects reports whether the outputs are objects that keep their folder among their debug strings.
func (in *invocation) makesObjects() bool {
	assembles := slices.ContainsFunc(in.items, func(it item) bool { return strings.HasPrefix(it.language, "assembler") })
	return slices.Contains(in.stop, "-c") && !slices.Contains(in.stop, "-S") && !slices.Contains(in.compile, "-emit-llvm") && !assembles
}

// linkPartly joins objects into one, as -r asks.
func (b *builder) linkPartly(inputs []linkInput) ([]byte, error) {
	output, err := b.scratch("object.o")
	if err != nil {
		return nil, err
	}
	args := []string{"--relocatable", "-o", output}
	for _, input := range inputs {
		arg, err := b.linkArg(input)
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
	}
	if slices.ContainsFunc(inputs, func(input linkInput) bool { return bytes.Contains(input.data, []byte("__wasm_lpad_context")) }) {
		object, err := b.compileEmbedded("landing_pad.c")
		if err != nil {
			return nil, err
		}
		args = append(args, object)
	}
	if err := b.run("linking", command(b.ctx, b.c.Linker, args)); err != nil {
		return nil, err
	}
	return os.ReadFile(output)
}
