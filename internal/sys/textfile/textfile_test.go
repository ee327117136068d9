package textfile

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryFormGivesTheSameLines(t *testing.T) {
	for _, data := range []string{
		"a\né", "a\r\né", "a\ré", "\ufeffa\né", "\xff\xfea\x00\r\x00\n\x00\xe9\x00", "\xfe\xff\x00a\x00\r\x00\xe9",
	} {
		assert.Equal(t, "a\né", Decode([]byte(data)))
		var lines []string
		for scanner := NewScanner(iotest.OneByteReader(strings.NewReader(data))); scanner.Scan(); {
			if scanner.Text() != "" {
				lines = append(lines, scanner.Text())
			}
		}
		assert.Equal(t, []string{"a", "é"}, lines, "%q", data)
	}
}

type readFunc func([]byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

func TestALineDoesNotWaitForTheNext(t *testing.T) {
	scanner := NewScanner(io.MultiReader(strings.NewReader("n\r"), readFunc(func([]byte) (int, error) {
		t.Error("read past the line")
		return 0, io.EOF
	})))
	require.True(t, scanner.Scan())
	assert.Equal(t, "n", scanner.Text())
}

func FuzzLines(f *testing.F) {
	f.Add([]byte("\ufeffa\r\né"))
	f.Add([]byte("\xff\xfea\x00\r\x00\x00\xd8\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		data = data[:min(len(data), 4096)] // the scanner refuses a long line
		lines := []string{}
		for scanner := NewScanner(iotest.OneByteReader(bytes.NewReader(data))); scanner.Scan(); {
			if scanner.Text() != "" {
				lines = append(lines, scanner.Text())
			}
		}
		require.Equal(t, strings.FieldsFunc(Decode(data), func(r rune) bool { return r == '\n' }), lines)
	})
}
