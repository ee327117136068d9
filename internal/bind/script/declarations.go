package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/bind/model"
)

const commonDeclarations = `
declare const brand: unique symbol;

/** Holds a value that the function may change. */
export interface Box<T> {
  value: T;
}

/** Memory that the program can keep a pointer to. Program.bytes gives a view of it. */
export interface Heap {
  /** Returns the address of zeroed bytes. */
  allocate(size: number): number;
  free(address: number): void;
}
`

const exceptionDeclaration = `
/** A C++ exception that has left a function. The program is unharmed. */
export class Exception extends Error {
  type: string;
  /** The text of a std::exception or of a thrown C string. */
  what: string;
}
`

const keepDeclaration = ` & {
  /**
   * Puts a function into a slot, from 0 to %d, and returns it. When it is passed, the program can call it at any later time.
   * After a restore, put it into the same slot again. Null empties the slot.
   */
  keep<F extends ((...args: any[]) => unknown) | null>(slot: number, fn: F): F;
}`

// comment keeps a guest's text inside a comment.
func comment(indent, text string) string {
	return indent + "/** " + strings.ReplaceAll(strings.Join(strings.Fields(strings.ToValidUTF8(text, "?")), " "), "*/", "* /") + " */\n"
}

func (g *generator) declarations() string {
	var text strings.Builder
	if text.WriteString(commonDeclarations); g.throws() {
		text.WriteString(exceptionDeclaration)
	}
	for _, t := range g.Types {
		text.WriteString("\n" + g.declareType(t))
	}
	for _, c := range g.Classes {
		text.WriteString("\n" + g.declareClass(c))
	}
	text.WriteString("\n/** The program's functions and classes. Those that may sleep give a promise. */\nexport interface Exports {\n")
	for _, f := range g.Functions {
		text.WriteString(g.declareMethod("  ", f))
	}
	for _, c := range g.Classes {
		text.WriteString(g.declareStatics(c))
	}
	for _, t := range g.Types {
		if t.Room > 0 {
			text.WriteString(g.declareResident(t))
		}
	}
	text.WriteString("}\n\n/** The functions that the program calls. */\nexport interface Imports {\n")
	for _, f := range g.Imports {
		key := f.Symbol
		if slices.ContainsFunc(g.Imports, func(other *model.Function) bool { return other != f && other.Symbol == key }) {
			key = f.Module + "." + key
		}
		fmt.Fprintf(&text, "%s  %s: %s;\n", comment("  ", cmp.Or(f.Declaration, f.Qualified)), quote(key), g.functionType(&f.Signature, true))
	}
	keep := ""
	if len(g.Callbacks) > 0 {
		keep = fmt.Sprintf(keepDeclaration, g.Slots-1)
	}
	fmt.Fprintf(&text, "}\n\n/** Fetches the program, and makes an instance of it. */\n"+
		"export default function load(options?: Omit<Options, \"imports\"> & { imports?: Partial<Imports> }): Promise<Program<Exports> & Heap%s>;\n", keep)
	return text.String()
}

func (g *generator) declareType(t *model.Type) string {
	name := g.types[t]
	switch {
	case t.Kind == model.Enum && isBig(t):
		return fmt.Sprintf("export const %s: Readonly<{ %s }>;\nexport type %[1]s = bigint;\n", name, strings.Join(enumerators(t, ": "), "; "))
	case t.Kind == model.Enum:
		return fmt.Sprintf("export enum %s {\n%s}\n", name, lines(enumerators(t, " = "), ","))
	case t.Kind == model.Address:
		return fmt.Sprintf("%sexport type %s = (number & { readonly [brand]: %s }) | 0;\n", comment("", "The address of a "+t.Name+". Zero is null."), name, quote(name))
	case t.Kind == model.Struct:
		fields := fieldNames(t)
		for i, f := range t.Fields {
			fields[i] += ": " + g.typeText(f.Type)
		}
		return fmt.Sprintf("export interface %s {\n%s}\n", name, lines(fields, ";"))
	}
	return fmt.Sprintf("export type %s = %s;\n", name, g.functionType(t.Signature, g.AsyncCallbacks))
}

func lines(items []string, ending string) (text string) {
	for _, item := range items {
		text += "  " + item + ending + "\n"
	}
	return text
}

// declareClass hides what a class's own members hide of its bases.
func (g *generator) declareClass(c *model.Class) string {
	own, members := []string{`"address"`, `"destroy"`}, ""
	for i, f := range c.Members {
		switch name := g.functions[f]; f.Role {
		case model.Method:
			own, members = append(own, quote(name)), members+g.declareMethod("  ", f)
		case model.Getter:
			isSettable := i+1 < len(c.Members) && c.Members[i+1].Role == model.Setter
			own = append(own, quote(name))
			members += comment("  ", f.Declaration) + "  " + map[bool]string{false: "readonly "}[isSettable] + name + ": " + g.valueText(f.Result, false) + ";\n"
		}
	}
	if c.Destructor != nil {
		members += "  /** Deletes the object. */\n  destroy(): " + g.resultText(c.Destructor) + ";\n"
	}
	bases := ""
	for _, base := range c.Bases {
		bases += "Omit<" + g.classes[base.Class] + ", " + strings.Join(own, " | ") + "> & "
	}
	return fmt.Sprintf("%sexport type %s = %s{\n  readonly [brand]: { %[2]s: true };\n%[4]s  /** Returns where the object is. */\n  address(): number;\n};\n",
		comment("", "An object of the class "+c.Name+"."), g.classes[c], bases, members)
}

