//go:build !linux

package pages

type shared struct{}

func (*Template) allocate(size int) ([]byte, error) { return make([]byte, size), nil }

func (t *Template) write(offset int, run []byte) error {
	copy(t.data[offset:], run)
	return nil
}

// CopyTo fills a memory of at least the template's size, which is untouched or already equal to it.
func (t *Template) CopyTo(data []byte) error {
	for offset, run := range t.Used() {
		copy(data[offset:], run)
	}
	return nil
}

// Close releases the template. Memories that started from it are not affected.
func (*Template) Close() error { return nil }

func writtenPages([]byte) func(offset int) bool { return func(int) bool { return true } }
