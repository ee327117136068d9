package debuginfo

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// Evaluate computes an expression. It changes nothing.
func (e *Env) Evaluate(x *Expr) (Value, error) {
	switch x.op {
	case "literal":
		return x.value, nil
	case "name":
		return e.lookUp(x.name)
	case "?", "&&", "||":
		return e.choose(x)
	case "call":
		return e.call(x)
	}
	a, err := e.Evaluate(x.operands[0])
	if err == nil {
		a, err = e.Referent(a)
	}
	if err != nil {
		return a, err
	}
	if len(x.operands) == 1 {
		return e.unary(x, a)
	}
	b, err := e.Evaluate(x.operands[1])
	if err == nil {
		b, err = e.Referent(b)
	}
	if err != nil {
		return b, err
	}
	return e.binary(x.op, a, b)
}

// CheckNames reports the first name in an expression that the scope lacks.
func (e *Env) CheckNames(x *Expr) (err error) {
	if x.op == "name" {
		_, err = e.lookUp(x.name)
	}
	for _, operand := range x.operands {
		err = cmp.Or(err, e.CheckNames(operand))
	}
	return err
}

// Holds evaluates a condition.
func (e *Env) Holds(x *Expr) (bool, error) {
	v, err := e.Evaluate(x)
	if err != nil {
		return false, err
	}
	return e.isTrue(v)
}

func (e *Env) isTrue(v Value) (bool, error) {
	v, err := e.Referent(v)
	if err != nil {
		return false, err
	}
	if w := e.viewOf(v); w != nil && w.shape == shapeOptional {
		return w.count > 0, nil
	}
	number, err := e.float(v)
	return number != 0, err
}

func truth(b bool) Value { return integer(intType, uint64(rank(b))) }

func (e *Env) choose(x *Expr) (Value, error) {
	holds, err := e.Holds(x.operands[0])
	switch {
	case err != nil:
	case x.op == "?":
		return e.Evaluate(x.operands[2-rank(holds)])
	case holds == (x.op == "&&"):
		holds, err = e.Holds(x.operands[1])
	}
	return truth(holds), err
}

func (e *Env) unary(x *Expr, a Value) (v Value, err error) {
	switch x.op {
	case "sizeof":
		return integer(unsignedType, uint64(a.Type.size)), nil
	case "cast":
		return e.convert(a, x.value.Type)
	case "*":
		return e.dereference(a)
	case "&":
		if !a.inMemory || a.bitSize > 0 {
			return a, cmp.Or(a.err, errors.New("the value is not in memory, so it has no address"))
		}
		return integer(pointerTo(a.Type), uint64(a.address)), nil
	case "!":
		holds, err := e.isTrue(a)
		return truth(!holds), err
	case "~":
		return e.binary("^", a, integer(intType, math.MaxUint64))
	case "-":
		return e.binary("*", a, integer(intType, math.MaxUint64))
	case "+":
		return e.binary("*", a, truth(true))
	}
	if a, err = e.selected(x.op, a); err != nil {
		return a, err
	}
	if v, ok := e.member(a, x.name); ok {
		return v, nil
	}
	if whole, isDerived := e.dynamic(a); isDerived {
		if v, ok := e.member(whole, x.name); ok {
			return v, nil
		}
	}
	return a, fmt.Errorf("%s has no member named %s", a.Type, x.name)
}

// selected returns the object whose member follows a . or a ->. As in gdb, each does for the other, except after a class that has its own ->.
func (e *Env) selected(op string, v Value) (Value, error) {
	w := e.viewOf(v)
	hasArrow := w != nil && (w.damaged || !w.isContainer())
	if v.Type.kind == kindPointer || v.Type.kind == kindArray || op == "->" && hasArrow {
		return e.dereference(v)
	}
	return v, nil
}

// call evaluates a method, whose operands are the object and the arguments.
func (e *Env) call(x *Expr) (Value, error) {
	var operands []Value
	for _, operand := range x.operands {
		v, err := e.Evaluate(operand)
		if err == nil {
			v, err = e.Referent(v)
		}
		if err != nil {
			return v, err
		}
		operands = append(operands, v)
	}
	object, err := e.selected(x.selector, operands[0])
	if err != nil {
		return object, err
	}
	return e.method(object, x.name, operands[1:])
}

func (e *Env) convert(v Value, t *Type) (Value, error) {
	switch {
	case t.kind == kindFloat:
		x, err := e.float(v)
		return float(t, x), err
	case t.kind == kindBool:
		x, err := e.float(v)
		return integer(t, uint64(rank(x != 0))), err
	case t.kind == kindPointer && t.elem.class != "":
		address, err := e.castAddress(v, t.elem)
		return integer(t, uint64(address)), err
	case t.isInteger() || t.kind == kindPointer:
		x, err := e.Integer(v)
		return integer(t, x), err
	}
	return v, fmt.Errorf("cannot convert to %s: cast a pointer instead", t)
}