func (g *generator) declareStatics(c *model.Class) string {
	text := "  " + g.exported[c] + ": {\n"
	for _, f := range c.Members {
		if !f.HasReceiver() {
			text += g.declareMethod("    ", f)
		}
	}
	return text + fmt.Sprintf("    /** Returns the object at an address, as in a program that is restored. */\n    at(address: number): %s;\n"+
		"    [Symbol.hasInstance](value: unknown): value is %[1]s;\n  };\n", g.classes[c])
}

func (g *generator) declareResident(t *model.Type) string {
	members := fmt.Sprintf("    /** Makes a zeroed one. */\n    create(): %s;\n    free(address: %[1]s): void;\n", g.types[t])
	if t.Elem != nil {
		members += fmt.Sprintf("    read(address: %s): %s;\n", g.types[t], g.typeText(t.Elem))
	}
	if t.Elem != nil && t.Elem.IsWritable() {
		members += fmt.Sprintf("    write(address: %s, value: %s): void;\n", g.types[t], g.typeText(t.Elem))
	}
	return comment("  ", "The struct "+t.Name+", which lives in the program.") + "  " + g.residents[t] + ": {\n" + members + "  };\n"
}

func (g *generator) declareMethod(indent string, f *model.Function) string {
	return comment(indent, cmp.Or(f.Declaration, f.Qualified)) + indent + g.functions[f] + g.parameters(&f.Signature, true) + ": " + g.resultText(f) + ";\n"
}

func (g *generator) resultText(f *model.Function) string {
	text := "void"
	if f.Role == model.Constructor {
		text = g.classes[f.Class]
	} else if f.Result != nil {
		text = g.valueText(f.Result, false)
	}
	if g.timings[f] == later {
		return "Promise<" + text + ">"
	}
	return text
}

func (g *generator) parameters(s *model.Signature, outgoing bool) string {
	var list []string
	names := parameterNames(s)
	for _, p := range s.Params {
		if p.Passing != model.Length {
			list = append(list, names[p]+": "+g.valueText(p, outgoing))
		}
	}
	return "(" + strings.Join(list, ", ") + ")"
}

func (g *generator) functionType(s *model.Signature, mayWait bool) string {
	result := "unknown"
	if s.Result != nil {
		if result = g.valueText(s.Result, false); mayWait {
			result += " | Promise<" + result + ">"
		}
	}
	return g.parameters(s, false) + " => " + result
}

// valueText is the type of a parameter or a result. The guest's functions take more kinds of array than they give.
func (g *generator) valueText(v *model.Value, isArgument bool) string {
	t, text := v.Type, g.typeText(v.Type)
	isSequence := v.Passing == model.Slice || t.Kind == model.Vector && !v.Mutable
	if t.Kind == model.Vector && v.Passing != model.Slice {
		t = t.Elem
	}
	switch {
	case v.IsString:
		return "string"
	case isSequence && isArgument && t.IsNumber() && t.Kind != model.Bool:
		text = map[bool]string{false: "readonly "}[v.Mutable] + g.typeText(t) + "[] | " + accessor(t) + "Array"
	case isSequence:
		text = g.sequenceText(t)
	case t.Kind == model.Object && t.Hold == model.Owned && v.Form != model.Unique:
		text = g.classes[t.Class] // it is returned by value
	case isBoxed(v):
		text = "Box<" + text + ">"
	}
	if v.Nullable || v.Passing == model.Slice && isArgument || v.Type.Signature != nil {
		text += " | null"
	}
	return text
}

func (g *generator) sequenceText(element *model.Type) string {
	text := g.typeText(element)
	switch {
	case element.IsByte():
		return "Uint8Array"
	case strings.Contains(text, "|"):
		return "(" + text + ")[]"
	}
	return text + "[]"
}

func (g *generator) typeText(t *model.Type) string {
	if name, isNamed := g.types[t]; isNamed {
		return name
	}
	switch {
	case t.Kind == model.Bool:
		return "boolean"
	case t.IsNumber() && isBig(t):
		return "bigint"
	case t.IsNumber():
		return "number"
	case t.Kind == model.Text:
		return "string | null"
	case t.Kind == model.Array || t.Kind == model.Vector:
		return g.sequenceText(t.Elem)
	case t.Kind == model.Object && (t.Hold == model.Referenced || t.Hold == model.Embedded):
		return g.classes[t.Class]
	case t.Kind == model.Object:
		return g.classes[t.Class] + " | null"
	}
	return "string"
}
