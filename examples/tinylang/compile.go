package main

import (
	"fmt"
	"strconv"
	"strings"
	"text/scanner"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// compiler translates this grammar in one pass. Every value is an i64, and a function comes before its callers.
//
//	program    = { "func" name "(" [ name { "," name } ] ")" block }
//	block      = "{" { statement } "}"
//	statement  = ( "if" | "while" ) expression block | ( "print" | "sleep" | "return" ) expression | name "=" expression | call
//	expression = operand { ( "<" | ">" | "+" | "-" | "*" | "/" ) operand }
//	operand    = number | name | call | "(" expression ")"
type compiler struct {
	scanner.Scanner
	token rune

	module       *ir.Module
	file         *metadata.DIFile
	print, sleep *ir.Func
	functions    map[string]*ir.Func

	function  *ir.Func
	scope     *metadata.DISubprogram
	block     *ir.Block
	variables map[string]*ir.InstAlloca
}

type syntaxError struct{ error }

func compile(name, source string) (_ *ir.Module, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case syntaxError:
			err = r.error
		default:
			panic(r)
		}
	}()
	m := ir.NewModule()
	m.SourceFilename = name
	c := &compiler{module: m, file: &metadata.DIFile{MetadataID: -1, Filename: name}, functions: map[string]*ir.Func{}}
	c.sleep = m.NewFunc("emscripten_sleep", types.Void, ir.NewParam("ms", types.I32))
	c.print = m.NewFunc("print", types.Void, ir.NewParam("n", types.I64))
	c.print.FuncAttrs = []ir.FuncAttribute{ir.AttrPair{Key: "wasm-import-module", Value: "tiny"}}
	c.Init(strings.NewReader(source))
	c.Filename, c.Error = name, func(_ *scanner.Scanner, message string) { c.fail("%s", message) }
	for c.token = c.Scan(); c.token != scanner.EOF; {
		c.definition()
	}
	start := m.NewFunc("main", types.I32).NewBlock("")
	start.NewCall(c.callee("main", 0))
	start.NewRet(constant.NewInt(types.I32, 0))
	return m, nil
}

func (c *compiler) fail(format string, args ...any) {
	panic(syntaxError{fmt.Errorf("%s: %s", c.Position, fmt.Sprintf(format, args...))})
}

func (c *compiler) accept(text string) bool {
	if c.TokenText() != text {
		return false
	}
	c.token = c.Scan()
	return true
}

func (c *compiler) expect(text string) {
	if !c.accept(text) {
		c.fail("expected %q, found %q", text, c.TokenText())
	}
}

func (c *compiler) name() string {
	name := c.TokenText()
	if c.token != scanner.Ident {
		c.fail("expected a name, found %q", name)
	}
	c.expect(name)
	return name
}

// list reads items up to a closing parenthesis.
func (c *compiler) list(item func()) {
	for first := true; !c.accept(")"); first = false {
		if !first {
			c.expect(",")
		}
		item()
	}
}

func debug(node metadata.MDNode) ir.Metadata { return ir.Metadata{{Name: "dbg", Node: node}} }

// here ties an instruction to the present line, which a trap then shows.
func (c *compiler) here() ir.Metadata {
	return debug(&metadata.DILocation{MetadataID: -1, Line: int64(c.Line), Scope: c.scope})
}

func (c *compiler) definition() {
	c.expect("func")
	c.scope = &metadata.DISubprogram{MetadataID: -1, File: c.file, Line: int64(c.Line), Name: c.name()}
	var params []*ir.Param
	c.expect("(")
	c.list(func() { params = append(params, ir.NewParam(c.name(), types.I64)) })
	c.function = c.module.NewFunc("tiny."+c.scope.Name, types.I64, params...)
	c.function.Metadata, c.functions[c.scope.Name] = debug(c.scope), c.function
	c.block, c.variables = c.function.NewBlock(""), map[string]*ir.InstAlloca{}
	for _, param := range params {
		c.assign(param.LocalName, param)
	}
	c.statements()
	c.block.NewRet(constant.NewInt(types.I64, 0))
}

func (c *compiler) assign(name string, v value.Value) {
	if entry := c.function.Blocks[0]; c.variables[name] == nil {
		c.variables[name] = entry.NewAlloca(types.I64)
		entry.NewStore(constant.NewInt(types.I64, 0), c.variables[name])
	}
	c.block.NewStore(v, c.variables[name])
}

func (c *compiler) statements() {
	for c.expect("{"); !c.accept("}"); {
		c.statement()
	}
}

func (c *compiler) statement() {
	line := c.here()
	switch word := c.name(); word {
	case "if", "while":
		test, body, after := c.function.NewBlock(""), c.function.NewBlock(""), c.function.NewBlock("")
		c.block.NewBr(test)
		c.block = test
		test.NewCondBr(test.NewICmp(enum.IPredNE, c.expression(0), constant.NewInt(types.I64, 0)), body, after)
		c.block = body
		c.statements()
		if word == "while" {
			c.block.NewBr(test)
		} else {
			c.block.NewBr(after)
		}
		c.block = after
	case "print":
		c.block.NewCall(c.print, c.expression(0)).Metadata = line
	case "sleep":
		c.block.NewCall(c.sleep, c.block.NewTrunc(c.expression(0), types.I32)).Metadata = line
	case "return":
		c.block.NewRet(c.expression(0))
		c.block = c.function.NewBlock("")
	default:
		if c.accept("=") {
			c.assign(word, c.expression(0))
		} else {
			c.call(word)
		}
	}
}

var precedence = map[rune]int{'<': 1, '>': 1, '+': 2, '-': 2, '*': 3, '/': 3}

// expression reads operands joined by operators that bind more tightly than floor.
func (c *compiler) expression(floor int) value.Value {
	x := c.operand()
	for op := c.token; precedence[op] > floor; op = c.token {
		line := c.here()
		c.expect(string(op))
		switch y := c.expression(precedence[op]); op {
		case '<':
			x = c.block.NewZExt(c.block.NewICmp(enum.IPredSLT, x, y), types.I64)
		case '>':
			x = c.block.NewZExt(c.block.NewICmp(enum.IPredSGT, x, y), types.I64)
		case '+':
			x = c.block.NewAdd(x, y)
		case '-':
			x = c.block.NewSub(x, y)
		case '*':
			x = c.block.NewMul(x, y)
		case '/':
			quotient := c.block.NewSDiv(x, y)
			x, quotient.Metadata = quotient, line
		}
	}
	return x
}

func (c *compiler) operand() value.Value {
	if n, err := strconv.ParseInt(c.TokenText(), 10, 64); err == nil {
		c.token = c.Scan()
		return constant.NewInt(types.I64, n)
	}
	if c.accept("(") {
		x := c.expression(0)
		c.expect(")")
		return x
	}
	name := c.name()
	if c.token == '(' {
		return c.call(name)
	}
	if c.variables[name] == nil {
		c.fail("%s is not defined", name)
	}
	return c.block.NewLoad(types.I64, c.variables[name])
}

func (c *compiler) callee(name string, arguments int) *ir.Func {
	f := c.functions[name]
	if f == nil || len(f.Params) != arguments {
		c.fail("there is no function %s of %d parameters", name, arguments)
	}
	return f
}

func (c *compiler) call(name string) value.Value {
	line := c.here()
	var args []value.Value
	c.expect("(")
	c.list(func() { args = append(args, c.expression(0)) })
	call := c.block.NewCall(c.callee(name, len(args)), args...)
	call.Metadata = line
	return call
}
