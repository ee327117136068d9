package browser

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/emterp/emterp/internal/pagekit"
)

// manifest is what the JavaScript knows of a build, apart from its imports. runtime/types.d.ts calls it Build.
type manifest struct {
	Name       string `json:"name"`
	ID         string `json:"id"`
	Size       int    `json:"size"`
	StackTop   uint32 `json:"stackTop"`
	StackFirst bool   `json:"stackFirst"`
	Globals    int    `json:"globals"`
	// These are names of files.
	Module string `json:"-"`
	Names  string `json:"-"`
}

// buildFile is the module that is written for each program. runtime/build.d.ts declares it.
const buildFile = "runtime/build.js"

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return string(quoted)
}

// address is the form in which bundlers recognise a file that goes with a script.
func address(file string) string {
	escaped := strings.NewReplacer("%", "%25", "#", "%23", "?", "%3F").Replace(file)
	return "new URL(" + quote("./"+escaped) + ", import.meta.url)"
}

// linker writes buildFile.
type linker struct {
	header strings.Builder
	used   []provider
}

// use returns a name for a provider.
func (l *linker) use(p provider) string {
	if !slices.Contains(l.used, p) {
		fmt.Fprintf(&l.header, "import { %s as p%d } from %s;\n", p.name, len(l.used), quote("./"+strings.TrimPrefix(p.file, "runtime/")))
		l.used = append(l.used, p)
	}
	return "p" + strconv.Itoa(slices.Index(l.used, p))
}

func (l *linker) hooks(name string) string {
	var list []string
	for _, p := range l.used {
		if hook, found := hookOf(p.file, name); found && !slices.Contains(l.used, hook) {
			list = append(list, l.use(hook))
		}
	}
	return strings.Join(list, ", ")
}

// link returns buildFile, and the names of the providers in it.
func (b *build) link(m *module, manifest *manifest) (text string, used []provider, err error) {
	var l linker
	var imports, unknown []string
	scripts := newScripts(m)
	for _, in := range m.imports {
		function := scripts.add(in)
		if p, found := b.boundProvider(in.Import); found {
			function = l.use(p)
		} else if p, found := providerOf(in.Import); found {
			function = l.use(p)
			if p.throwsErrno {
				function = "withErrno(" + function + ")"
			} else if in.Module == openGL && strings.HasPrefix(in.Name, "gl") {
				function = l.use(provider{file: "runtime/gl/context.js", name: "inContext"}) + "(" + function + ")"
			}
		} else if function == "" {
			function = fmt.Sprintf("supplied(%s, %s)", quote(in.Module), quote(in.Name))
			unknown = append(unknown, in.Import.String())
		}
		imports = append(imports, fmt.Sprintf("[%s, %t]", function, in.suspends))
	}
	if unknown != nil && b.isPage {
		return "", nil, errors.New("a page cannot give the program these imports; define them with EM_JS, " +
			"or build with -o NAME.mjs and pass them in the option imports:\n  " + strings.Join(unknown, "\n  "))
	}
	var exports []string
	for _, e := range m.exports {
		exports = append(exports, quote(e.name))
	}
	facts, _ := json.Marshal(manifest) // it has only numbers and strings
	starts, resumes, finishes := l.hooks("start"), l.hooks("resume"), l.hooks("finish")
	text = fmt.Sprintf(`%simport { supplied } from "./supplied.js";
import { withErrno } from "./system/errno.js";
%s
export const build = %s;
export const moduleAddress = () => %s;
export const namesAddress = () => %s;
export const exportNames = [%s];
export const imports = () => [%s];
export const starts = () => [%s];
export const resumes = () => [%s];
export const finishes = () => [%s];
`, &l.header, scripts.source(), facts, address(manifest.Module), address(manifest.Names),
		strings.Join(exports, ", "), strings.Join(imports, ", "), starts, resumes, finishes)
	return text + b.tree.source, l.used, nil
}

// conditions gives a value to IMPORTS.NAME for every provider, so that code for the others is left out.
func (b *build) conditions(m *module, used []provider) map[string]string {
	values := map[string]string{}
	for p := range maps.Values(providers()) {
		values["IMPORTS."+p.name] = strconv.FormatBool(slices.Contains(used, p))
	}
	values["USES_SCRIPTS"] = strconv.FormatBool(slices.ContainsFunc(m.imports, isScript))
	values["CAN_WAIT"] = strconv.FormatBool(m.canWait())
	b.tree.addConditions(values)
	values["HAS_EXPORTS"] = strconv.FormatBool(len(m.exports) > 0 && b.Bindings == nil)
	values["HAS_BINDINGS"] = strconv.FormatBool(b.Bindings != nil)
	defineViews(values)
	return values
}

// bundleScript joins the parts of the runtime that the program needs.
func (b *build) bundleScript(m *module, manifest *manifest) ([]byte, error) {
	linked, used, err := b.link(m, manifest)
	if err != nil {
		return nil, err
	}
	entry := "runtime/module.js"
	if b.isPage {
		entry = "runtime/page/main.js"
	}
	constants := b.conditions(m, used)
	maps.Copy(constants, b.pageConstants(m))
	result := esbuild.Build(esbuild.BuildOptions{
		EntryPoints: []string{entry}, Bundle: true, Format: esbuild.FormatESModule, Target: esbuild.ES2022, Define: constants,
		MinifySyntax: true, MinifyWhitespace: !b.Debug, MinifyIdentifiers: !b.Debug, Charset: esbuild.CharsetUTF8,
		Plugins: []esbuild.Plugin{embeddedFiles(b.generatedFiles(linked))},
	})
	if len(result.Errors) > 0 {
		return nil, scriptError(result.Errors[0])
	}
	return result.OutputFiles[0].Contents, nil
}

func embeddedFiles(generated map[string]string) esbuild.Plugin {
	const namespace = "emterp"
	return esbuild.Plugin{Name: namespace, Setup: func(plugin esbuild.PluginBuild) {
		plugin.OnResolve(esbuild.OnResolveOptions{Filter: "."}, func(args esbuild.OnResolveArgs) (esbuild.OnResolveResult, error) {
			if args.Kind == esbuild.ResolveJSDynamicImport { // in the program's own JavaScript
				return esbuild.OnResolveResult{Path: args.Path, External: true}, nil
			}
			return esbuild.OnResolveResult{Path: path.Join(path.Dir(args.Importer), args.Path), Namespace: namespace, SideEffects: esbuild.SideEffectsFalse}, nil
		})
		plugin.OnLoad(esbuild.OnLoadOptions{Filter: ".", Namespace: namespace}, func(args esbuild.OnLoadArgs) (esbuild.OnLoadResult, error) {
			if text, found := generated[args.Path]; found {
				return esbuild.OnLoadResult{Contents: &text}, nil
			}
			data, err := runtime.ReadFile(args.Path)
			if name, isShared := strings.CutPrefix(args.Path, "runtime/shared/"); isShared {
				data, err = pagekit.Files.ReadFile("shared/" + name)
			}
			return esbuild.OnLoadResult{Contents: new(string(data))}, err
		})
	}}
}

func scriptError(message esbuild.Message) error {
	if message.Location == nil {
		return errors.New(message.Text)
	}
	return fmt.Errorf("the program's JavaScript is not valid in a module: %s, in\n  %.300s", message.Text, strings.TrimSpace(message.Location.LineText))
}
