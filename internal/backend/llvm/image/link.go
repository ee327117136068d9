package image

import (
	"bytes"
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/emterp/emterp/internal/backend/llvm/abi"
)

var le = binary.LittleEndian

var errMalformed = errors.New("the object is malformed")

// maxAlignment is that of a page, at whose start an image is placed.
const maxAlignment = 4096

// object is one ELF file on its way into an image.
type object struct {
	*elf.File
	symbols []elf.Symbol
	placed  map[elf.SectionIndex]int // the offsets of its sections in the image
}

type linker struct {
	Image
	machine elf.Machine
	defined map[string]int
}

// Link joins objects. A function that none of them defines becomes one of the Imports.
func Link(files [][]byte) (*Image, error) {
	l := &linker{defined: map[string]int{}}
	objects := make([]*object, len(files))
	for i, file := range files {
		o, err := l.place(file)
		if err != nil {
			return nil, fmt.Errorf("reading the compiler's output: %w", err)
		}
		objects[i] = o
	}
	for _, o := range objects {
		if err := errors.Join(l.relocate(o), l.readFrames(o), l.readLines(o)); err != nil {
			return nil, fmt.Errorf("linking the compiler's output: %w", err)
		}
	}
	if len(l.Text) > math.MaxInt32 {
		return nil, errors.New("the machine code exceeds 2 GiB")
	}
	slices.SortStableFunc(l.Symbols, func(a, b Symbol) int { return cmp.Compare(a.Offset, b.Offset) })
	// Cold functions lie in a section of their own, but are described among the others.
	slices.SortStableFunc(l.Frames, func(a, b Row) int { return cmp.Compare(a.Offset, b.Offset) })
	return &l.Image, nil
}

func (l *linker) align(to int) int {
	l.Text = append(l.Text, make([]byte, -len(l.Text)&(to-1))...)
	return len(l.Text)
}

// place copies an object's code and constants into the image.
func (l *linker) place(file []byte) (o *object, err error) {
	o = &object{placed: map[elf.SectionIndex]int{}}
	if o.File, err = elf.NewFile(bytes.NewReader(file)); err != nil {
		return nil, err
	}
	if o.symbols, err = o.Symbols(); err != nil {
		return nil, err
	}
	if l.machine = o.Machine; !o.isPlain(len(file)) {
		return nil, errMalformed
	}
	for i, s := range o.Sections {
		if s.Flags&elf.SHF_ALLOC == 0 || s.Name == ".eh_frame" || s.Size == 0 {
			continue
		}
		data, err := s.Data()
		if err != nil || s.Flags&elf.SHF_WRITE != 0 || s.Addralign > maxAlignment {
			return nil, errors.Join(fmt.Errorf("section %s cannot be loaded", s.Name), err)
		}
		const cacheLine = 64
		o.placed[elf.SectionIndex(i)] = l.align(max(int(s.Addralign), cacheLine))
		l.Text = append(l.Text, data...)
	}
	for _, s := range o.symbols {
		if start, ok := o.placed[s.Section]; ok && elf.ST_TYPE(s.Info) == elf.STT_FUNC {
			if s.Name == "" || s.Value > o.Sections[s.Section].Size {
				return nil, errMalformed
			}
			l.defined[s.Name] = start + int(s.Value)
			l.Symbols = append(l.Symbols, symbolOf(s.Name, start+int(s.Value)))
		}
	}
	return o, nil
}

// isPlain reports whether the object is of 64 bits, and has no more in its sections than in its file.
func (o *object) isPlain(size int) bool {
	left := uint64(size)
	for _, s := range o.Sections {
		if s.Size > left {
			return false
		}
		left -= s.Size
	}
	return o.Class == elf.ELFCLASS64 && o.Data == elf.ELFDATA2LSB
}

func symbolOf(name string, offset int) Symbol {
	index, err := strconv.ParseUint(name[1:], 10, 32)
	if err != nil {
		return Symbol{Offset: uint32(offset)}
	}
	return Symbol{uint32(offset), uint32(name[0]), uint32(index)}
}

// relocation is one of an object's, with the offset in the image that it refers to.
type relocation struct {
	at, target int
	kind       uint32
}

// patchSize is how many bytes each kind of relocation changes.
const patchSize = 4

// relocations returns those of a section. Their at counts from its start.
func (l *linker) relocations(o *object, section int) (list []relocation, err error) {
	for _, s := range o.Sections {
		if s.Type != elf.SHT_RELA || int(s.Info) != section { //nolint:misspell // ELF's name
			continue
		}
		data, err := s.Data()
		if err != nil {
			return nil, err
		}
		entrySize, size := binary.Size(elf.Rela64{}), o.Sections[section].Size
		if len(data)%entrySize != 0 {
			return nil, errMalformed
		}
		for entry := range slices.Chunk(data, entrySize) {
			at, info := le.Uint64(entry), le.Uint64(entry[8:])
			symbol := int(elf.R_SYM64(info)) - 1
			if at > size || size-at < patchSize || symbol < 0 || symbol >= len(o.symbols) {
				return nil, errMalformed
			}
			target, err := l.resolve(o, o.symbols[symbol])
			if err != nil {
				return nil, err
			}
			list = append(list, relocation{int(at), target + int(le.Uint64(entry[16:])), elf.R_TYPE64(info)})
		}
	}
	return list, nil
}

