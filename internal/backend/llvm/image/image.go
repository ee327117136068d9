// Package image links the compiler's objects into one piece of machine code that can be placed anywhere, and stores it.
package image

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"unsafe"

	"github.com/emterp/emterp/internal/backend/llvm/abi"
)

// Image is linked code with its constants. Every table is in the order of Text.
type Image struct {
	Text    []byte
	Symbols []Symbol
	// Imports are the words of Text that must be given the addresses of another image's symbols.
	Imports []Symbol
	// Frames gives, from each offset on, the distance from the stack pointer to the caller's. Only amd64 has it.
	Frames []Row
	// Lines gives, from each offset on, the instruction's offset in the source module, or zero.
	Lines []Row
}

// Symbol is a function at an offset. Kind is zero for a helper.
type Symbol struct {
	Offset uint32
	Kind   uint32 // an abi.Kind
	Index  uint32
}

// Is reports whether the symbol is of a kind.
func (s Symbol) Is(kind abi.Kind) bool { return s.Kind == uint32(kind) }

// Row is a value that holds from an offset on.
type Row struct{ Offset, Value uint32 }

// At returns the value of a table at an offset, or zero.
func At(rows []Row, offset uint32) uint32 {
	i, _ := slices.BinarySearchFunc(rows, offset+1, func(r Row, offset uint32) int { return cmp.Compare(r.Offset, offset) })
	if i == 0 {
		return 0
	}
	return rows[i-1].Value
}

// SymbolAt returns the function that holds an offset.
func (im *Image) SymbolAt(offset uint32) Symbol {
	i, _ := slices.BinarySearchFunc(im.Symbols, offset+1, func(s Symbol, offset uint32) int { return cmp.Compare(s.Offset, offset) })
	return im.Symbols[max(i, 1)-1]
}

// The stored form is each of the five tables as a 64-bit count of bytes and its little-endian contents, padded
// to eight bytes. Both processors are little-endian, so a large image is read in place.

// Append appends the stored form.
func (im *Image) Append(data []byte) []byte {
	for _, table := range [][]byte{im.Text, bytesOf(im.Symbols), bytesOf(im.Imports), bytesOf(im.Frames), bytesOf(im.Lines)} {
		data = append(binary.LittleEndian.AppendUint64(data, uint64(len(table))), table...)
		data = append(data, make([]byte, -len(table)&7)...)
	}
	return data
}

func bytesOf[T any](table []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(table))), len(table)*int(unsafe.Sizeof(table[0])))
}

func tableOf[T any](data []byte) []T {
	var entry T
	if len(data) < int(unsafe.Sizeof(entry)) {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&data[0])), len(data)/int(unsafe.Sizeof(entry)))
}

// Read returns the image that data holds, which it keeps. Machine code is trusted: the caller must have checked that it is whole.
func Read(data []byte) (*Image, error) {
	var tables [5][]byte
	for i := range tables {
		if len(data) < 8 || binary.LittleEndian.Uint64(data) > uint64(len(data)-8)&^7 {
			return nil, errors.New("the machine code is truncated")
		}
		size := int(binary.LittleEndian.Uint64(data))
		tables[i], data = data[8:8+size], data[8+size+-size&7:]
	}
	im := &Image{tables[0], tableOf[Symbol](tables[1]), tableOf[Symbol](tables[2]), tableOf[Row](tables[3]), tableOf[Row](tables[4])}
	const addressSize = 8
	if slices.ContainsFunc(im.Imports, func(s Symbol) bool { return int(s.Offset)+addressSize > len(im.Text) }) {
		return nil, errors.New("the machine code is damaged")
	}
	return im, nil
}
