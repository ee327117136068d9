// Package pages stores the contents of guest memories, always as the difference from a base. The base
// is an earlier Image or, if that is nil, a memory of zeros.
//
// A snapshot writes the runs that Changed finds. The debugger's history keeps Images in a Store, where
// they share the pages that did not change. Forks start from a Template.
package pages

import (
	"bytes"
	"iter"
)

const (
	// BlockSize is the unit in which Changed compares.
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

// Changed yields each run of blocks in which data differs from base, in order and with its offset.
// The runs lie in data. Copying them over the base gives data again.
func Changed(data []byte, base *Image) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		start := 0
		for offset := 0; offset < len(data); offset += BlockSize {
			block := data[offset:min(offset+BlockSize, len(data))]
			stored := base.page(offset / pageSize).contents()[offset%pageSize:]
			if !bytes.Equal(block, stored[:len(block)]) {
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

// Used yields each run of blocks that hold anything but zeros, with its offset.
func Used(data []byte) iter.Seq2[int, []byte] { return Changed(data, nil) }