func (e *Env) binary(op string, a, b Value) (Value, error) {
	if op == "[" || op == "@" {
		return e.index(op, a, b)
	}
	if a.Type.isLibraryString() || b.Type.isLibraryString() {
		return e.compareStrings(op, a, b)
	}
	a, errA := e.operand(a)
	b, errB := e.operand(b)
	if err := cmp.Or(errA, errB); err != nil {
		return a, err
	}
	if a.Type.kind == kindFloat || b.Type.kind == kindFloat {
		return e.floatOperation(op, a, b)
	}
	if op == "+" && b.Type.kind == kindPointer {
		a, b = b, a
	}
	x, errA := e.Integer(a)
	y, errB := e.Integer(b)
	if err := cmp.Or(errA, errB); err != nil {
		return a, err
	}
	if a.Type.size > 8 || b.Type.size > 8 {
		return a, errors.New("arithmetic stops at 64 bits: cast the value to long long")
	}
	if a.Type.kind == kindPointer && (op == "+" || op == "-") {
		stride := int32(max(a.Type.elem.size, 1))
		if b.Type.kind == kindPointer {
			return integer(intType, uint64(int32(x-y)/stride)), nil
		}
		x, err := integerOperation(op, x, y*uint64(stride), true)
		return integer(a.Type, x), err
	}
	t := promoted(a)
	if other := promoted(b); op != "<<" && op != ">>" {
		if other.size > t.size || other.size == t.size && !other.signed {
			t = other
		}
		x, y = extend(x, 8*t.size, t.signed), extend(y, 8*t.size, t.signed)
	}
	order := cmp.Compare(x, y)
	if t.signed {
		order = cmp.Compare(int64(x), int64(y))
	}
	if holds, isComparison := compare(op, order); isComparison {
		return truth(holds), nil
	}
	x, err := integerOperation(op, x, y, t.signed)
	return integer(t, x), err
}

// promoted applies C's integer promotions.
func promoted(v Value) *Type {
	switch t := v.Type; {
	case t.size < 4 || v.bitSize > 0 && v.bitSize < 32 || t.size == 4 && t.signed:
		return intType
	case t.size == 4:
		return unsignedType
	case t.signed:
		return longLongType
	}
	return unsigned64
}

func compare(op string, order int) (holds, isComparison bool) {
	switch op {
	case "==":
		return order == 0, true
	case "!=":
		return order != 0, true
	case "<", ">=":
		return order < 0 == (op == "<"), true
	case ">", "<=":
		return order > 0 == (op == ">"), true
	}
	return false, false
}

func integerOperation(op string, x, y uint64, signed bool) (uint64, error) {
	switch op {
	case "+":
		return x + y, nil
	case "-":
		return x - y, nil
	case "*":
		return x * y, nil
	case "&":
		return x & y, nil
	case "|":
		return x | y, nil
	case "^":
		return x ^ y, nil
	case "<<":
		return x << y, nil
	case ">>":
		if signed {
			return uint64(int64(x) >> y), nil
		}
		return x >> y, nil
	}
	if y == 0 {
		return 0, errors.New("division by zero")
	}
	quotient := x / y
	if signed {
		quotient = uint64(int64(x) / int64(y))
	}
	if op == "%" {
		return x - quotient*y, nil
	}
	return quotient, nil
}

func (e *Env) floatOperation(op string, a, b Value) (Value, error) {
	x, errA := e.float(a)
	y, errB := e.float(b)
	err, t := cmp.Or(errA, errB), floatType
	if a.Type.kind == kindFloat && a.Type.size > 4 || b.Type.kind == kindFloat && b.Type.size > 4 {
		t = doubleType
	}
	if holds, isComparison := compare(op, cmp.Compare(x, y)); isComparison {
		if math.IsNaN(x) || math.IsNaN(y) {
			holds = op == "!="
		}
		return truth(holds), err
	}
	result, defined := map[string]float64{"+": x + y, "-": x - y, "*": x * y, "/": x / y}[op]
	if !defined {
		return a, fmt.Errorf("%s needs integers", op)
	}
	return float(t, result), err
}

// index is a[b], or gdb's a@b: the array of b elements that begins with a.
func (e *Env) index(op string, a, b Value) (Value, error) {
	switch w, err := e.soundView(a); {
	case op == "@":
	case err != nil:
		return a, err
	case w != nil && w.isContainer():
		return e.subscript(w, b)
	case w != nil && w.decays:
		a = w.pointer
	}
	n, err := e.Integer(b)
	switch {
	case err != nil:
		return b, err
	case op == "@" && (!a.inMemory || a.bitSize > 0 || n == 0 || n > math.MaxInt32):
		return a, errors.New("@ needs a value in memory and a positive count")
	case op == "@":
		return a.part(field{typ: arrayOf(a.Type, uint32(n))}), nil
	case a.Type.kind == kindArray && !a.inMemory && n >= uint64(a.Type.count):
		return a, fmt.Errorf("the array has no element %d", int64(n))
	case a.Type.kind == kindArray:
		return a.element(uint32(n)), nil
	case a.Type.kind != kindPointer:
		return a, fmt.Errorf("a value of type %s cannot be indexed", a.Type)
	}
	if a, err = e.binary("+", a, b); err != nil {
		return a, err
	}
	return e.dereference(a)
}
