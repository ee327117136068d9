package toolchain

import (
	"encoding/binary"
	"fmt"
	"os"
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

// isIndexed reports whether an archive of wasm objects has an index with symbols in it.
// A tool that does not know such objects leaves the index out, or empty.
func isIndexed(archive []byte) bool {
	const start = len(archiveMagic) + 60
	return len(archive) >= start+4 && strings.TrimSpace(string(archive[len(archiveMagic):][:16])) == "/" &&
		binary.BigEndian.Uint32(archive[start:]) > 0
}
