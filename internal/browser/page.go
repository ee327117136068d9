package browser

import (
	"bytes"
	"encoding/json"
	"errors"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/emterp/emterp/internal/host/sdl"
)

// scriptPlace is where a page gets its script, as in Emscripten's shell files.
const scriptPlace = "{{{ SCRIPT }}}"

// pageParts says what a program needs of its page.
type pageParts struct{ screen, sound, input, gl, scripts bool }

func partsOf(m *module) pageParts {
	imports := func(names ...string) bool {
		return slices.ContainsFunc(m.imports, func(in moduleImport) bool {
			p, found := providerOf(in.Import)
			return found && slices.Contains(names, p.name)
		})
	}
	gl := slices.ContainsFunc(m.imports, func(in moduleImport) bool { return in.Module == openGL })
	return pageParts{
		screen: gl || imports("sdl_present"), sound: imports("sdl_play"), input: imports("fd_read"),
		gl: gl, scripts: slices.ContainsFunc(m.imports, isScript),
	}
}

// pageConstants are the values, apart from the imports, by which the bundler leaves out parts of the page.
func (b *build) pageConstants(m *module) map[string]string {
	parts := partsOf(m)
	scancodes, _ := json.Marshal(sdl.BrowserScancodes()) // it has only strings and numbers
	return map[string]string{
		"HAS_SCREEN": strconv.FormatBool(parts.screen), "HAS_SHELL": strconv.FormatBool(b.Shell != nil),
		"USES_GL": strconv.FormatBool(parts.gl), "NEEDS_PAGE": strconv.FormatBool(parts.gl || parts.scripts),
		"READS_INPUT": strconv.FormatBool(parts.input), "SCANCODES": string(scancodes),
	}
}

func (b *build) addPage(m *module, script []byte) error {
	page := b.Shell
	if page == nil {
		page = b.standardPage(partsOf(m))
	}
	if !bytes.Contains(page, []byte(scriptPlace)) {
		return errors.New("the shell file lacks " + scriptPlace + ": put that at the end of its body")
	}
	tag := `<script type="module" src="` + link(b.addByContent(".js", script)) + `"></script>`
	b.Files = append(b.Files, File{b.stem + ".html", bytes.Replace(page, []byte(scriptPlace), []byte(tag), 1)})
	return nil
}

// link returns a file's name as an attribute's value. The dot keeps a colon in it from making a scheme.
func link(file string) string { return "./" + html.EscapeString(url.PathEscape(file)) }

func pageFile(name string) string {
	data, _ := runtime.ReadFile("runtime/page/" + name) // it is embedded
	return string(data)
}

var (
	optionalPart = regexp.MustCompile(`(?s)\{\{\{ if (\w+) \}\}\}\n(.*?)\{\{\{ end \}\}\}\n`)
	indentation  = regexp.MustCompile(`(?m)^ +`)
)

// standardPage adds the page's style sheet to the output, and returns the page without its script.
func (b *build) standardPage(parts pageParts) []byte {
	style := pageFile("page.css")
	if parts.screen {
		style += pageFile("stage.css")
	}
	minified := esbuild.Transform(style, esbuild.TransformOptions{Loader: esbuild.LoaderCSS, MinifySyntax: !b.Debug, MinifyWhitespace: !b.Debug})

	wanted := map[string]bool{"screen": parts.screen, "sound": parts.sound, "input": parts.input, "saves": !parts.gl}
	page := optionalPart.ReplaceAllStringFunc(indentation.ReplaceAllString(pageFile("index.html"), ""), func(part string) string {
		match := optionalPart.FindStringSubmatch(part)
		if !wanted[match[1]] {
			return ""
		}
		return match[2]
	})
	title := strings.ReplaceAll(html.EscapeString(b.Name), "{", "&#123;")
	return []byte(strings.NewReplacer("{{{ TITLE }}}", title, "{{{ STYLE }}}", link(b.addByContent(".css", minified.Code))).Replace(page))
}
