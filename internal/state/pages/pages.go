// Package pages stores the contents of guest memories, always as the difference from a base.
//
// A snapshot writes the runs that are in use, or that differ from a Template. Forks start from a
// Template. The debugger's history keeps Images in a Store, where they share the pages that did not change.
package pages

import "bytes"

const (
	// BlockSize is the unit in which memories are compared.
	BlockSize = 4 << 10
	// pageSize is the unit that images share.
	pageSize = 2 * BlockSize
	// entryBytes is what an image takes for each page, even one of zeros.
	entryBytes = 8
)

var zeros [pageSize]byte

// page never changes once it is filled.
type page struct {
	data  []byte
	users int // the images that hold it and have not been released
}

// Image is a copy of a memory, which never changes. Past its end it reads as zeros, as a nil Image does throughout.
type Image struct {
	pages []*page // nil for a page of zeros
}

func (image *Image) page(i int) *page {
	if image == nil || i >= len(image.pages) {
		return nil
	}
	return image.pages[i]
}

func (p *page) contents() []byte {
	if p == nil {
		return zeros[:]
	}
	return p.data
}

func pageAt(data []byte, i int) []byte { return data[i*pageSize : min((i+1)*pageSize, len(data))] }

// RestoreTo makes data equal to the image. It writes only the pages that differ, so untouched memory stays so.
func (image *Image) RestoreTo(data []byte) {
	for i := 0; i*pageSize < len(data); i++ {
		now := pageAt(data, i)
		stored := image.page(i).contents()[:len(now)]
		if !bytes.Equal(now, stored) {
			copy(now, stored)
		}
	}
}

// Used yields each run of blocks that hold anything but zeros.
func Used(data []byte) Runs {
	return runsWhere(data, func(_ int, block []byte) bool { return !bytes.Equal(block, zeros[:len(block)]) })
}

// runsWhere joins the neighbouring blocks of data that are wanted. The runs lie in data.
func runsWhere(data []byte, wanted func(offset int, block []byte) bool) Runs {
	return func(yield func(int, []byte) bool) {
		start := 0
		for offset := 0; offset < len(data); offset += BlockSize {
			if wanted(offset, data[offset:min(offset+BlockSize, len(data))]) {
				continue
			}
			if offset > start && !yield(start, data[start:offset]) {
				return
			}
			start = offset + BlockSize
		}
		if start < len(data) {
			yield(start, data[start:])
		}
	}
}
