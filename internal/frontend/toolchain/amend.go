package toolchain

import (
	"bytes"
	"cmp"
	"os"
	"slices"

	"github.com/emterp/emterp/internal/sys/atomicfile"
)

// amendObjects gives the objects that clang has written for `emterp cc -c` what compile gives to its own.
func (b *builder) amendObjects(in *invocation) error {
	if !in.makesObjects() || slices.ContainsFunc(in.stop, func(flag string) bool { return flag != "-c" }) {
		return nil
	}
	for _, source := range in.items {
		path := cmp.Or(in.output, stem(source.path)+".o")
		info, err := os.Stat(path)
		if !isC(source.language) && !isCXX(source.language) || path == "-" || err != nil || !info.Mode().IsRegular() {
			continue
		}
		if err := b.amendObject(path, source, in.compile); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) amendObject(path string, source item, flags []string) error {
	written, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text, _ := b.readSource(source) // the compiler has just read it
	object, needsThreads := written, lostThreadSupport(written)
	if needsThreads {
		flags = slices.Concat(flags, threadFlags)
	}
	if needsThreads || wantsRedZones(source, flags) {
		if object, err = b.recompile(source, flags, text); err != nil {
			return err
		}
	}
	if object = b.noteOldC(object, source, flags, text); bytes.Equal(object, written) {
		return nil
	}
	return atomicfile.WriteFile(path, object, 0o666)
}

// recompile leaves out the warnings and the make rule, which the first compile has given.
func (b *builder) recompile(source item, flags []string, text []byte) ([]byte, error) {
	output, err := b.scratch(stem(source.path) + ".o")
	if err != nil {
		return nil, err
	}
	cxx, guarded, path := isCXX(source.language), wantsRedZones(source, flags), b.spelling(source.path)
	cmd, _, err := b.compiler(cxx, flags, b.renaming([]string{path}, flags, markedFolder(b.root)),
		firstStage(guarded), []string{"-w", "-x", source.language, path, "-o", output})
	if err != nil {
		return nil, err
	}
	cmd.Stdin = bytes.NewReader(text)
	if err = b.run("compiling "+source.title(), cmd); err == nil && guarded {
		err = b.guardVariables(cxx, output, flags)
	}
	if err != nil {
		return nil, err
	}
	return os.ReadFile(output)
}
