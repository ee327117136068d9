package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/bind/model"
)

// code collects statements.
type code struct{ strings.Builder }

func (c *code) add(format string, args ...any) { fmt.Fprintf(c, format+";\n", args...) }

// framed makes statements give back what they take.
func framed(statements string) string {
	return "const { top } = b, mark = b.undo.length;\ntry {\n" + statements + "} finally { r.leave(b, top, mark); }\n"
}

// isBoxed reports whether a value that may change is passed as { value }. A struct is an object already.
func isBoxed(v *model.Value) bool {
	return v.Passing == model.Pointer && v.Mutable && v.Type.Kind != model.Struct
}

// outgoing is a call of the guest that is being written. The JavaScript's parameters are p0 and so on, and WebAssembly's a0.
type outgoing struct {
	*generator
	f *model.Function
	// before lowers the arguments. after has the result in bits, and returns what it makes of it.
	before, after code
	args          []string
	// needsFrame says that something has to be given back.
	needsFrame bool
}

// method returns a member of an object literal that calls a function.
func (g *generator) method(f *model.Function) string {
	o := &outgoing{generator: g, f: f}
	params := o.lowerAll()
	o.liftAll()
	prefix := map[model.Role]string{model.Getter: "get ", model.Setter: "set "}[f.Role]
	head, args := fmt.Sprintf("%s%s(%s) {\n", prefix, g.functions[f], strings.Join(params, ", ")), strings.Join(o.args, ", ")
	var call string
	switch g.timings[f] {
	case later:
		return fmt.Sprintf("%sreturn r.callLater(b, %s, %s, () => {\n%sreturn [[%s], (bits) => {\n%s}];\n});\n}", head, symbol(f), quote(f.Qualified), &o.before, args, &o.after)
	case forced:
		call = fmt.Sprintf("const bits = r.callNow(b, %s, %s);\n", symbol(f), args)
		if prefix == "" {
			call += "r.followUp(b);\n"
		}
	default:
		if call = "let bits;\n" + g.callDirectly("bits = ", f, args); g.timings[f] == writes {
			call += fmt.Sprintf("r.callNow(b, %s);\n", quote(flushExport))
		}
	}
	body := o.before.String() + call + o.after.String()
	if o.needsFrame {
		body = framed(body)
	}
	return head + "if (b.failure !== undefined) throw b.failure;\n" + body + "}"
}

// callDirectly returns a statement that calls an export with no detour, which the engine can inline.
func (g *generator) callDirectly(assignment string, f *model.Function, args string) string {
	if !slices.Contains(g.direct, f.Symbol) {
		g.direct = append(g.direct, f.Symbol)
	}
	return fmt.Sprintf("try { %se%d(%s); } catch (error) { throw r.trap(b, error); }\n", assignment, slices.Index(g.direct, f.Symbol), args)
}

func (o *outgoing) pass(expression string) string {
	name := fmt.Sprint("a", len(o.args))
	o.before.add("const %s = %s", name, expression)
	o.args = append(o.args, name)
	return name
}

// lowerAll passes the arguments, and returns the JavaScript's parameters.
func (o *outgoing) lowerAll() (params []string) {
	f, names := o.f, map[*model.Value]string{}
	if f.Role == model.Destructor {
		o.pass(o.object(&model.Type{Class: f.Class, Hold: model.Owned}, "this"))
		o.checkException()
		return nil
	}
	if f.HasReceiver() {
		o.pass(o.object(&model.Type{Class: f.Class, Hold: model.Referenced}, "this"))
	}
	if f.HasSlot() {
		o.before.add("const slot = %s", o.pass(fmt.Sprintf("r.reserve(b, %d)", f.Result.Type.Size)))
		o.needsFrame = true
	}
	for _, p := range f.Params {
		if p.Passing != model.Length {
			names[p] = fmt.Sprint("p", len(params))
			params = append(params, names[p])
		}
		if p.Passing == model.Slice && p.Count > 0 {
			o.before.add("r.atLeast(%d, %s)", p.Count, names[p])
		}
		if p.IsString { // its size is known only once it is encoded
			o.before.add("const %sSize = r.encode(%[1]s), %[1]sAt = r.characters(b, %[1]sSize)", names[p])
		}
	}
	var reloads code
	for _, p := range f.Params {
		if at := o.pass(o.lower(p, names)); p.Mutable {
			reloads.add("if (%s) %s", at, o.reload(p, names[p], at))
		}
	}
	o.checkException()
	if f.HasSlot() && f.Result.Drop != nil {
		o.after.WriteString("try {\n") // liftAll ends it
	}
	o.after.WriteString(reloads.String())
	return params
}

func (o *outgoing) checkException() {
	if o.Throws(o.f) {
		o.after.add("if (guest.u32(state)) throw r.exception(b, %s)", quote(o.f.Qualified))
	}
}

// object returns the address of an argument.
func (o *outgoing) object(t *model.Type, name string) string {
	use := "addressOf"
	switch {
	case t.Hold == model.Owned:
		use = "offer"
		o.after.add("r.handOver(b, %s)", name)
	case o.timings[o.f] != alone:
		use = "hold"
	}
	o.needsFrame = o.needsFrame || use != "addressOf"
	address := fmt.Sprintf("r.%s(b, %d, %s)", use, t.Class.Index, name)
	if t.Hold == model.Referenced || name == "this" {
		return address
	}
	return name + " === null ? 0 : " + address
}

