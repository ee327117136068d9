// Package container reads and writes .emt files: the source module, byte for byte, followed by custom
// sections. docs/formats.md describes them.
package container

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/whitelist"
)

// Version is that of the list section, which governs the others.
const Version = 1

const (
	listSection     = "emterp.list"
	bytecodeSection = "emterp.bytecode"
	filesSection    = "emterp.files"
)

// File is a program. In a plain module all but Source is nil.
type File struct {
	Source []byte
	// Modes has an entry for each function, and Suspends for each imported one.
	Modes    []whitelist.Mode
	Suspends []bool
	Bytecode []byte
	Bundles  [][]byte
}

var errDamaged = errors.New("the file is truncated or damaged: compile it again")

func checksum(parts ...[]byte) (sum uint32) {
	table := crc32.MakeTable(crc32.Castagnoli)
	for _, part := range parts {
		sum = crc32.Update(sum, table, part)
	}
	return sum
}

// WithoutLauncher skips the lines of shell that make a program executable, if it begins with some.
func WithoutLauncher(data []byte) []byte {
	if !bytes.HasPrefix(data, []byte("#!")) {
		return data
	}
	// A script has no NUL, and a module begins with one.
	return data[max(bytes.IndexByte(data, 0), 0):]
}

// Read splits a .emt file or a plain module into parts that alias data. It does not read the bundles.
func Read(data []byte) (*File, error) {
	data = WithoutLauncher(data)
	sections, err := wasm.Sections(data)
	if err != nil {
		return nil, err
	}
	f := &File{Source: data}
	var list []byte
	for _, s := range sections {
		r, name := wasm.Reader{Data: s.Data}, ""
		if s.ID == wasm.SectionCustom {
			name = r.Name()
		}
		switch contents := s.Data[r.Pos:]; {
		case list == nil && name == listSection:
			f.Source, list = data[:s.Start], contents
		case list == nil:
		case name == bytecodeSection:
			f.Bytecode = contents
		case name == filesSection:
			f.Bundles = append(f.Bundles, contents)
		default:
			return nil, errDamaged
		}
	}
	if list == nil {
		return f, nil
	}
	return f, f.readList(list)
}

func (f *File) readList(list []byte) error {
	r := wasm.Reader{Data: list}
	if version := r.U32(); version > Version {
		return fmt.Errorf("the file has format version %d, and this emterp reads up to %d: upgrade emterp", version, Version)
	}
	bundles := r.U32()
	f.Modes = wasm.Vector(&r, func() whitelist.Mode {
		mode := whitelist.Mode(r.Byte())
		if mode > whitelist.Hot {
			r.Fail(errDamaged)
		}
		return mode
	})
	f.Suspends = wasm.Vector(&r, func() bool { return r.Byte() != 0 })
	sum := checksum(f.Source, list[:r.Pos], f.Bytecode)
	if uint32(r.Fixed(4)) != sum || r.Err != nil || r.More() || int(bundles) != len(f.Bundles) {
		return errDamaged
	}
	return nil
}

// Bundle is a bundle whose size is known before it is written.
type Bundle interface {
	io.WriterTo
	Size() int64
}

// Write writes f, and after its own bundles the further ones.
func (f *File) Write(w io.Writer, further ...Bundle) (int64, error) {
	var bundles []Bundle
	for _, data := range f.Bundles {
		bundles = append(bundles, bytes.NewReader(data))
	}
	bundles = append(bundles, further...)
	var list, sections wasm.Writer
	list.U32(Version)
	list.Len(len(bundles))
	list.Len(len(f.Modes))
	for _, mode := range f.Modes {
		list.Byte(byte(mode))
	}
	list.Len(len(f.Suspends))
	for _, suspends := range f.Suspends {
		if list.Byte(0); suspends {
			list[len(list)-1] = 1
		}
	}
	sections.Custom(listSection, binary.LittleEndian.AppendUint32(list, checksum(f.Source, list, f.Bytecode)))
	sections.Custom(bytecodeSection, f.Bytecode)
	parts := []io.WriterTo{bytes.NewReader(f.Source), bytes.NewReader(sections)}
	for _, b := range bundles {
		if b.Size() > math.MaxUint32-int64(len(filesSection))-1 {
			return 0, errors.New("the preloaded files exceed the 4 GiB that a program holds: use emterp pack and --bundle")
		}
		var header wasm.Writer
		header.CustomHeader(filesSection, int(b.Size()))
		parts = append(parts, bytes.NewReader(header), b)
	}
	if buffer, grows := w.(interface{ Grow(int) }); grows { // or it would double, and copy the module, for the small parts after it
		buffer.Grow(len(f.Source) + len(sections))
	}
	var total int64
	for _, part := range parts {
		n, err := part.WriteTo(w)
		if total += n; err != nil {
			return total, err
		}
	}
	return total, nil
}
