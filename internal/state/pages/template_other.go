//go:build !linux

package pages

// Template is a frozen copy of a memory, which other memories start from.
type Template struct{ image *Image }

// Freeze copies what is in use of data.
func Freeze(data []byte) (*Template, error) {
	return &Template{new(Store).Capture(data, nil)}, nil
}

// CopyTo fills an untouched memory of the template's size.
func (t *Template) CopyTo(data []byte) error {
	for i, p := range t.image.pages {
		if p != nil {
			copy(pageAt(data, i), p.data)
		}
	}
	return nil
}

// Close releases the template. Memories that started from it are not affected.
func (t *Template) Close() error { return nil }
