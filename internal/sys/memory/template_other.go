//go:build !linux

package memory

import "bytes"

// Template is a frozen copy of a memory, which other memories start from.
type Template struct{ runs map[int][]byte }

// Freeze copies what is in use of data.
func Freeze(data []byte) (*Template, error) {
	t := &Template{map[int][]byte{}}
	for offset, run := range Used(data) {
		t.runs[offset] = bytes.Clone(run)
	}
	return t, nil
}

// CopyTo fills an untouched memory of the template's size.
func (t *Template) CopyTo(data []byte) error {
	for offset, run := range t.runs {
		copy(data[offset:], run)
	}
	return nil
}

// Close releases the template. Memories that started from it are not affected.
func (t *Template) Close() error { return nil }
