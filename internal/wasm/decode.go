package wasm

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// Header is how every binary module begins.
const Header = "\x00asm\x01\x00\x00\x00"

// Limits on a module, which keep memory and time proportional to its size.
const (
	MaxSignature    = 1000    // parameters, or results, of one type
	MaxLocals       = 1 << 20 // locals of one function
	MaxModuleLocals = 1 << 24 // locals of all functions together
	MaxModuleValues = 1 << 23 // parameters and results of all functions together
	MaxFuncs        = 1 << 19
	MaxImports      = 1 << 13 // imported functions
	MaxTypes        = 1 << 13 // different signatures
	MaxGlobals      = 1 << 20
	MaxTables       = 100
	MaxOperands     = 1 << 20 // height of a function's operand stack
)

// The section IDs.
const (
	SectionCustom byte = iota
	SectionType
	SectionImport
	SectionFunction
	SectionTable
	SectionMemory
	SectionGlobal
	SectionExport
	SectionStart
	SectionElem
	SectionCode
	SectionData
	SectionDataCount
	SectionTag
)

var (
	sectionOrder = []byte{1, 2, 3, 4, 5, 13, 6, 7, 8, 9, 12, 10, 11}
	sectionNames = [...]string{
		"custom", "type", "import", "function", "table", "memory", "global", "export", "start", "element", "code", "data", "data count", "tag",
	}
)

// ErrNotWasm reports input that does not begin as a binary module does.
var ErrNotWasm = errors.New("not a WebAssembly binary module")

var errNotLowered = errors.New("the module has exceptions, tail calls or atomics, and has not been lowered")

// Parse decodes and validates a module of WebAssembly 2.0. Package lowering has the Parse for modules from users.
func Parse(data []byte) (*Module, error) {
	m, err := Decode(data)
	if err != nil {
		return nil, err
	}
	if err := m.Validate(); err != nil {
		return nil, err
	}
	if m.UsesProposals() {
		return nil, errNotLowered
	}
	return m, nil
}

// Section is one section of a module; Start and End bound it in the file, header included.
type Section struct {
	ID         byte
	Data       []byte
	Start, End int
}

// Sections splits a module into its sections without reading their contents.
func Sections(data []byte) ([]Section, error) {
	switch {
	case bytes.HasPrefix(data, []byte("\x00asm\x0d\x00\x01\x00")):
		return nil, &UnsupportedError{"component model"}
	case !bytes.HasPrefix(data, []byte(Header)):
		return nil, ErrNotWasm
	}
	var sections []Section
	for r := (Reader{Data: data, Pos: len(Header)}); r.More(); {
		s := Section{Start: r.Pos}
		s.ID = r.Byte()
		s.Data = r.Bytes(r.U32())
		s.End = r.Pos
		if r.Err != nil {
			return nil, fmt.Errorf("section at byte %d: %w", s.Start, r.Err)
		}
		sections = append(sections, s)
	}
	return sections, nil
}

type decoder struct {
	Reader
	m                         *Module
	bodies, locals, dataCount int
	names                     []byte
}

// Shell returns a module that has only the Source, Digest and Customs of one. It takes next to no time.
func Shell(data []byte) (*Module, error) {
	sections, err := Sections(data)
	d := decoder{m: &Module{Source: data, Digest: digestOf(data)}}
	for _, s := range sections {
		if d.Reader = (Reader{Data: s.Data}); s.ID == SectionCustom {
			d.section(s.ID)
		}
	}
	return d.m, err
}

// digestOf returns a module's Digest, which is worked out when first called.
func digestOf(data []byte) func() [sha256.Size]byte {
	return sync.OnceValue(func() [sha256.Size]byte { return sha256.Sum256(data) })
}

