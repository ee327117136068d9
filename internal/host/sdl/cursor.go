package sdl

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"

	"github.com/emterp/emterp/internal/host"
)

const (
	hasCursorPicture = 4   // a flag of the screen
	cursorHeaderSize = 16  // of struct cursor_picture
	maxCursorSide    = 128 // browsers ignore a larger picture
)

// cursorShapes is in the order of SDL_SystemCursor.
var cursorShapes = []string{
	"default", "text", "wait", "crosshair", "progress", "nwse-resize", "nesw-resize", "ew-resize", "ns-resize", "move", "not-allowed", "pointer",
}

// encodedCursor spares each frame the encoding of a picture that has not changed.
type encodedCursor struct {
	picture []byte
	css     string
}

// cursor describes the screen's cursor in CSS. A picture that cannot be shown gives way to the arrow.
func (s *Service) cursor(guest *host.Call, flags uint32) string {
	shape := cursorShapes[int(flags>>8&0xff)%len(cursorShapes)]
	if flags&hasCursorPicture == 0 {
		return shape
	}
	picture, ok := cursorPicture(guest, s.Screen)
	if !ok {
		return shape
	}
	if !bytes.Equal(picture, s.lastCursor.picture) {
		s.lastCursor = encodedCursor{bytes.Clone(picture), encodeCursor(picture)}
	}
	return s.lastCursor.css
}

// cursorPicture returns the struct cursor_picture that the screen points to, with its pixels.
func cursorPicture(guest *host.Call, screen uint32) ([]byte, bool) {
	pointer, ok := guest.Read(screen+screenSize, 4)
	if !ok {
		return nil, false
	}
	address := binary.LittleEndian.Uint32(pointer)
	header, ok := guest.Read(address, cursorHeaderSize)
	if !ok {
		return nil, false
	}
	w, h := binary.LittleEndian.Uint32(header), binary.LittleEndian.Uint32(header[4:])
	if min(w, h) == 0 || max(w, h) > maxCursorSide {
		return nil, false
	}
	return guest.Read(address, cursorHeaderSize+4*w*h)
}

func encodeCursor(picture []byte) string {
	field := func(i int) int { return int(binary.LittleEndian.Uint32(picture[4*i:])) }
	w, h, hotX, hotY := field(0), field(1), field(2), field(3)
	var file bytes.Buffer
	_ = png.Encode(&file, &image.NRGBA{Pix: picture[cursorHeaderSize:], Stride: 4 * w, Rect: image.Rect(0, 0, w, h)}) // the size is valid
	return fmt.Sprintf(`url("data:image/png;base64,%s") %d %d, default`, base64.StdEncoding.EncodeToString(file.Bytes()), hotX, hotY)
}