func (o *outgoing) lower(p *model.Value, names map[*model.Value]string) string {
	name, t := names[p], p.Type
	switch {
	case p.Passing == model.Length:
		lengths := fmt.Sprint(t.Limit())
		for _, slice := range o.f.Sized(p) {
			lengths += ", " + map[bool]string{true: names[slice] + "Size", false: names[slice] + "?.length ?? 0"}[slice.IsString]
		}
		return toWasm(t, "r.sharedLength("+lengths+")")
	case p.Passing == model.Direct && t.IsNumber():
		return toWasm(t, name)
	case p.Passing == model.Direct && t.Kind == model.Object:
		return o.object(t, name)
	}
	o.needsFrame = true
	switch {
	case p.IsString:
		return name + "At"
	case p.Passing == model.Slice:
		return fmt.Sprintf("r.lendAll(b, %s, %d, %s, %s)", o.storeAll(t), t.Size, name, symbol(p.Drop))
	case p.Passing == model.Pointer:
		return o.lendPointee(p, name)
	case p.Passing == model.Unwrapped:
		return o.unwrap(t, name)
	case t.Kind == model.Text:
		return "r.textAddress(b, " + name + ")"
	case t.Kind == model.Callback:
		return fmt.Sprintf("r.functionPointer(b, %d, %s)", t.Index, name)
	}
	return "r.closure(b, " + name + ")"
}

func (g *generator) lendPointee(p *model.Value, name string) string {
	value := name + map[bool]string{true: ".value"}[isBoxed(p)]
	lend := fmt.Sprintf("r.lendValue(b, %s, %d, %s, %s)", g.storer(p.Type), p.Type.Size, value, symbol(p.Drop))
	if p.Drop == nil && p.Type.Kind != model.Struct { // nothing is left unwritten, and the call can be inlined
		lend = g.define("lend "+g.identity(p.Type), func() string {
			return fmt.Sprintf("(b, value) { const at = r.reserve(b, %d); %s; return at; }", p.Type.Size, g.store(p.Type, "at", "value"))
		}) + "(b, " + value + ")"
	}
	if p.Nullable {
		return name + " === null ? 0 : " + lend
	}
	return lend
}

// unwrap and wrap convert between a struct and its only scalar, through memory.
func (g *generator) unwrap(t *model.Type, value string) string {
	return g.define("unwrap "+g.identity(t), func() string {
		scalar := t.Scalar()
		return fmt.Sprintf("(b, value) { const at = r.reserveZeroed(b, 8); %s; return %s; }", g.store(t, "at", "value"), toWasm(scalar, g.load(scalar, "at")))
	}) + "(b, " + value + ")"
}

func (g *generator) wrap(t *model.Type, bits string) string {
	return g.define("wrap "+g.identity(t), func() string {
		return fmt.Sprintf("(b, bits) { const at = r.reserve(b, 8); %s; return %s; }", g.store(t.Scalar(), "at", "bits"), g.load(t, "at"))
	}) + "(b, " + bits + ")"
}

// reload copies back what the guest may have changed.
func (g *generator) reload(p *model.Value, name, at string) string {
	switch {
	case p.Passing == model.Slice && p.Type.IsNumber() && p.Type.Kind != model.Bool:
		return fmt.Sprintf("r.refill(%s, new %sArray(guest.bytes.buffer, %s, %[1]s.length))", name, accessor(p.Type), at)
	case p.Passing == model.Slice:
		return fmt.Sprintf("r.refill(%s, %s(b, %s, %[1]s.length))", name, g.loadAll(p.Type), at)
	case isBoxed(p):
		return name + ".value = " + g.load(p.Type, at)
	}
	return "Object.assign(" + name + ", " + g.load(p.Type, at) + ")"
}

func (o *outgoing) liftAll() {
	switch result := o.f.Result; {
	case result == nil:
	case o.f.HasSlot():
		if o.after.add("return %s", o.load(result.Type, "slot")); result.Drop == nil {
			break
		}
		drop := fmt.Sprintf("r.callNow(b, %s, slot);\n", symbol(result.Drop))
		if o.timings[result.Drop] == alone {
			drop = o.callDirectly("", result.Drop, "slot")
		}
		o.after.WriteString("} finally {\n" + drop + "}\n")
	default:
		o.after.add("return %s", o.lift(result, "bits", "", map[bool]string{true: "this", false: "undefined"}[o.f.HasReceiver()]))
		o.needsFrame = o.needsFrame || result.Freed || result.Passing == model.Unwrapped || result.Passing == model.Pointer && !result.Type.IsFlat()
	}
}

// lift returns the expression for a value that comes from the guest as bits.
func (g *generator) lift(v *model.Value, bits, length, receiver string) string {
	t, at := v.Type, "("+bits+" >>> 0)"
	switch {
	case v.IsString:
		return fmt.Sprintf("r.decode(b, %s, %s)", at, length)
	case v.Passing == model.Slice:
		return fmt.Sprintf("%s(b, %s, %s ? %s : 0)", g.loadAll(t), at, bits, length)
	case v.Passing == model.Pointer:
		value := g.load(t, at)
		if isBoxed(v) {
			value = "({ value: " + value + " })"
		}
		if v.Nullable {
			return bits + " ? " + value + " : null"
		}
		return value
	case v.Passing == model.Unwrapped:
		return g.wrap(t, bits)
	case v.Freed:
		return "r.loadText(b, r.freeLater(b, " + at + "))"
	case t.Kind == model.Text:
		return "r.loadText(b, " + at + ")"
	case t.Kind != model.Object:
		return fromWasm(t, bits)
	case t.Hold == model.Owned || t.Hold == model.Pointed && receiver == "true":
		receiver = "undefined"
	}
	hold := map[bool]string{true: "referenced", false: "pointed"}[t.Hold == model.Referenced]
	return fmt.Sprintf("r.%s(b, %d, %s, %s)", hold, t.Class.Index, at, receiver)
}