// Decode reads a module's structure. It does not look into function bodies: Validate does.
func Decode(data []byte) (*Module, error) {
	sections, err := Sections(data)
	if err != nil {
		return nil, err
	}
	d := decoder{m: &Module{Source: data, Digest: digestOf(data)}}
	last := -1
	for _, s := range sections {
		if s.ID != SectionCustom {
			rank := slices.Index(sectionOrder, s.ID)
			if rank <= last {
				return nil, fmt.Errorf("section %d at byte %d is unknown, repeated or out of order", s.ID, s.Start)
			}
			last = rank
		}
		d.Reader = Reader{Data: s.Data}
		d.section(s.ID)
		d.m.NamesExnRef = d.m.NamesExnRef || d.sawExnRef
		if d.More() {
			d.Failf("bytes are left over")
		}
		if d.Err != nil {
			return nil, fmt.Errorf("%s section: %w", sectionNames[s.ID], d.Err)
		}
	}
	m := d.m
	if d.bodies != len(m.Funcs)-m.ImportedFuncs() {
		return nil, errors.New("the function and code sections differ in length: the file is truncated or damaged")
	}
	if m.hasDataCount && d.dataCount != len(m.Datas) {
		return nil, errors.New("the data count and data sections differ in length: the file is truncated or damaged")
	}
	m.readNames(d.names)
	m.NullGuard = m.findNullGuard()
	return m, nil
}

func (d *decoder) section(id byte) {
	m, r := d.m, &d.Reader
	switch id {
	case SectionCustom:
		name := r.Name()
		if rest := r.Bytes(uint32(len(r.Data) - r.Pos)); name == "name" {
			d.names = rest
		} else {
			m.Customs = append(m.Customs, Custom{name, rest})
		}
	case SectionType:
		m.Types = Vector(r, d.funcType)
	case SectionImport:
		Vector(r, d.importEntry)
	case SectionFunction:
		types := Vector(r, r.U32)
		m.Funcs = slices.Grow(m.Funcs, len(types))
		for _, t := range types {
			m.Funcs = append(m.Funcs, Func{Type: t})
		}
	case SectionTable:
		m.Tables = append(m.Tables, Vector(r, d.table)...)
	case SectionMemory:
		m.Memories = append(m.Memories, Vector(r, func() Memory { return Memory{Limits: d.limits()} })...)
	case SectionTag:
		m.Tags = append(m.Tags, Vector(r, d.tag)...)
	case SectionGlobal:
		m.Globals = append(m.Globals, Vector(r, func() Global {
			g := d.globalType()
			g.Init = d.constant()
			return g
		})...)
	case SectionExport:
		m.Exports = Vector(r, func() Export { return Export{r.Name(), ExternKind(r.Byte()), r.U32()} })
	case SectionStart:
		m.Start = new(r.U32())
	case SectionElem:
		m.Elems = Vector(r, d.elem)
	case SectionDataCount:
		m.hasDataCount, d.dataCount = true, int(r.U32())
	case SectionCode:
		defined := m.Funcs[m.ImportedFuncs():]
		if d.bodies = r.Count(); d.bodies != len(defined) {
			r.Failf("%d bodies for %d functions", d.bodies, len(defined))
		}
		for i := 0; i < len(defined) && r.Err == nil; i++ {
			d.body(&defined[i])
		}
	case SectionData:
		m.Datas = Vector(r, d.data)
	}
}

func (d *decoder) funcType() FuncType {
	switch form := d.Byte(); form {
	case 0x60:
	case 0x4e, 0x4f, 0x50, 0x5e, 0x5f:
		d.unsupported("garbage collection")
	default:
		d.Failf("unknown type form %#x", form)
	}
	t := FuncType{Vector(&d.Reader, d.valType), Vector(&d.Reader, d.valType)}
	if max(len(t.Params), len(t.Results)) > MaxSignature {
		d.Failf("a type has more than %d parameters or results", MaxSignature)
	}
	return t
}

func (d *decoder) importEntry() *Import {
	m, from := d.m, &Import{Module: d.Name(), Name: d.Name()}
	switch kind := ExternKind(d.Byte()); kind {
	case ExternFunc:
		m.Funcs = append(m.Funcs, Func{Type: d.U32(), Import: from})
	case ExternTable:
		t := d.table()
		t.Import = from
		m.Tables = append(m.Tables, t)
	case ExternMemory:
		m.Memories = append(m.Memories, Memory{d.limits(), from})
	case ExternGlobal:
		g := d.globalType()
		g.Import = from
		m.Globals = append(m.Globals, g)
	case ExternTag:
		m.Tags = append(m.Tags, Tag{d.tag().Type, from})
	default:
		d.Failf("unknown import kind %d", kind)
	}
	return from
}

