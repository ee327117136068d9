package asyncify

import (
	"fmt"
	"io"
	"strings"

	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/whitelist"
)

// PassArg applies one of wasm-opt's --pass-arg values, such as "asyncify-imports@env.sleep".
// asyncify-verbose sends its lines to log.
func (o *Options) PassArg(arg string, log io.Writer) error {
	key, value, _ := strings.Cut(arg, "@")
	name, ours := strings.CutPrefix(key, "asyncify-")
	flags := map[string]*bool{
		"ignore-indirect": &o.IgnoreIndirect, "propagate-addlist": &o.PropagateAdd, "asserts": &o.Asserts,
		"relocatable": &o.ImportGlobals, "import-globals": &o.ImportGlobals, "export-globals": &o.ExportGlobals,
		"fixed-tables": &o.FixedTables,
	}
	lists := map[string]**whitelist.List{
		"onlylist": &o.Only, "whitelist": &o.Only, "addlist": &o.Add, "removelist": &o.Remove, "blacklist": &o.Remove,
	}
	var err error
	switch empty := strings.TrimSpace(value) == ""; {
	case ours && flags[name] != nil:
		*flags[name] = true
	case ours && empty && (lists[name] != nil || name == "imports"): // as if it were not given, as in wasm-opt
	case ours && lists[name] != nil:
		*lists[name], err = whitelist.ParseArgument(value)
	case ours && name == "imports":
		err = o.AllowImports(value)
	case ours && name == "ignore-imports":
		err = o.AllowImports()
	case ours && name == "verbose":
		o.Verbose = log
	case ours && (name == "memory" || name == "ignore-unwind-from-catch"): // a module has one memory, and any catch can unwind
	default:
		return fmt.Errorf("unknown pass argument %q: use asyncify- with imports, ignore-imports, ignore-indirect, onlylist, "+
			"addlist, removelist, propagate-addlist, asserts, verbose, relocatable, export-globals or fixed-tables", key)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

// AllowImports makes Imports true of what the patterns match (see whitelist.MatchImports), and of what
// an earlier call allowed, but of nothing else.
func (o *Options) AllowImports(patterns ...string) error {
	matches, err := whitelist.MatchImports(patterns)
	if err != nil {
		return err
	}
	earlier := o.Imports
	o.Imports = func(module, name string) bool {
		return matches(wasm.Import{Module: module, Name: name}) || earlier != nil && earlier(module, name)
	}
	return nil
}
