package parse

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// FixedArguments is the attribute that the pre-pass puts on a variadic call, whose signature llir forgets.
// Its value is the number of arguments before the variable ones.
const FixedArguments = "emterp-fixed-arguments"

// Callee is the attribute of a first argument that is really the function to call.
const Callee = "emterp-callee"

// rewriter is the pre-pass. Beside dropping what llir cannot read and we do not need, it turns:
//
//	ptr                              into  i8*
//	a hexadecimal float              into  a bitcast of its bits, since llir loses NaN payloads
//	getelementptr (T, ptr P, I...)   into  bitcast ({} {T undef, i8* P, I...} to i8*), which llir does not type-check
//	a constant expression as index   into  a ptrtoint of it, the one kind that llir takes
//	a constant expression as callee  into  a first argument, where llir asks for no function type
//	splat (T V)                      into  a vector
type rewriter struct {
	lexer
	token, ahead token
	previous     string
	out          []byte
	outLine      int
	groups       []group
	nextGroup    group // for the next bracket that opens
	functions    []extent
	typesUsed    map[string]bool
	inBody       bool
	statement

	opaque     bool   // its pointers are ptr
	floatType  string // the last one named, which is that of any literal
	vectorSize string
}

// statement is an instruction, or a definition outside functions.
type statement struct {
	first     string // its first word or name, leaving out the result's
	start     int    // in out
	fixedArgs int    // one more than the fixed arguments of a variadic call
	wrappers  int    // stars and parentheses since the last comma
	typeName  string // of a type that is being defined and is no struct
	pointerAt int    // in out, of an atomicrmw's ptr
	named     bool   // a function's header has reached its name
	inCallee  bool   // a constant expression has opened the list of arguments
	byval     bool   // the present argument has that attribute
}

// group is an open bracket.
type group struct {
	open, firstComma, close string // what replaces them, if not empty
	suffix                  string
	wrappers                int
	start, commas, repeat   int
}

type extent struct {
	name        string
	first, last int // lines
	open, close int // where the body lies in out
}

func newRewriter(text string) *rewriter {
	r := &rewriter{lexer: lexer{text: text, line: 1}, outLine: 1, typesUsed: map[string]bool{}, out: make([]byte, 0, len(text))}
	for l, word := r.lexer, ""; l.more() && word != "*" && !r.opaque; r.opaque = word == "ptr" {
		word = l.next().text
	}
	r.ahead = r.next()
	return r
}

func (r *rewriter) functionAt(line int) string {
	i, _ := slices.BinarySearchFunc(r.functions, line, func(e extent, line int) int { return cmp.Compare(e.last, line) })
	if i < len(r.functions) && r.functions[i].first <= line {
		return r.functions[i].name
	}
	return ""
}

func (r *rewriter) advance() {
	r.previous, r.token, r.ahead = r.token.text, r.ahead, r.next()
}

func (r *rewriter) emit(text string) {
	for ; r.outLine < r.token.line; r.outLine++ {
		r.out = append(r.out, '\n')
	}
	r.out = append(append(r.out, text...), ' ')
	if r.token.kind != word {
		r.outLine += strings.Count(text, "\n")
	}
}

// outermost reports whether the statement has no bracket open.
func (r *rewriter) outermost() bool { return len(r.groups) == 0 }

