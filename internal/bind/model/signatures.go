package model

import (
	"cmp"
	"debug/dwarf"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/emterp/emterp/internal/wasm"
)

// site is where a signature is used.
type site struct {
	name  string // as hints give it
	input int    // the source that can take the helpers it needs
	// incoming says that the guest calls the host.
	incoming bool
	// thunked says that a thunk stands between them, which takes every struct by its address.
	thunked bool
}

// signatureOfNumbers is for a function that the DWARF does not describe.
func signatureOfNumbers(t *wasm.FuncType) (s Signature, err error) {
	numbers := map[wasm.ValType]*Type{
		wasm.I32: {Kind: Integer, Size: 4, Signed: true}, wasm.I64: {Kind: Integer, Size: 8, Signed: true},
		wasm.F32: {Kind: Float, Size: 4}, wasm.F64: {Kind: Float, Size: 8},
	}
	value := func(from wasm.ValType) *Value {
		if numbers[from] == nil || len(t.Results) > 1 {
			err = fmt.Errorf("no C function has the signature %s", t)
		}
		return &Value{Type: numbers[from]}
	}
	for _, p := range t.Params {
		s.Params = append(s.Params, value(p))
	}
	for _, result := range t.Results {
		s.Result = value(result)
	}
	return s, err
}

// signature reads a function or a function's type. prototype is what has its name in the source.
func (r *reader) signature(function, prototype entry, at site) (s Signature, err error) {
	if len(function.Children(dwarf.TagUnspecifiedParameters)) > 0 {
		return s, errors.New("it has no prototype, or takes a variable number of arguments")
	}
	names, source := r.paramNames[identity(function)], r.inSource(prototype, len(parameters(function)))
	for i, p := range parameters(function) {
		name := source[i].name
		if i < len(names) {
			name = cmp.Or(names[i], name)
		}
		v, err := r.parameter(p, cmp.Or(name, strconv.Itoa(i+1)), at)
		if err != nil {
			return s, fmt.Errorf("parameter %s is %s: %w", cmp.Or(name, strconv.Itoa(i+1)), describe(p.Type(), 0), err)
		}
		v.Name, s.Params = name, append(s.Params, v)
	}
	r.findSlices(&s, parameters(function), source, at)
	for i, v := range s.Params {
		if err := r.planDrop(v, at, false); err != nil {
			return s, fmt.Errorf("parameter %s: %w", cmp.Or(v.Name, strconv.Itoa(i+1)), err)
		}
	}
	if result := strip(function.Type()); !result.isVoid() {
		if s.Result, err = r.result(result, at); err == nil {
			err = r.planDrop(s.Result, at, true)
		}
		if err != nil {
			return s, fmt.Errorf("its result is %s: %w", describe(function.Type(), 0), err)
		}
	}
	return s, nil
}

// newValue also returns the type that is left without the reference, if there is one.
func newValue(declared bare) (*Value, bare) {
	v, inner := &Value{Spelling: spell(declared, 0), isSize: declared.hasAlias("size_t")}, declared
	switch declared.Tag() {
	case dwarf.TagReferenceType:
		v.Form, inner = Reference, declared.target()
	case dwarf.TagRvalueReferenceType:
		v.Form, inner = Rvalue, declared.target()
	}
	v.Base = spell(bare{entry: inner.entry, aliases: inner.aliases}, 0)
	return v, inner
}

// isSaidToBeAddress fills in a pointer that a hint keeps the host from following.
func (r *reader) isSaidToBeAddress(v *Value, inner bare, hintName string) bool {
	if inner.Tag() != dwarf.TagPointerType || v.Form != Plain || !r.hints.match(r.hints.Address, hintName) {
		return false
	}
	if v.Type = r.pointerType(inner.target()); v.Type.Kind != Address {
		v.Type = addressType
	}
	return true
}

// uniqueClass returns the marked class that a std::unique_ptr holds.
func (r *reader) uniqueClass(b bare) *Class {
	if b.standardName() != "unique_ptr" || b.argument(1).standardName() != "default_delete" {
		return nil
	}
	return r.classOf(b.argument(0))
}

// object fills in a value that is of a marked class, and reports whether it is one.
func (r *reader) object(v *Value, inner bare, at site, isResult bool) (bool, error) {
	class, unique := r.classOf(inner), r.uniqueClass(inner)
	switch {
	case inner.standardName() != "" && inner.Flag(dwarf.AttrDeclaration):
		return true, r.undefined(inner)
	case unique != nil && v.Form != Reference && at.thunked:
		v.Type, v.Form = objectType(unique, Owned), Unique
	case inner.standardName() == "unique_ptr":
		return true, errors.New("a unique_ptr crosses only by value, to or from a C++ source, and must hold a class that EMTERP_CLASS marks")
	case class == nil:
		return false, nil
	case v.Form == Reference:
		v.Type = objectType(class, Referenced)
	case !at.thunked:
		return true, errors.New("here an object crosses only by pointer or by reference")
	case isResult:
		v.Type = objectType(class, Owned)
	case v.Form == Plain && !class.canCopy:
		return true, fmt.Errorf("%s cannot be copied", class.Name)
	default:
		v.Type = objectType(class, Referenced)
	}
	return true, nil
}

