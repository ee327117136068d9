// Package parse reads textual LLVM IR with llir. That library knows LLVM 14's syntax and skips words
// that it does not know, so a pre-pass first checks every word and rewrites newer IR, line for line.
package parse

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/llir/ll"
	"github.com/llir/ll/ast"
	"github.com/llir/llvm/asm"
	"github.com/llir/llvm/ir"

	"github.com/emterp/emterp/internal/sys/textfile"
)

// MaxSize bounds a file. llir needs about twenty times as much memory.
const MaxSize = 256 << 20

const emitCommand = "emterp cc -S -emit-llvm FILE.c (or clang --target=wasm32-wasi -S -emit-llvm FILE.c)"

// Error is a problem in the IR. Line and In may be unknown.
type Error struct {
	File string
	Line int
	In   string // the function or variable, with its @
	Err  error
}

func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place += fmt.Sprint(":", e.Line)
	}
	if e.In != "" {
		place += ": in " + e.In
	}
	return place + ": " + e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

// File is a parsed file.
type File struct {
	Module *ir.Module
	text   string // after the pre-pass
}

// CheckTarget refuses IR for anything but wasm32. Either argument may be empty.
func CheckTarget(triple, layout string) error {
	switch {
	case triple != "" && !strings.HasPrefix(triple, "wasm32"):
		return fmt.Errorf("this IR is for %s, not wasm32: make it with %s", triple, emitCommand)
	case layout != "" && (!strings.Contains(layout, "p:32:32") || slices.ContainsFunc(strings.Split(layout, "-"), foreignRule)):
		return fmt.Errorf("the data layout of this IR is not wasm32's: make it with %s", emitCommand)
	}
	return nil
}

var alignmentRule = regexp.MustCompile(`^[ifv](\d+):(\d+)`)

// foreignRule reports whether part of a data layout would place values where no wasm32 target does.
func foreignRule(rule string) bool {
	m := alignmentRule.FindStringSubmatch(rule)
	return rule == "E" || m != nil && m[1] != m[2] && !slices.Contains([]string{"i1:8", "i128:64", "f128:64"}, m[0])
}

// Parse reads one file. Its errors are of type *Error.
func Parse(name string, text []byte) (*File, error) {
	switch {
	case bytes.HasPrefix(text, []byte("BC\xc0\xde")), bytes.HasPrefix(text, []byte("\xde\xc0\x17\x0b")):
		return nil, &Error{File: name, Err: fmt.Errorf("this is LLVM bitcode: turn it into text with llvm-dis FILE.bc, or make text with %s", emitCommand)}
	case len(text) > MaxSize:
		return nil, &Error{File: name, Err: fmt.Errorf("a file of IR is limited to %d MiB: split it with llvm-split", MaxSize>>20)}
	}
	r := newRewriter(textfile.Decode(text))
	if err := r.run(); err != nil {
		return nil, &Error{name, r.token.line, r.functionAt(r.token.line), err}
	}
	f := &File{text: string(r.out)}
	var err error
	if f.Module, err = translate(f.text); err != nil {
		line, err := r.explain(f.text, err)
		return nil, &Error{name, line, r.functionAt(line), err}
	}
	return f, nil
}

func translate(text string) (m *ir.Module, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("malformed IR: %v", r)
		}
	}()
	return asm.ParseString("", text)
}

var quotedName = regexp.MustCompile(`"([%@!$][-\w.$]+)"`)

// explain finds the line of one of llir's errors, which give at most the names involved.
func (r *rewriter) explain(text string, err error) (int, error) {
	if syntax, ok := errors.AsType[ll.SyntaxError](err); ok {
		if syntax.Offset >= syntax.Endoffset {
			return r.token.line, errors.New("the file ends too soon")
		}
		return syntax.Line, fmt.Errorf("unexpected %.40q", text[syntax.Offset:syntax.Endoffset])
	}
	message, _, _ := strings.Cut(err.Error(), "\n")
	line := r.firstMention(text, quotedName.FindAllStringSubmatch(message, 2))
	if line == 0 {
		line = r.culprit(text, err)
	}
	return line, fmt.Errorf("%.300s", message)
}

// firstMention returns the first line that holds a name, within the function that a second name gives.
func (r *rewriter) firstMention(text string, names [][]string) int {
	for l := (lexer{text: text, line: 1}); l.more() && names != nil; {
		t := l.next()
		if t.text == names[0][1] && (len(names) == 1 || names[1][1][0] != '@' || r.functionAt(t.line) == names[1][1]) {
			return t.line
		}
	}
	return 0
}

// culprit returns the first line of the function without whose body an error goes away, or zero.
func (r *rewriter) culprit(text string, cause error) int {
	if slices.ContainsFunc(r.functions, func(f extent) bool { return f.close == 0 }) {
		return 0
	}
	needed := sort.Search(len(r.functions), func(kept int) bool {
		var trial strings.Builder
		at := 0
		for _, f := range r.functions[kept:] {
			trial.WriteString(text[at:f.open] + "unreachable ")
			at = f.close
		}
		_, err := translate(trial.String() + text[at:])
		return err != nil && err.Error() == cause.Error()
	})
	if needed == 0 {
		return 0
	}
	return r.functions[needed-1].first
}

// Place names part of a module by its order of appearance.
type Place struct {
	Kind  PlaceKind
	Index int
	// Block is -1 for a function as a whole. A block's terminator follows its instructions.
	Block, Instruction int
}

// PlaceKind is the list of the module that a Place indexes.
type PlaceKind byte

// The kinds of places.
const (
	Function PlaceKind = iota
	Variable
	Alias
)

// Line returns the line of a place, or zero. It parses again, because llir keeps no positions.
func (f *File) Line(p Place) int {
	tree, err := ast.Parse("", f.text)
	if err != nil {
		return 0
	}
	var lists [Alias + 1][]ast.LlvmNode
	for _, entity := range ast.ToLlvmNode(tree.Root()).(*ast.Module).TopLevelEntities() {
		switch entity.(type) {
		case *ast.FuncDef, *ast.FuncDecl:
			lists[Function] = append(lists[Function], entity)
		case *ast.GlobalDecl:
			lists[Variable] = append(lists[Variable], entity)
		case *ast.IndirectSymbolDef:
			lists[Alias] = append(lists[Alias], entity)
		}
	}
	node := lists[p.Kind][p.Index]
	if def, ok := node.(*ast.FuncDef); ok && p.Block >= 0 {
		block := def.Body().Blocks()[p.Block]
		node = block.Term()
		if list := block.Insts(); p.Instruction < len(list) {
			node = list[p.Instruction]
		}
	}
	line, _ := node.LlvmNode().LineColumn()
	return line
}
