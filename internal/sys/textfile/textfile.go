// Package textfile reads text as editors and shells save it: in UTF-8, or in UTF-16 with a byte order
// mark, as PowerShell's ">" writes, and with any line ends.
package textfile

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode returns a file's text in UTF-8, without a byte order mark and with "\n" for every line end.
func Decode(data []byte) string {
	// The decoder replaces what it cannot read, so it has no errors.
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return lineEnds.Replace(string(data))
}

// NewScanner gives the lines of a stream, each as soon as it has ended. CRLF also gives an empty line.
func NewScanner(r io.Reader) *bufio.Scanner {
	scanner := bufio.NewScanner(&decoder{source: bufio.NewReader(r)})
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if end := bytes.IndexAny(data, "\r\n"); end >= 0 {
			return end + 1, data[:end], nil
		}
		return bufio.ScanLines(data, atEOF)
	})
	return scanner
}

// decoder passes plain text on at once. BOMOverride alone would wait for a third byte after a first line "n".
type decoder struct {
	source *bufio.Reader
	text   io.Reader
}

func (d *decoder) Read(p []byte) (int, error) {
	if d.text == nil {
		first, err := d.source.Peek(1)
		if err != nil {
			return 0, err
		}
		d.text = d.source
		if first[0] >= utf8.RuneSelf {
			d.text = transform.NewReader(d.source, unicode.BOMOverride(transform.Nop))
		}
	}
	return d.text.Read(p)
}
