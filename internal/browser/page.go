package browser

import (
	"bytes"
	"errors"
	"html"
	"net/url"
)

// scriptPlace is where a page gets its script, as in Emscripten's shell files.
const scriptPlace = "{{{ SCRIPT }}}"

func (b *build) addPage(script []byte) error {
	page := b.Shell
	if page == nil {
		page, _ = runtime.ReadFile("runtime/page/index.html") // it is embedded
		page = bytes.ReplaceAll(page, []byte("{{{ TITLE }}}"), []byte(html.EscapeString(b.Name)))
	}
	if !bytes.Contains(page, []byte(scriptPlace)) {
		return errors.New("the shell file lacks " + scriptPlace + ": put that at the end of its body")
	}
	tag := `<script type="module" src="` + html.EscapeString(url.PathEscape(b.addByContent(".js", script))) + `"></script>`
	b.Files = append(b.Files, File{b.stem + ".html", bytes.Replace(page, []byte(scriptPlace), []byte(tag), 1)})
	return nil
}
