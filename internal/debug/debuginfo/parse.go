package debuginfo

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Expr is a parsed C expression.
type Expr struct {
	op       string // an operator, or one of "name", "literal", "cast" and "call"
	name     string
	selector string // the . or -> of a call
	value    Value  // a literal, or just the type of a cast
	operands []*Expr
}

// MaxExpression bounds the bytes of an expression, and with them its nesting.
const MaxExpression = 4096

var token = regexp.MustCompile(`^\s*(` +
	`(?:::)?[\pL_$][\pL\d_$]*(?:::[\pL_][\pL\d_]*)*` +
	`|0[xX][[:xdigit:]]+\w*|\.?\d(?:[eE][-+]|[\w.])*` +
	`|'(?:\\.|[^'\\])+'|"(?:\\.|[^"\\])*"` +
	`|->|\+\+|--|<<=?|>>=?|[-+*/%&|^<>=!]=|&&|\|\||\S)`)

var precedence = map[string]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, ">": 7, "<=": 7, ">=": 7,
	"<<": 8, ">>": 8, "@": 9, "+": 10, "-": 10, "*": 11, "/": 11, "%": 11,
}

type parser struct {
	env    *Env
	tokens []string
	err    error
}

// Parse reads an expression. The scope tells the names of types from those of variables.
func (e *Env) Parse(text string) (*Expr, error) {
	if len(text) > MaxExpression {
		return nil, fmt.Errorf("the expression is longer than %d bytes", MaxExpression)
	}
	p := parser{env: e}
	for match := token.FindStringSubmatch(text); match != nil; match = token.FindStringSubmatch(text) {
		p.tokens, text = append(p.tokens, match[1]), text[len(match[0]):]
	}
	x := p.conditional()
	if len(p.tokens) > 0 {
		p.unexpected()
	}
	return x, p.err
}

func (p *parser) peek() string {
	if len(p.tokens) == 0 {
		return ""
	}
	return p.tokens[0]
}

func (p *parser) next() (text string) {
	text, p.tokens = p.peek(), p.tokens[min(1, len(p.tokens)):]
	return text
}

func (p *parser) accept(text string) bool { return p.peek() == text && p.next() != "" }

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected()
	}
}

func (p *parser) fail(err error) {
	if p.tokens = nil; p.err == nil {
		p.err = err
	}
}

func (p *parser) unexpected() {
	switch p.peek() {
	case "":
		p.fail(errors.New("the expression ends too soon"))
	case "=":
		p.fail(errors.New("the debugger cannot change the program's state; to compare, write =="))
	case "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=":
		p.fail(fmt.Errorf("the debugger cannot change the program's state, as %s would", p.peek()))
	default:
		p.fail(fmt.Errorf("syntax error near %q", strings.Join(p.tokens[:min(len(p.tokens), 4)], " ")))
	}
}

func operation(op string, operands ...*Expr) *Expr { return &Expr{op: op, operands: operands} }

func (p *parser) conditional() *Expr {
	x := p.binary(1)
	if !p.accept("?") {
		return x
	}
	then := p.conditional()
	p.expect(":")
	return operation("?", x, then, p.conditional())
}

func (p *parser) binary(lowest int) *Expr {
	x := p.unary()
	for precedence[p.peek()] >= lowest {
		op := p.next()
		x = operation(op, x, p.binary(precedence[op]+1))
	}
	return x
}

func (p *parser) unary() *Expr {
	switch op := p.peek(); op {
	case "-", "+", "!", "~", "*", "&":
		return operation(p.next(), p.unary())
	case "sizeof":
		p.next()
		if t := p.typeInParentheses(); t != nil {
			return operation(op, &Expr{op: "literal", value: Value{Type: t}})
		}
		return operation(op, p.unary())
	}
	if t := p.typeInParentheses(); t != nil {
		return &Expr{op: "cast", value: Value{Type: t}, operands: []*Expr{p.unary()}}
	}
	for x := p.primary(); ; {
		switch p.peek() {
		case ".", "->":
			if x = operation(p.next(), x); !isName(p.peek()) {
				p.unexpected()
			}
			x.name = p.next()
		case "[":
			x = operation(p.next(), x, p.conditional())
			p.expect("]")
		case "(":
			x = p.call(x)
		default:
			return x
		}
	}
}

// call reads the arguments of a method. Only evaluation can tell whether it is one that the debugger knows.
func (p *parser) call(method *Expr) *Expr {
	if method == nil || method.op != "." && method.op != "->" {
		p.fail(errCannotCall)
		return nil
	}
	x := &Expr{op: "call", name: method.name, selector: method.op, operands: method.operands}
	if p.expect("("); p.accept(")") {
		return x
	}
	for more := true; more; more = p.accept(",") {
		x.operands = append(x.operands, p.conditional())
	}
	p.expect(")")
	return x
}

