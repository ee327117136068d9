package translate

import (
	"reflect"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/metadata"
)

// lineInfo has LLVM write a line table whose lines are offsets in the source module.
type lineInfo struct {
	unit      *metadata.DICompileUnit
	signature *metadata.DISubroutineType
}

func tuple(fields ...metadata.Field) *metadata.Tuple {
	return &metadata.Tuple{MetadataID: -1, Fields: fields}
}

// keepLines begins a line table, if the source has one that makes offsets worth knowing.
func (u *unit) keepLines() {
	if !u.m.HasLines() {
		return
	}
	u.rewriter.NotesOrigins = true
	file := &metadata.DIFile{MetadataID: -1, Filename: "module"}
	u.lines = &lineInfo{
		&metadata.DICompileUnit{MetadataID: -1, Distinct: true, Language: enum.DwarfLangC, File: file, EmissionKind: enum.EmissionKindLineTablesOnly},
		&metadata.DISubroutineType{MetadataID: -1, Types: tuple()},
	}
	const keep = 2 // what linking two modules does with the flag
	version := tuple(i32(keep), &metadata.String{Value: "Debug Info Version"}, i32(3))
	u.out.MetadataDefs = append(u.out.MetadataDefs, file, u.lines.unit, u.lines.signature, version)
	u.out.NamedMetadataDefs = map[string]*metadata.NamedDef{
		"llvm.dbg.cu":       {Name: "llvm.dbg.cu", Nodes: []metadata.Node{u.lines.unit}},
		"llvm.module.flags": {Name: "llvm.module.flags", Nodes: []metadata.Node{version}},
	}
}

// locations is how far a function's instructions have been given theirs.
type locations struct {
	scope *metadata.DISubprogram
	count int // of the current block's instructions
}

func (f *function) beginLines() {
	if f.lines == nil {
		return
	}
	f.located.scope = &metadata.DISubprogram{
		MetadataID: -1, Distinct: true, Name: f.fn.Name(), File: f.lines.unit.File, Type: f.lines.signature,
		SPFlags: enum.DISPFlagDefinition, Unit: f.lines.unit,
	}
	f.out.MetadataDefs = append(f.out.MetadataDefs, f.located.scope)
	f.fn.Metadata = ir.Metadata{{Name: "dbg", Node: f.located.scope}}
}

// locate gives the newest instructions the offset of the one that is being translated.
func (f *function) locate() {
	if f.lines == nil || f.located.count == len(f.Insts) {
		return
	}
	line := int64(f.body.Origins.Source(f.w.Offset))
	location := reflect.ValueOf(ir.Metadata{{Name: "dbg", Node: &metadata.DILocation{MetadataID: -1, Line: line, Scope: f.located.scope}}})
	for _, instruction := range f.Insts[f.located.count:] {
		reflect.ValueOf(instruction).Elem().FieldByName("Metadata").Set(location) // they share no method that sets it
	}
	f.located.count = len(f.Insts)
}

func (f *function) switchBlock(to *ir.Block) {
	f.locate()
	f.Block, f.located.count = to, len(to.Insts)
}
