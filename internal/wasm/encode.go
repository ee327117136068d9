package wasm

import "slices"

// Encode writes the module in the binary format. It does not update Func.Offset.
func (m *Module) Encode() []byte {
	code := 0
	for i := range m.Funcs {
		code += len(m.Funcs[i].Code) + len(m.Funcs[i].Name) + 16 // with room for its other parts
	}
	out := append(make(Writer, 0, len(Header)+code+code/16), Header...)
	var s vectorWriter
	for _, t := range m.Types {
		s.next().Byte(0x60)
		s.types(t.Params)
		s.types(t.Results)
	}
	s.flush(&out, SectionType)
	m.encodeImports(&s)
	s.flush(&out, SectionImport)
	m.encodeDefinitions(&out)
	for _, e := range m.Exports {
		s.next().Name(e.Name)
		s.Byte(byte(e.Kind))
		s.U32(e.Index)
	}
	s.flush(&out, SectionExport)
	if m.Start != nil {
		out.Section(SectionStart, number(*m.Start))
	}
	for _, e := range m.Elems {
		s.elem(e)
	}
	s.flush(&out, SectionElem)
	if m.hasDataCount || slices.ContainsFunc(m.Datas, func(d Data) bool { return d.Mode == Passive }) {
		out.Section(SectionDataCount, number(uint32(len(m.Datas))))
	}
	s.Writer = slices.Grow(s.Writer, code)
	for _, f := range m.Funcs[m.ImportedFuncs():] {
		var locals Writer
		locals.Locals(f.Locals)
		s.next().Len(len(locals) + len(f.Code))
		s.Raw(locals)
		s.Raw(f.Code)
	}
	s.flush(&out, SectionCode)
	for _, d := range m.Datas {
		s.next().Byte(byte(d.Mode))
		if d.Mode == Active {
			s.expression(d.Offset)
		}
		s.Sized(d.Bytes)
	}
	s.flush(&out, SectionData)
	m.encodeNames(&out)
	for _, c := range m.Customs {
		out.Custom(c.Name, c.Data)
	}
	return out
}

func number(n uint32) (w Writer) {
	w.U32(n)
	return w
}

func (m *Module) encodeImports(s *vectorWriter) {
	begin := func(from *Import, kind ExternKind) bool {
		if from != nil {
			s.next().Name(from.Module)
			s.Name(from.Name)
			s.Byte(byte(kind))
		}
		return from != nil
	}
	for _, f := range m.Funcs[:m.ImportedFuncs()] {
		begin(f.Import, ExternFunc)
		s.U32(f.Type)
	}
	for _, t := range m.Tables {
		if begin(t.Import, ExternTable) {
			s.Byte(byte(t.Elem))
			s.limits(t.Limits)
		}
	}
	for _, mem := range m.Memories {
		if begin(mem.Import, ExternMemory) {
			s.limits(mem.Limits)
		}
	}
	for _, t := range m.Tags {
		if begin(t.Import, ExternTag) {
			s.tag(t)
		}
	}
	for _, g := range m.Globals {
		if begin(g.Import, ExternGlobal) {
			s.Byte(byte(g.Type))
			s.flag(g.Mutable)
		}
	}
}

func (m *Module) encodeDefinitions(out *Writer) {
	var s vectorWriter
	for _, f := range m.Funcs[m.ImportedFuncs():] {
		s.next().U32(f.Type)
	}
	s.flush(out, SectionFunction)
	for _, t := range m.Tables {
		if t.Import == nil {
			s.next().Byte(byte(t.Elem))
			s.limits(t.Limits)
		}
	}
	s.flush(out, SectionTable)
	for _, mem := range m.Memories {
		if mem.Import == nil {
			s.next()
			s.limits(mem.Limits)
		}
	}
	s.flush(out, SectionMemory)
	for _, t := range m.Tags {
		if t.Import == nil {
			s.next()
			s.tag(t)
		}
	}
	s.flush(out, SectionTag)
	for _, g := range m.Globals {
		if g.Import == nil {
			s.next().Byte(byte(g.Type))
			s.flag(g.Mutable)
			s.expression(g.Init)
		}
	}
	s.flush(out, SectionGlobal)
}

func (m *Module) encodeNames(out *Writer) {
	var section Writer
	var s vectorWriter
	add := func(index int, name string) {
		if name != "" {
			s.next().Len(index)
			s.Name(name)
		}
	}
	for i := range m.Funcs {
		add(i, m.Funcs[i].Name)
	}
	s.flush(&section, functionNames)
	for i := range m.Globals {
		add(i, m.Globals[i].Name)
	}
	s.flush(&section, globalNames)
	if len(section) > 0 {
		out.Custom("name", section)
	}
}

// vectorWriter collects the entries of a section that is one vector.
type vectorWriter struct {
	Writer
	count uint32
}

func (s *vectorWriter) next() *Writer {
	s.count++
	return &s.Writer
}

func (s *vectorWriter) flush(out *Writer, id byte) {
	if s.count > 0 {
		count := number(s.count)
		out.Byte(id)
		out.Len(len(count) + len(s.Writer))
		out.Raw(count)
		out.Raw(s.Writer)
	}
	s.Writer, s.count = s.Writer[:0], 0
}

func (s *vectorWriter) types(types []ValType) {
	s.Len(len(types))
	for _, t := range types {
		s.Byte(byte(t))
	}
}

func (s *vectorWriter) tag(t Tag) {
	s.Byte(0)
	s.U32(t.Type)
}

func (s *vectorWriter) flag(set bool) {
	if set {
		s.Byte(1)
	} else {
		s.Byte(0)
	}
}

func (s *vectorWriter) limits(l Limits) {
	if l.Shared {
		s.Byte(3)
	} else {
		s.flag(l.HasMax)
	}
	s.U32(l.Min)
	if l.HasMax {
		s.U32(l.Max)
	}
}

func (s *vectorWriter) expression(c Const) {
	s.Const(c)
	s.Op(OpEnd)
}

func (s *vectorWriter) elem(e Elem) {
	flags := [...]byte{Active: 0, Passive: 1, Declarative: 3}[e.Mode]
	if e.Mode == Active && (e.Table != 0 || e.Type != FuncRef) {
		flags = 2
	}
	kind := byte(0)
	expressions := e.Type != FuncRef || slices.ContainsFunc(e.Items, func(c Const) bool { return c.Op != OpRefFunc })
	if expressions {
		flags, kind = flags|4, byte(e.Type)
	}
	s.next().Byte(flags)
	if flags&3 == 2 {
		s.U32(e.Table)
	}
	if e.Mode == Active {
		s.expression(e.Offset)
	}
	if flags&3 != 0 {
		s.Byte(kind)
	}
	s.Len(len(e.Items))
	for _, item := range e.Items {
		if expressions {
			s.expression(item)
		} else {
			s.U32(uint32(item.Lo))
		}
	}
}
