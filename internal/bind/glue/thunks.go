package glue

import (
	"fmt"
	"strings"

	"github.com/emterp/emterp/internal/bind/model"
)

// thunks writes the functions that the host calls in one source. They take numbers only, and catch every exception.
func thunks(m *model.Model, input int) string {
	var text strings.Builder
	declared := map[*model.Type]bool{}
	for _, f := range m.Entries {
		if f.Input != input {
			continue
		}
		for _, p := range f.Params {
			if p.Type.Kind == model.Closure && !declared[p.Type] {
				declared[p.Type] = true
				text.WriteString(closureImport(p.Type))
			}
		}
		signature := f.Wasm()
		params, names := declare(signature.Params)
		body := statement(f, names) + ";"
		if f.CanThrow() {
			body = "__EMTERP_TRY(" + statement(f, names) + ")"
		}
		if len(signature.Results) > 0 {
			body = resultOf(signature) + " __r = 0; " + body + " return __r;"
		}
		fmt.Fprintf(&text, "#line 1 %q\n", "<the binding of "+f.Qualified+">") // for the compiler's messages
		fmt.Fprintf(&text, "__EMTERP_THUNK(%s) %s %[1]s(%[3]s) { %s }\n", f.Symbol, resultOf(signature), strings.Join(params, ", "), body)
	}
	return text.String()
}

// closureImport declares a callback's import with the types of C++, so that its arguments come as they do through a pointer.
func closureImport(t *model.Type) string {
	result := "void"
	if t.Signature.Result != nil {
		result = t.Signature.Result.Spelling
	}
	var params, args []string
	for i, p := range t.Signature.Params {
		params, args = append(params, fmt.Sprintf("%s __a%d", p.Spelling, i)), append(args, fmt.Sprintf("static_cast<::__emterp::type<%s> &&>(__a%d)", p.Spelling, i))
	}
	list := strings.Join(append(params, "unsigned __key"), ", ")
	return fmt.Sprintf("extern \"C\" %s %s %s%s(%s);\nstruct %[3]scall_%[6]d { static %[2]s call(%[5]s) { return %[3]s%[4]s(%[7]s); } };\n",
		importAttribute(t), result, model.Prefix, CallbackImport(t), list, t.Index, strings.Join(append(args, "__key"), ", "))
}

// statement does the thunk's work with its parameters, and leaves any result in __r.
func statement(f *model.Function, names []string) string {
	var object, slot string
	if f.HasReceiver() {
		object, names = "(void *)"+names[0], names[1:]
		for _, class := range f.Lineage {
			object = fmt.Sprintf("static_cast<%s%s *>(%s)", class, map[bool]string{true: " const"}[f.Const], object)
		}
	}
	if f.HasSlot() {
		slot, names = names[0], names[1:]
	}
	var args []string
	for i, p := range f.Params {
		args = append(args, argument(p, names[i]))
	}
	list := "(" + strings.Join(args, ", ") + ")"
	switch f.Role {
	case model.Constructor:
		return "__r = (int)new ::__emterp::type<" + f.Class.Spelling + ">" + list
	case model.Destructor:
		return fmt.Sprintf("delete (%s *)%s", f.Class.Spelling, names[0])
	case model.Clone:
		return fmt.Sprintf("__r = (int)new ::__emterp::type<%s>(*(%[1]s const *)%s)", f.Class.Spelling, names[0])
	case model.Copy:
		return fmt.Sprintf("::new ((void *)%s) ::__emterp::type<%s>(*(%[2]s const *)%s)", names[0], f.Class.Spelling, names[1])
	case model.Drop:
		return fmt.Sprintf("::__emterp::drop(*(%s *)%s)", f.Qualified, names[0])
	case model.Allocate:
		return fmt.Sprintf("__r = (int)::operator new((unsigned)%s)", names[0])
	case model.Deallocate:
		return fmt.Sprintf("::operator delete((void *)%s)", names[0])
	case model.Getter:
		return store(f.Result, object+"->"+f.Name, "")
	case model.Setter:
		if f.Params[0].Passing == model.Direct { // it may be a bit-field, or of a type that has no name
			return fmt.Sprintf("%s->%s = (decltype(%[1]s->%[2]s))%s", object, f.Name, names[0])
		}
		return fmt.Sprintf("::__emterp::assign(%s->%s, *(%s const *)%s)", object, f.Name, f.Params[0].Base, names[0])
	case model.Method:
		return store(f.Result, "("+object+"->"+f.Name+")"+list, slot)
	case model.Static:
		return store(f.Result, "(::__emterp::type<"+f.Lineage[len(f.Lineage)-1]+">::"+f.Name+")"+list, slot)
	}
	return store(f.Result, "(::"+strings.ReplaceAll(f.Qualified, "(anonymous namespace)::", "")+")"+list, slot)
}

// argument has exactly the parameter's type, so that it chooses among overloads.
func argument(p *model.Value, name string) string {
	base := "::__emterp::type<" + p.Base + ">"
	switch isObject := p.Type.Kind == model.Object && p.Type.Hold == model.Referenced; {
	case p.Type.Kind == model.Closure:
		made := fmt.Sprintf("(%s ? %s(::__emterp::closure<%scall_%d>(%[1]s)) : %[2]s())", name, base, model.Prefix, p.Type.Index)
		if p.Form == model.Reference {
			return fmt.Sprintf("*(%s *)::__emterp::address%s", strings.TrimSuffix(p.Spelling, "&"), made)
		}
		return made
	case p.Form == model.Unique:
		return fmt.Sprintf("%s((%s *)%s)", base, p.Type.Class.Spelling, name)
	case p.Form == model.Reference || p.Form == model.Rvalue && isObject:
		return fmt.Sprintf("static_cast<%s>(*(%s *)%s)", p.Spelling, p.Base, name)
	case isObject || p.Passing == model.Pointer && !p.Nullable: // the function gets a copy, since what the host has built is only a likeness
		return fmt.Sprintf("%s(*(%s const *)%s)", base, p.Base, name)
	}
	return fmt.Sprintf("(%s)%s", p.Base, name)
}

// store makes a statement of an expression that gives the result.
func store(result *model.Value, expression, slot string) string {
	switch {
	case result == nil:
		return expression
	case result.Passing == model.Slot:
		return fmt.Sprintf("::new ((void *)%s) ::__emterp::type<%s>(%s)", slot, result.Base, expression)
	case result.Form == model.Unique:
		return "__r = (int)" + expression + ".release()"
	case result.Type.Kind == model.Object && result.Type.Hold == model.Owned:
		return fmt.Sprintf("__r = (int)new ::__emterp::type<%s>(%s)", result.Base, expression)
	case result.Form != model.Plain:
		return "__r = (int)::__emterp::address(" + expression + ")"
	}
	return fmt.Sprintf("__r = (%s)%s", cTypes[result.Wasm()], expression)
}
