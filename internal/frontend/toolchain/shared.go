package toolchain

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// linkShared makes the archive that stands in for a shared library. It takes in the members of the libraries
// that it is linked with, since a program that uses a shared library does not name those.
func (b *builder) linkShared(inputs []linkInput) ([]byte, error) {
	output, err := b.scratch("shared.a")
	if err != nil {
		return nil, err
	}
	args := []string{"qcsL", output}
	for _, input := range inputs {
		if input.arg != "" {
			continue
		}
		if err := newSymbols().read(input.data); err != nil {
			return nil, fmt.Errorf("%s: %w", input.name, err)
		}
		path, err := b.scratchFile(input.name, input.data)
		if err != nil {
			return nil, err
		}
		args = append(args, path)
	}
	if err := b.run("archiving", command(b.ctx, b.c.Archiver, args)); err != nil {
		return nil, err
	}
	return os.ReadFile(output)
}

// yieldToProgram lets a program define a name that a library defines too, where that library would be
// a shared one on the host. Old programs have their own LINES, for example. It changes the libraries in place.
func yieldToProgram(inputs []linkInput) error {
	var libraries, objects []linkInput
	for _, input := range inputs {
		switch {
		case !bytes.HasPrefix(input.data, []byte(archiveMagic)):
			objects = append(objects, input)
		case standsForShared(input.name):
			libraries = append(libraries, input)
		}
	}
	if len(libraries) == 0 {
		return nil
	}
	eachDefinition := func(inputs []linkInput, visit func(objectSymbol)) error {
		return eachInputObject(inputs, func(o *objectFile) {
			for _, s := range o.symbols {
				if (s.kind == symbolFunction || s.kind == symbolData) && s.flags&(flagUndefined|flagLocal|flagWeak) == 0 {
					visit(s)
				}
			}
		})
	}
	own := map[string]bool{}
	if err := eachDefinition(objects, func(s objectSymbol) { own[s.name] = true }); err != nil {
		return err
	}
	return eachDefinition(libraries, func(s objectSymbol) {
		if own[s.name] {
			*s.lowFlags |= flagWeak
		}
	})
}

// standsForShared reports whether an archive is named as a shared library, or is an installed one.
func standsForShared(path string) bool {
	if match := libraryFile.FindStringSubmatch(filepath.Base(path)); match != nil && match[2] != ".a" {
		return true
	}
	prefix, err := Prefix()
	target, _ := os.Readlink(path) // a build has other names for curses
	return err == nil && (isBelow(prefix, path) || isBelow(prefix, target))
}

// isIndexed reports whether an archive of wasm objects has an index with symbols in it.
// A tool that does not know such objects leaves the index out, or empty.
func isIndexed(archive []byte) bool {
	const start = len(archiveMagic) + 60
	return len(archive) >= start+4 && strings.TrimSpace(string(archive[len(archiveMagic):][:16])) == "/" &&
		binary.BigEndian.Uint32(archive[start:]) > 0
}