func (l *linker) resolve(o *object, s elf.Symbol) (int, error) {
	if start, ok := o.placed[s.Section]; ok {
		return start + int(s.Value), nil
	}
	if offset, ok := l.defined[s.Name]; ok {
		return offset, nil
	}
	if s.Name == "" || !symbolOf(s.Name, 0).Is(abi.Func) {
		return 0, fmt.Errorf("the symbol %q is undefined", s.Name)
	}
	// The other image may lie beyond a call's reach, so the call goes through a veneer.
	veneer := l.align(16)
	if l.machine == elf.EM_X86_64 {
		l.Text = append(l.Text, 0xff, 0x25, 2, 0, 0, 0, 0xcc, 0xcc) // jmp *2(%rip)
	} else {
		l.Text = le.AppendUint32(le.AppendUint32(l.Text, 0x58000050), 0xd61f0200) // ldr x16, .+8; br x16
	}
	l.Symbols = append(l.Symbols, Symbol{Offset: uint32(veneer)})
	l.Imports = append(l.Imports, symbolOf(s.Name, len(l.Text)))
	l.Text, l.defined[s.Name] = le.AppendUint64(l.Text, 0), veneer
	return veneer, nil
}

func (l *linker) relocate(o *object) error {
	for section := range o.Sections {
		start, ok := o.placed[elf.SectionIndex(section)]
		if !ok {
			continue
		}
		list, err := l.relocations(o, section)
		if err != nil {
			return err
		}
		patch := patchAMD64
		if l.machine == elf.EM_AARCH64 {
			patch = patchARM64
		}
		for _, r := range list {
			r.at += start
			if err := patch(l.Text[r.at:], r); err != nil {
				return err
			}
		}
	}
	return nil
}

func patchAMD64(place []byte, r relocation) error {
	switch kind := elf.R_X86_64(r.kind); kind {
	case elf.R_X86_64_PC32, elf.R_X86_64_PLT32:
		le.PutUint32(place, uint32(r.target-r.at))
		return nil
	default:
		return fmt.Errorf("unexpected relocation %s", kind)
	}
}

// lowBitShifts says how each instruction scales the low twelve bits of an address.
var lowBitShifts = map[elf.R_AARCH64]int{
	elf.R_AARCH64_ADD_ABS_LO12_NC: 0, elf.R_AARCH64_LDST8_ABS_LO12_NC: 0, elf.R_AARCH64_LDST16_ABS_LO12_NC: 1,
	elf.R_AARCH64_LDST32_ABS_LO12_NC: 2, elf.R_AARCH64_LDST64_ABS_LO12_NC: 3, elf.R_AARCH64_LDST128_ABS_LO12_NC: 4,
}

// patchARM64 relies on the image being placed at the start of a page.
func patchARM64(place []byte, r relocation) error {
	kind, distance := elf.R_AARCH64(r.kind), r.target-r.at
	insert := func(value, width, shift int) {
		le.PutUint32(place, le.Uint32(place)|uint32(value&(1<<width-1))<<shift)
	}
	switch shift, isLow := lowBitShifts[kind]; {
	case isLow:
		insert(r.target&0xfff>>shift, 12, 10)
	case kind == elf.R_AARCH64_ADR_PREL_PG_HI21:
		pages := r.target>>12 - r.at>>12
		insert(pages, 2, 29)
		insert(pages>>2, 19, 5)
	case kind == elf.R_AARCH64_CALL26 || kind == elf.R_AARCH64_JUMP26:
		if distance < -1<<27 || distance >= 1<<27 {
			return errors.New("the machine code exceeds the 128 MiB that a call reaches on arm64")
		}
		insert(distance>>2, 26, 0)
	case kind == elf.R_AARCH64_PREL32:
		le.PutUint32(place, uint32(distance))
	default:
		return fmt.Errorf("unexpected relocation %s", kind)
	}
	return nil
}

// readLines takes the line table, whose lines are offsets in the source module.
func (l *linker) readLines(o *object) error {
	start, placed := o.placed[elf.SectionIndex(slices.Index(o.Sections, o.Section(".text")))]
	if o.Section(".debug_line") == nil || !placed {
		return nil
	}
	data, err := o.DWARF()
	if err != nil {
		return err
	}
	unit, err := data.Reader().Next()
	if err != nil || unit == nil {
		return err
	}
	lines, err := data.LineReader(unit)
	for err == nil && lines != nil {
		var row dwarf.LineEntry
		if err = lines.Next(&row); err == nil {
			l.Lines = append(l.Lines, Row{uint32(start) + uint32(row.Address), uint32(row.Line)})
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
