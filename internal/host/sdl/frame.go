package sdl

import (
	"bytes"
	"encoding/binary"
	"image"
	"strings"

	"github.com/emterp/emterp/internal/host"
)

// Frame is what the window shows. It points into guest memory, and is valid until the guest runs on.
type Frame struct {
	// Number counts the frames presented, from one, across snapshots.
	Number        int
	Width, Height int
	// Pixels holds blue, green, red and an unused byte for each pixel, row by row.
	Pixels                     []byte
	Title                      string
	HidesCursor, CapturesMouse bool
	// Cursor is a value for CSS's property of that name.
	Cursor string
}

// The layout and the limit of struct screen in runtime/SDL2/internal.h.
const (
	screenFields  = 5
	screenSize    = 4*screenFields + 128
	maxWindowSide = 4096
)

// Frame finds the screen in the guest's memory. There is none before the first frame or without a window.
func (s *Service) Frame(memory []byte) (Frame, bool) {
	guest := host.Call{Memory: memory}
	screen, ok := guest.Read(s.Screen, screenSize)
	if !ok || s.Screen == 0 {
		return Frame{}, false
	}
	field := func(i int) uint32 { return binary.LittleEndian.Uint32(screen[4*i:]) }
	address, w, h, flags := field(0), field(1), field(2), field(4)
	if address == 0 || min(w, h) == 0 || max(w, h) > maxWindowSide {
		return Frame{}, false
	}
	pixels, ok := guest.Read(address, 4*w*h)
	title, _, _ := bytes.Cut(screen[4*screenFields:], []byte{0})
	return Frame{
		Number: int(field(3)), Width: int(w), Height: int(h), Pixels: pixels, Title: strings.ToValidUTF8(string(title), ""),
		HidesCursor: flags&1 != 0, CapturesMouse: flags&2 != 0, Cursor: s.cursor(&guest, flags),
	}, ok
}

// Image returns a copy of the frame.
func (f Frame) Image() *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, f.Width, f.Height))
	ToRGBA(img.Pix, f.Pixels[:len(img.Pix)])
	return img
}

// ToRGBA converts the pixels of a frame, two at a time, into as many bytes of opaque RGBA.
func ToRGBA(to, from []byte) {
	const blue, green, alpha = 0x000000ff_000000ff, 0x0000ff00_0000ff00, 0xff000000_ff000000
	to = to[:len(from)]
	i := 0
	for ; i+8 <= len(from); i += 8 {
		pair := binary.LittleEndian.Uint64(from[i : i+8])
		binary.LittleEndian.PutUint64(to[i:i+8], pair&blue<<16|pair&green|pair>>16&blue|alpha)
	}
	if i < len(from) {
		to[i], to[i+1], to[i+2], to[i+3] = from[i+2], from[i+1], from[i], 0xff
	}
}
