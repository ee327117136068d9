package lower

import (
	"cmp"
	"path"
	"path/filepath"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/metadata"

	"github.com/emterp/emterp/internal/frontend/llvm/object"
	"github.com/emterp/emterp/internal/sys/sourcedir"
)

// debugNode returns what an instruction or a function has as !dbg, or nil.
func debugNode(owner any) metadata.MDNode {
	if o, ok := owner.(interface{ MDAttachments() []*metadata.Attachment }); ok {
		for _, attachment := range o.MDAttachments() {
			if attachment.Name == "dbg" {
				return attachment.Node
			}
		}
	}
	return nil
}

func (l *lowerer) fileName(f *metadata.DIFile, otherwise string) string {
	if f == nil {
		return otherwise
	}
	if l.files[f] == "" {
		l.files[f] = f.Filename
		if !path.IsAbs(f.Filename) && !filepath.IsAbs(f.Filename) {
			l.files[f] = path.Join(l.directory(f), f.Filename)
		}
	}
	return cmp.Or(l.files[f], otherwise)
}

// directory returns a file's folder. `emterp cc` gives it as seen from the IR's own.
func (l *lowerer) directory(f *metadata.DIFile) string {
	if sourcedir.Under(f.Directory) {
		return path.Join(l.unit.folder, f.Directory)
	}
	return f.Directory
}

// source returns where f is defined, or nil if the IR does not say.
func (l *lowerer) source(f *ir.Func) *object.Source {
	d, ok := debugNode(f).(*metadata.DISubprogram)
	if !ok {
		return nil
	}
	unit := cmp.Or(l.unit.module.SourceFilename, filepath.Base(l.unit.name))
	s := &object.Source{Unit: unit, Name: cmp.Or(d.Name, object.DisplayName(f.GlobalName))}
	s.File, s.Line = l.fileName(d.File, unit), uint32(d.Line)
	if d.File != nil && sourcedir.Under(d.File.Directory) {
		s.Unit, s.CompDir = s.File, sourcedir.Root
	}
	s.Rows = []object.Row{{Position: object.Position{File: s.File, Line: uint32(cmp.Or(d.ScopeLine, d.Line))}}}
	return s
}

// locateSource sets the position of what an instruction becomes. Line zero means that it has none.
func (l *lowerer) locateSource(instruction any, function *object.Source) {
	if function == nil {
		return
	}
	l.Position = nil
	location, ok := debugNode(instruction).(*metadata.DILocation)
	if !ok || location.Line == 0 {
		return
	}
	var file *metadata.DIFile
	switch scope := location.Scope.(type) {
	case *metadata.DISubprogram:
		file = scope.File
	case *metadata.DILexicalBlock:
		file = scope.File
	case *metadata.DILexicalBlockFile:
		file = scope.File
	}
	l.Position = &object.Position{File: l.fileName(file, function.File), Line: uint32(location.Line), Column: uint32(location.Column)}
}
