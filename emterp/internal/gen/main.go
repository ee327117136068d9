// Command gen writes package emterp's adapters for common signatures, which need no reflection.
package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emterp/emterp/internal/tools/codegen"
)

// shapes lists the signatures as "params>result". Each also gets a form without its result.
const shapes = `
	>i i>i ii>i iii>i iiii>i iiiii>i iiiiii>i
	>u u>u uu>u uuu>u uuuu>u uuuuu>u uuuuuu>u
	>l l>l ll>l lll>l   >L L>L LL>L LLL>L
	>f f>f ff>f fff>f   >d d>d dd>d ddd>d
	>b i>b u>b ii>b     i>l i>d l>i d>i il>l id>d
	u>i uu>i ui>i iu>i iuu>i uu>L
	>h h>h h>i hi>i     y>i iy>i hy>i   s>i is>i hs>i ss>i`

// A crossing's lift and lower are formats that convert from and to a slot.
// Types without lower are only for imports' parameters.
type crossing struct{ name, lift, lower string }

var types = map[rune]crossing{
	'b': {"bool", "uint32(%s) != 0", "fromBool(%s)"},
	'i': {"int32", "int32(%s)", "uint64(uint32(%s))"},
	'u': {"uint32", "uint32(%s)", "uint64(%s)"},
	'l': {"int64", "int64(%s)", "uint64(%s)"},
	'L': {"uint64", "%s", "%s"},
	'h': {"Handle", "Handle(%s)", "uint64(%s)"},
	's': {"string", "s.(*bindings).stringAt(%s)", ""},
	'y': {"[]byte", "s.(*bindings).bytesAt(%s)", ""},
	'f': {"float32", "math.Float32frombits(uint32(%s))", "uint64(math.Float32bits(%s))"},
	'd': {"float64", "math.Float64frombits(%s)", "math.Float64bits(%s)"},
}

type shape struct{ params, results []crossing }

func parseShapes() (all []shape) {
	texts := strings.Fields(shapes)
	for _, text := range texts {
		texts = append(texts, text[:len(text)-1])
	}
	slices.Sort(texts)
	for _, text := range slices.Compact(texts) {
		params, results, _ := strings.Cut(text, ">")
		all = append(all, shape{parseTypes(params), parseTypes(results)})
	}
	return all
}

func parseTypes(letters string) (list []crossing) {
	for _, letter := range letters {
		list = append(list, types[letter])
	}
	return list
}

func each(list []crossing, format func(int, crossing) string) (texts []string) {
	for i, n := range list {
		texts = append(texts, format(i, n))
	}
	return texts
}

func typeNames(list []crossing) []string {
	return each(list, func(_ int, c crossing) string { return c.name })
}

func when(condition bool, text string) []string {
	if condition {
		return []string{text}
	}
	return nil
}

func commas(lists ...[]string) string { return strings.Join(slices.Concat(lists...), ", ") }

func (s shape) goType(context, failure bool) string {
	return fmt.Sprintf("func(%s) (%s)", commas(when(context, "context.Context"), typeNames(s.params)), commas(typeNames(s.results), when(failure, "error")))
}

func (s shape) writeImport(f *codegen.File, context, failure bool) {
	slot := -1
	args := each(s.params, func(_ int, c crossing) string {
		if slot++; c == types['y'] {
			slot++
			return fmt.Sprintf(c.lift, fmt.Sprintf("c.Stack[%d], c.Stack[%d]", slot-1, slot))
		}
		return fmt.Sprintf(c.lift, fmt.Sprintf("c.Stack[%d]", slot))
	})
	call := fmt.Sprintf("fn(%s)", commas(when(context, "s.(*bindings).context(c)"), args))
	f.Line("case %s:", s.goType(context, failure))
	// Calling recover only when the status was never set saves a tenth of the crossing.
	f.Line("return func(s host.Service, c *host.Call) (status host.Status) {\nstatus = host.Blocked")
	f.Line("defer func() {\nif status == host.Blocked {\nstatus = f.end(c, recovered(recover()))\n}\n}()")
	switch {
	case len(s.results) == 0 && failure:
		f.Line("return f.end(c, %s)", call)
	case len(s.results) == 0:
		f.Line("%s\nreturn host.Done", call)
	case failure:
		f.Line("result, err := %s\nc.Stack[0] = %s\nreturn f.end(c, err)", call, fmt.Sprintf(s.results[0].lower, "result"))
	default:
		f.Line("return c.Return(%s)", fmt.Sprintf(s.results[0].lower, call))
	}
	f.Line("}")
}

func (s shape) writeExport(f *codegen.File) {
	params := each(s.params, func(i int, c crossing) string { return fmt.Sprintf("a%d %s", i, c.name) })
	args := each(s.params, func(i int, c crossing) string { return fmt.Sprintf(c.lower, fmt.Sprint("a", i)) })
	f.Line("case *%s:", s.goType(true, true))
	// Nested calls may share the array: a call reads it only as it begins, and writes it only as it ends.
	size := max(len(s.params), len(s.results))
	f.Line("values := new([%d]uint64)", size)
	f.Line("*target = func(%s) (%s) {", commas([]string{"ctx context.Context"}, params), commas(typeNames(s.results), []string{"error"}))
	for i, arg := range args {
		f.Line("values[%d] = %s", i, arg)
	}
	if len(s.results) == 0 {
		f.Line("return b.invoke(ctx, fn, values[:])\n}")
		return
	}
	f.Line("err := b.invoke(ctx, fn, values[:])\nif err != nil {\nvalues[0] = 0\n}")
	f.Line("return %s, err\n}", fmt.Sprintf(s.results[0].lift, "values[0]"))
}

func adapters() *codegen.File {
	f := codegen.NewFile("adapters_gen.go", "emterp")
	f.Line("import (\n%q\n%q\n\n%q\n)", "context", "math", "github.com/emterp/emterp/internal/host")
	f.Line("// fastImport returns a call of fn without reflection, or nil if its type is not a common one.")
	f.Line("func fastImport(f *goFunc, fn any) func(host.Service, *host.Call) host.Status {\nswitch fn := fn.(type) {")
	for _, s := range parseShapes() {
		for form := range 4 {
			s.writeImport(f, form&1 != 0, form&2 != 0)
		}
	}
	f.Line("}\nreturn nil\n}\n")
	f.Line("// fastExport stores a call of fn without reflection through target, if its type is a common one.")
	f.Line("func fastExport(target any, b *bindings, fn uint32) bool {\nswitch target := target.(type) {")
	for _, s := range parseShapes() {
		if !slices.ContainsFunc(s.params, func(c crossing) bool { return c.lower == "" }) {
			s.writeExport(f)
		}
	}
	f.Line("default:\nreturn false\n}\nreturn true\n}")
	return f
}

func main() { codegen.Write(adapters()) }
