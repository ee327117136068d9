package toolchain

import (
	"bytes"
	"encoding/binary"
	"os"
)

// renameClashingVariables lets a program have a variable with the name of one of the C library's functions, such
// as flock or time. A native linker allows that, and wasm-ld does not once the library's object is linked for
// another reason. It changes the inputs in place.
func (b *builder) renameClashingVariables(inputs []linkInput, p *profile) error {
	variables := map[string]bool{}
	err := eachInputObject(inputs, func(o *objectFile) {
		for _, s := range o.symbols {
			if s.kind == symbolData && s.flags&(flagUndefined|flagLocal|flagExported) == 0 {
				variables[s.name] = true
			}
		}
	})
	if err != nil || len(variables) == 0 {
		return err
	}
	clashes, err := b.libraryFunctionsAmong(variables, p)
	if err != nil || len(clashes) == 0 {
		return err
	}
	rename := func(name []byte) {
		if clashes[string(name)] {
			name[0] &= 0x1f // a control character, which no name in C has
		}
	}
	for _, input := range inputs {
		for _, name := range indexedNames(input.data) {
			rename(name)
		}
	}
	return eachInputObject(inputs, func(o *objectFile) {
		for _, s := range o.symbols {
			if s.kind == symbolData && s.flags&flagLocal == 0 {
				rename(s.nameBytes)
			}
		}
	})
}

func (b *builder) libraryFunctionsAmong(names map[string]bool, p *profile) (map[string]bool, error) {
	base, err := b.runtimeArchive(runtimeLibraries[0])
	if err != nil {
		return nil, err
	}
	found := map[string]bool{}
	for _, path := range []string{base, p.libc()} {
		if path == "" {
			continue
		}
		archive, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		err = eachObject(archive, func(o *objectFile) {
			for _, s := range o.symbols {
				if s.kind == symbolFunction && s.flags&(flagUndefined|flagLocal) == 0 && names[s.name] {
					found[s.name] = true
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// indexedNames returns the names in an archive's index, pointing into it.
func indexedNames(archive []byte) [][]byte {
	if !bytes.HasPrefix(archive, []byte(archiveMagic)) || !isIndexed(archive) {
		return nil
	}
	index := archive[len(archiveMagic)+60:]
	count := int(min(int64(binary.BigEndian.Uint32(index)), int64(len(index)/4-1)))
	names := bytes.SplitN(index[4+4*count:], []byte{0}, count+1)
	return names[:len(names)-1]
}
