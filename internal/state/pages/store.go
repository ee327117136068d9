package pages

import "bytes"

// Store makes images and counts what they take together. The zero Store is empty.
type Store struct{ bytes int64 }

// Bytes is what the images that have not been released take. A shared page counts once.
func (s *Store) Bytes() int64 { return s.bytes }

// Capture copies data, and shares with base the pages that are the same. The base is nil, or an image
// of this store, which may have been released.
func (s *Store) Capture(data []byte, base *Image) *Image {
	image := &Image{make([]*page, (len(data)+pageSize-1)/pageSize)}
	s.bytes += entryBytes * int64(len(image.pages))
	for i := range image.pages {
		now, p := pageAt(data, i), base.page(i)
		stored := p.contents()
		same := bytes.Equal(now, stored[:len(now)])
		if len(now) < pageSize { // a longer base must not show past the end
			same = same && bytes.Equal(stored[len(now):], zeros[len(now):])
		}
		if !same {
			p = &page{data: make([]byte, pageSize)}
			copy(p.data, now)
		}
		if p == nil {
			continue
		}
		image.pages[i] = p
		p.users++
		if p.users == 1 {
			s.bytes += pageSize
		}
	}
	return image
}

// Release stops counting an image. Its pages are freed once nothing refers to them.
func (s *Store) Release(image *Image) {
	s.bytes -= entryBytes * int64(len(image.pages))
	for _, p := range image.pages {
		if p == nil {
			continue
		}
		p.users--
		if p.users == 0 {
			s.bytes -= pageSize
		}
	}
}