func (d *decoder) tag() Tag {
	if attribute := d.Byte(); attribute != 0 {
		d.Failf("unknown tag attribute %d", attribute)
	}
	return Tag{Type: d.U32()}
}

func (d *decoder) table() Table { return Table{Elem: d.refType(), Limits: d.limits()} }

func (d *decoder) limits() Limits {
	flags := d.Byte()
	switch {
	case flags > 7:
		d.Failf("unknown limits flags %#x", flags)
	case flags&4 != 0:
		d.unsupported("memory64")
	case flags == 2:
		d.Failf("a shared memory must have a maximum")
	}
	l := Limits{Min: d.U32(), HasMax: flags&1 != 0, Shared: flags&2 != 0}
	if l.HasMax {
		l.Max = d.U32()
	}
	return l
}

func (d *decoder) globalType() Global {
	t, mutability := d.valType(), d.Byte()
	if mutability > 1 {
		d.Failf("unknown mutability %d", mutability)
	}
	return Global{Type: t, Mutable: mutability == 1}
}

func (d *decoder) elem() Elem {
	const notActive, explicit, expressions = 1, 2, 4
	e, flags := Elem{Type: FuncRef}, d.U32()
	switch {
	case flags > 7:
		d.Failf("unknown segment flags %d", flags)
	case flags&notActive == 0:
		if flags&explicit != 0 {
			e.Table = d.U32()
		}
		e.Offset = d.constant()
	case flags&explicit == 0:
		e.Mode = Passive
	default:
		e.Mode = Declarative
	}
	typed := flags&(notActive|explicit) != 0
	if flags&expressions != 0 {
		if typed {
			e.Type = d.refType()
		}
		e.Items = Vector(&d.Reader, d.constant)
		return e
	}
	if typed && d.Byte() != 0 {
		d.Failf("unknown element kind")
	}
	e.Items = Vector(&d.Reader, func() Const { return Const{Op: OpRefFunc, Lo: uint64(d.U32())} })
	return e
}

func (d *decoder) data() Data {
	var segment Data
	switch flags := d.U32(); flags {
	case 0, 2:
		if flags == 2 && d.U32() != 0 {
			d.unsupported("multiple memories")
		}
		segment.Offset = d.constant()
	case 1:
		segment.Mode = Passive
	default:
		d.Failf("unknown segment flags %d", flags)
	}
	segment.Bytes = d.Bytes(d.U32())
	return segment
}

func (d *decoder) body(f *Func) {
	r := Reader{Data: d.Bytes(d.U32())}
	for range r.Count() {
		n, t := int(r.U32()), r.valType()
		if d.locals += n; len(f.Locals)+n > MaxLocals || d.locals > MaxModuleLocals {
			r.Failf("too many locals: the limits are %d a function and %d a module", MaxLocals, MaxModuleLocals)
			break
		}
		f.Locals = append(f.Locals, slices.Repeat([]ValType{t}, n)...)
	}
	d.sawExnRef = d.sawExnRef || r.sawExnRef
	f.Code = r.Data[r.Pos:]
	f.Offset = uint32(d.Pos - len(f.Code))
	if r.Err != nil {
		d.Fail(r.Err)
	}
}

// The subsections of "name" that a Module keeps.
const (
	functionNames = 1
	globalNames   = 7
)

// readNames keeps what it can: a damaged name section does not make a module invalid.
func (m *Module) readNames(section []byte) {
	for outer := (Reader{Data: section}); outer.More(); {
		id := outer.Byte()
		r := Reader{Data: outer.Bytes(outer.U32())}
		for n := r.Count(); n > 0 && (id == functionNames || id == globalNames); n-- {
			switch index, name := int(r.U32()), r.Name(); {
			case r.Err != nil:
				return
			case id == functionNames && index < len(m.Funcs):
				m.Funcs[index].Name = name
			case id == globalNames && index < len(m.Globals):
				m.Globals[index].Name = name
			}
		}
	}
}