func (r *reader) parameter(p entry, name string, at site) (v *Value, err error) {
	v, inner := newValue(strip(p.Type()))
	if r.isSaidToBeAddress(v, inner, at.name+"."+name) {
		return v, nil
	}
	if isObject, err := r.object(v, inner, at, false); isObject {
		return v, err
	}
	isPointer := inner.Tag() == dwarf.TagPointerType && v.Form == Plain
	switch {
	case inner.standardName() == "function" && !at.incoming:
		if !at.thunked {
			return nil, errNeedsSource
		}
		v.Type, err = r.callbackType(Closure, inner, inner.argument(0), p, name, at)
	case isPointer && inner.target().Tag() == dwarf.TagSubroutineType && !at.incoming:
		v.Type, err = r.callbackType(Callback, inner, inner.target(), p, name, at)
	case isPointer:
		r.pointerParameter(v, inner.target(), at.name+"."+name)
	default:
		if v.Type, err = r.checkedType(inner); err == nil {
			v.Passing = passingOf(v, inner, at, Pointer)
			v.Mutable = v.Form == Reference && !inner.isConst && (inner.Tag() != dwarf.TagArrayType || !inner.target().isConst)
		}
		if err == nil && !at.thunked && !at.incoming && v.Form != Reference && v.Type.ownsMemory() {
			err = errNeedsSource // the function would take over memory that is only lent
		}
	}
	return v, err
}

func passingOf(v *Value, inner bare, at site, inMemory Passing) Passing {
	switch {
	case v.Form != Plain:
		return Pointer
	case !isRecord(inner.entry):
		return Direct
	case !at.thunked && v.Type.Scalar() != nil:
		return Unwrapped
	}
	return inMemory
}

// pointerParameter takes a pointer for that of one value, until findSlices has seen the other parameters.
func (r *reader) pointerParameter(v *Value, target bare, hintName string) {
	v.Type, v.isPointer, v.Mutable = r.pointerType(target), true, !target.isConst
	isHinted := r.hints.match(r.hints.Single, hintName) || r.hints.match(r.hints.Array, hintName)
	if target.isVoid() || target.isChar() || v.Type.Kind == Object || r.residenceOf(target) != 0 && !isHinted {
		return
	}
	if t, err := r.checkedType(target); err == nil {
		v.Type, v.Passing, v.Nullable = t, Pointer, true
	}
}

func (r *reader) result(declared bare, at site) (v *Value, err error) {
	v, inner := newValue(declared)
	if r.isSaidToBeAddress(v, inner, at.name+".result") {
		return v, nil
	}
	if isObject, err := r.object(v, inner, at, true); isObject {
		return v, err
	}
	if at.incoming && v.Form != Plain {
		return nil, errors.New("the host has nothing that a reference could refer to")
	}
	if v.Type, err = r.checkedType(inner); err != nil {
		return nil, err
	}
	v.Passing = passingOf(v, inner, at, Slot)
	if inner.Tag() != dwarf.TagPointerType || v.Form != Plain || at.incoming {
		return v, nil
	}
	v.Freed = v.Type.Kind == Text && r.hints.match(r.hints.Owned, at.name)
	if target := inner.target(); v.Type.Kind == Address && isRecord(target.entry) && target.isConst && r.residenceOf(target) == 0 {
		if t, err := r.checkedType(target); err == nil {
			v.Type, v.Passing, v.Nullable = t, Pointer, true
		}
	}
	return v, nil
}

// callbackType returns the one Type of a function pointer or a std::function.
func (r *reader) callbackType(kind Kind, declared, function bare, prototype entry, parameter string, at site) (*Type, error) {
	name := at.name + "_" + parameter
	if len(declared.aliases) > 0 {
		name = declared.aliases[0].Name()
	} else if len(function.aliases) > 0 && kind == Callback {
		name = function.aliases[0].Name()
	}
	if aliases := slices.Concat(declared.aliases, function.aliases); len(aliases) > 0 {
		prototype = aliases[len(aliases)-1]
	}
	key := fmt.Sprint("callback ", kind, name, spell(function, 0))
	if t := r.types[key]; t != nil {
		return t, nil
	}
	s, err := r.signature(function.entry, prototype, site{name: name, input: at.input, incoming: true})
	if err != nil {
		return nil, err
	}
	r.types[key] = &Type{Kind: kind, Name: name, Size: 4, Signature: &s}
	return r.types[key], nil
}

// planDrop gives a value the helpers that it needs, if it holds strings, vectors or objects.
func (r *reader) planDrop(v *Value, at site, isResult bool) error {
	if v.Passing == Direct || v.Passing == Length || !v.Type.ownsMemory() {
		return nil
	}
	// The host builds a real object where C++ may change it or take it over, and where a likeness will not do.
	builds := at.incoming && isResult || !isResult && (v.Mutable || !at.incoming && v.Type.HoldsObjects())
	destroys := builds && !isResult || !at.incoming && v.Passing == Slot
	switch {
	case !builds && !destroys:
		return nil
	case at.input == NoInput:
		return errNeedsSource
	case builds && r.Allocate == nil:
		r.Allocate = r.helper(&Function{Role: Allocate, Qualified: "operator new", Input: at.input}, 1, true)
		r.Deallocate = r.helper(&Function{Role: Deallocate, Qualified: "operator delete", Input: at.input}, 1, false)
	}
	if destroys {
		spelling := cmp.Or(v.elementSpelling, v.Base)
		key := fmt.Sprint(at.input, spelling)
		if r.drops[key] == nil {
			r.drops[key] = r.helper(&Function{Role: Drop, Qualified: spelling, Input: at.input}, 1, false)
		}
		v.Drop = r.drops[key]
	}
	return nil
}