var isName = regexp.MustCompile(`^(::)?[\pL_$]`).MatchString

func (p *parser) primary() *Expr {
	switch text := p.peek(); {
	case p.accept("("):
		defer p.expect(")")
		return p.conditional()
	case isName(text):
		return &Expr{op: "name", name: p.next()}
	case len(text) > 1 && strings.ContainsAny(text[:1], `'".`) || text != "" && text[0] >= '0' && text[0] <= '9':
		v, ok := literal(p.next())
		if !ok {
			p.fail(fmt.Errorf("%s is not a valid constant", text))
		}
		return &Expr{op: "literal", value: v}
	}
	p.unexpected()
	return nil
}

var octalEscape = regexp.MustCompile(`^\\[0-7]{1,3}`)

// unquote returns the bytes of a character constant or a string literal.
func unquote(text string) (data []byte, ok bool) {
	for body := text[1 : len(text)-1]; body != ""; {
		if escape := octalEscape.FindString(body); escape != "" { // Go's have three digits
			body = fmt.Sprintf(`\%03s`, escape[1:]) + body[len(escape):]
		}
		c, isMultibyte, rest, err := strconv.UnquoteChar(body, text[0])
		if err != nil {
			return nil, false
		}
		if body = rest; isMultibyte {
			data = utf8.AppendRune(data, c)
		} else {
			data = append(data, byte(c))
		}
	}
	return data, true
}

func literal(text string) (Value, bool) {
	switch text[0] {
	case '\'':
		data, ok := unquote(text)
		return Value{Type: charType}.withData(data), ok && len(data) == 1
	case '"':
		data, ok := unquote(text)
		return Value{Type: arrayOf(charType, uint32(len(data)+1)), data: append(data, 0)}, ok
	}
	text = strings.ToLower(text)
	if !strings.HasPrefix(text, "0x") && strings.ContainsAny(text, ".e") {
		x, err := strconv.ParseFloat(strings.TrimRight(text, "fl"), 64)
		if strings.HasSuffix(text, "f") {
			return float(floatType, x), err == nil
		}
		return float(doubleType, x), err == nil
	}
	digits := strings.TrimRight(text, "ul")
	x, err := strconv.ParseUint(digits, 0, 64)
	suffix := text[len(digits):]
	unsigned, wide := strings.Contains(suffix, "u"), strings.Contains(suffix, "ll")
	t := unsigned64
	switch {
	case !wide && !unsigned && x <= math.MaxInt32:
		t = intType
	case !wide && (unsigned || text[0] == '0') && x <= math.MaxUint32:
		t = unsignedType
	case !unsigned && x <= math.MaxInt64:
		t = longLongType
	}
	return integer(t, x), err == nil
}

var basicWords = []string{"void", "_Bool", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned"}

// typeInParentheses reads one if it is next, and returns nil otherwise.
func (p *parser) typeInParentheses() *Type {
	start := p.tokens
	if !p.accept("(") {
		return nil
	}
	var words []string
	for isName(p.peek()) {
		if word := p.next(); word != "const" && word != "volatile" {
			words = append(words, word)
		}
	}
	t := p.namedType(words)
	if t == nil {
		if p.err == nil {
			p.tokens = start
		}
		return nil
	}
	for p.accept("*") {
		t = pointerTo(t)
	}
	p.expect(")")
	return t
}

func (p *parser) namedType(words []string) *Type {
	if len(words) == 0 {
		return nil
	}
	if !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(basicWords, word) }) {
		return basicType(words)
	}
	name, info := strings.Join(words, " "), p.env.Info
	if _, isVariable := p.env.local(name); isVariable || info.globals[name] != nil {
		return nil
	}
	// C++ needs no keyword.
	for _, keyword := range []string{"", "struct ", "class ", "union ", "enum "} {
		if n := p.env.nearest(name, info.named[keyword+name]); n != nil {
			return info.typeFrom(n, 0)
		}
	}
	if len(words) > 1 && words[0] != "sizeof" {
		p.fail(fmt.Errorf("no type is named %s", name))
	}
	return nil
}

func basicType(words []string) *Type {
	name := strings.Join(words, " ")
	t := Type{kind: kindInteger, size: 4}
	for _, word := range words {
		switch word {
		case "void":
			return voidType
		case "_Bool", "bool":
			return boolType
		case "float":
			return floatType
		case "double":
			if slices.Contains(words, "long") {
				return longDoubleType
			}
			return doubleType
		case "char":
			t = *charType
		case "short":
			t.size = 2
		}
	}
	if t.name, t.signed = name, !slices.Contains(words, "unsigned"); strings.Count(name, "long") > 1 {
		t.size = 8
	}
	return &t
}