func (r *rewriter) run() error {
	for r.ahead.kind != endOfText {
		ended := r.statementEnds()
		if r.advance(); ended {
			r.begin()
		}
		err := r.checkTypeName()
		if err != nil {
			return err
		}
		switch r.token.kind {
		case word:
			err = r.word()
		case name:
			r.name()
		case punctuation:
			err = r.punctuation()
		case unclosed:
			err = errors.New("this string or comment has no end")
		default:
			err = r.checkTarget()
			r.emit(r.token.text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// statementEnds reports whether the token ahead begins another statement. Line breaks mean nothing in IR.
func (r *rewriter) statementEnds() bool {
	switch text := r.ahead.text; {
	case !r.outermost():
		return false
	case r.ahead.kind == name && text[0] == '#':
		return strings.HasPrefix(text, "#dbg_")
	case r.ahead.kind == name:
		return r.peek().text == "="
	case r.ahead.kind != word:
		return r.inBody && (r.ahead.kind == label || text == "}")
	case slices.Contains([]string{"define", "declare", "attributes", "target", "source_filename"}, text):
		return true
	case !r.inBody || r.token.text == "atomicrmw" || r.token.text == "volatile": // these take an operator's name
		return false
	default:
		return keywords[text] == keepInstruction || keywords[text] == keepOperator && !opensConstant(r.lexer)
	}
}

// opensConstant reports whether, after an operator and its flags, a parenthesis comes rather than a type.
func opensConstant(rest lexer) bool {
	for {
		switch t := rest.next(); t.text {
		case "void", "float", "double", "fp128":
			return false
		default:
			if how := keywords[t.text]; how != keep && how < drop {
				return t.text == "("
			}
		}
	}
}

func (r *rewriter) begin() {
	r.emit("")
	r.statement = statement{start: len(r.out)}
}

func (r *rewriter) checkTarget() error {
	if text := strings.Trim(r.token.text, `"`); r.first == "triple" {
		return CheckTarget(text, "")
	}
	return nil
}

// skipGroup moves past the bracket that comes next and all that it holds.
func (r *rewriter) skipGroup() {
	for depth := 0; r.ahead.kind != endOfText; {
		switch r.advance(); r.token.text {
		case "(", "{", "[":
			depth++
		case ")", "}", "]":
			depth--
		}
		if depth == 0 {
			return
		}
	}
}

// dropStatement removes what was written of the statement, and skips the rest of it.
func (r *rewriter) dropStatement() {
	r.pointerAt = 0
	r.outLine -= bytes.Count(r.out[r.start:], []byte("\n"))
	for r.out = r.out[:r.start]; r.ahead.kind != endOfText && r.ahead.line == r.token.line && !r.statementEnds(); {
		r.skipGroup()
	}
}

// dropComma removes the comma, if any, before something that is dropped.
func (r *rewriter) dropComma() {
	if r.previous == "," && r.outermost() {
		r.out = bytes.TrimSuffix(r.out, []byte(", "))
	}
}

func (r *rewriter) name() {
	text := r.token.text
	switch {
	case text[0] == '!':
		r.metadata()
		return
	case text[0] == '$' && r.first == "", strings.HasPrefix(text, "#dbg_"),
		(r.first == "call" || r.first == "declare") && (strings.HasPrefix(text, "@llvm.dbg.") || text == "@llvm.experimental.noalias.scope.decl"):
		r.dropStatement()
		return
	case text[0] == '@' && r.first == "":
		r.first = "@"
	case text[0] == '@' && r.first == "define" && !r.named:
		r.named, r.functions = true, append(r.functions, extent{name: text, first: r.token.line, last: math.MaxInt})
	}
	r.emit(text)
}

// metadata handles a definition or an attachment.
func (r *rewriter) metadata() {
	switch {
	case r.ahead.text == "=":
		r.emit(r.token.text + " =")
		if r.advance(); r.ahead.text == "distinct" {
			r.advance()
		}
		if debugFields[r.ahead.text] == "" {
			r.dropStatement()
			return
		}
		r.node()
	case r.token.text == "!dbg" && (r.first == "define" || r.inBody && r.first != "freeze"):
		r.emit(r.token.text)
		r.node()
	default:
		r.dropComma()
		// A function's body may follow an attachment, so only a bare ! takes braces.
		if r.advance(); r.token.text == "!" || r.ahead.text == "(" {
			r.skipGroup()
		}
	}
}

// node copies a reference to a node, or a node with only the fields that we read.
func (r *rewriter) node() {
	r.advance()
	r.emit(r.token.text)
	fields := debugFields[r.token.text]
	if r.ahead.text != "(" {
		return
	}
	r.advance()
	r.emit("(")
	for separator := ""; r.ahead.kind != endOfText && r.ahead.text != ")"; {
		r.skipGroup()
		if r.token.kind == label && strings.Contains(fields, " "+r.token.text+" ") {
			r.emit(separator + r.token.text)
			r.advance()
			r.emit(r.token.text)
			separator = ","
		}
	}
	r.advance()
	r.emit(")")
}

func (r *rewriter) punctuation() error {
	text := r.token.text
	if err := r.checkDepth(); err != nil {
		return err
	}
	switch {
	case text == "{" && r.outermost() && r.first == "define" && r.named:
		r.inBody, r.statement = true, statement{}
		r.emit(text)
		r.start, r.functions[len(r.functions)-1].open = len(r.out), len(r.out)
		return nil
	case text == "}" && r.outermost() && r.inBody:
		f := &r.functions[len(r.functions)-1]
		r.inBody, f.last, f.close = false, r.token.line, len(r.out)
	case strings.Contains("([{<", text):
		r.emit(cmp.Or(r.nextGroup.open, text))
		r.nextGroup.start = len(r.out)
		r.groups, r.nextGroup = append(r.groups, r.nextGroup), group{}
		return nil
	case strings.Contains(")]}>", text) && !r.outermost():
		r.closeGroup()
		return nil
	case text == "," && r.outermost() && r.pointerAt > 0:
		r.typePointer()
	case text == "," && r.outermost() && r.first == "icmp" && r.swapOperands():
		return nil
	case text == "," && !r.outermost():
		g := &r.groups[len(r.groups)-1]
		if g.commas++; g.commas == 1 {
			text = cmp.Or(g.firstComma, text)
		}
		r.byval = r.byval && len(r.groups) > 1
	case !strings.Contains(",=*", text):
		return fmt.Errorf("unexpected %q", text)
	}
	r.emit(text)
	return nil
}

// typePointer gives an atomicrmw's pointer the type of the operand ahead, since llir takes the result's from it.
func (r *rewriter) typePointer() {
	typed := strings.Replace(r.ahead.text, "ptr", "i8*", 1) + "*"
	if r.previous == ")" { // llir checks the type of a constant expression
		r.out = slices.Insert(r.out, r.pointerAt, []byte(typed+" bitcast (")...)
		r.out = append(r.out, "to "+typed+") "...)
	} else {
		r.out = slices.Replace(r.out, r.pointerAt, r.pointerAt+len("i8*"), []byte(typed)...)
	}
	r.pointerAt = 0
}

// swapOperands mirrors `icmp P ptr NAME, EXPRESSION`, because llir wants the expression to have the
// type that it has inferred for the name. It reports whether this is such a comparison.
func (r *rewriter) swapOperands() bool {
	head, found := bytes.CutSuffix(r.out, []byte(" i8* "+r.previous+" "))
	if !found || !r.opaque || keywords[r.ahead.text] != keepOperator && r.ahead.text != "blockaddress" {
		return false
	}
	if order := &head[len(head)-2]; *order == 'g' || *order == 'l' {
		*order ^= 'g' ^ 'l'
	}
	r.out, r.nextGroup.suffix = r.out[:len(head)+len(" i8* ")], ", "+r.previous
	return true
}

func (r *rewriter) closeGroup() {
	g := r.groups[len(r.groups)-1]
	r.groups = r.groups[:len(r.groups)-1]
	if g.repeat > 1 {
		element := strings.ReplaceAll(string(r.out[g.start:]), "\n", " ")
		r.emit(strings.Repeat(","+element, g.repeat-1))
	}
	r.emit(cmp.Or(g.close, r.token.text) + g.suffix)
	if r.inCallee && r.outermost() {
		if r.inCallee, r.nextGroup.open = false, ","; r.peek().text == ")" {
			r.nextGroup.open = " "
		}
	}
	if r.first != "call" || !r.outermost() || r.token.text != ")" || r.ahead.text == "*" || r.ahead.text == "(" {
		return
	}
	if r.previous == "..." {
		r.fixedArgs = g.commas + 1
	} else if r.fixedArgs > 0 {
		r.emit(fmt.Sprintf(`%q="%d"`, FixedArguments, r.fixedArgs-1))
		r.fixedArgs = 0
	}
}
