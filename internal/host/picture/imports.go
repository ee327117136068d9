// Package picture decodes and encodes image files for SDL_image. Its imports are pure functions of guest
// memory. Their contract is in internal/frontend/toolchain/runtime/SDL2_image/image.h.
package picture

import (
	"image"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
)

// fileType is C's enum picture_type.
type fileType uint32

const (
	typePNG fileType = iota + 1
	typeJPEG
)

// The limits on an image, which the C side has too.
const (
	maxSide   = 1 << 14
	maxPixels = 1 << 26
)

// Funcs are the imports. They never wait here, but are marked Suspends because a browser's would.
var Funcs = []host.Func{
	{Import: wasm.Import{Module: "emterp", Name: "picture_decode"}, Type: host.Signature("iiiiii>i"), Suspends: true, Call: callDecode},
	{Import: wasm.Import{Module: "emterp", Name: "picture_encode"}, Type: host.Signature("iiiiiii>i"), Suspends: true, Call: callEncode},
}

func withinLimits(w, h uint32) bool {
	return w > 0 && h > 0 && w <= maxSide && h <= maxSide && w*h <= maxPixels
}

func imageOf(pixels []byte, w, h uint32) *image.NRGBA {
	return &image.NRGBA{Pix: pixels, Stride: 4 * int(w), Rect: image.Rect(0, 0, int(w), int(h))}
}

// picture_decode(type, file, size, pixels, w, h)
func callDecode(_ host.Service, c *host.Call) host.Status {
	w, h := c.U32(4), c.U32(5)
	if !withinLimits(w, h) {
		return c.Return(0)
	}
	file, readable := c.Read(c.U32(1), c.U32(2))
	pixels, writable := c.Write(c.U32(3), 4*w*h)
	if !readable || !writable {
		return c.Trap(host.ErrFault)
	}
	if err := decode(fileType(c.U32(0)), file, imageOf(pixels, w, h)); err != nil {
		return c.Return(0)
	}
	return c.Return(1)
}

// picture_encode(type, file, capacity, pixels, w, h, quality)
func callEncode(_ host.Service, c *host.Call) host.Status {
	w, h := c.U32(4), c.U32(5)
	if !withinLimits(w, h) {
		return c.Return(0)
	}
	pixels, ok := c.Read(c.U32(3), 4*w*h)
	if !ok {
		return c.Trap(host.ErrFault)
	}
	file, err := encode(fileType(c.U32(0)), imageOf(pixels, w, h), int(int32(c.U32(6))))
	if err != nil {
		return c.Return(0)
	}
	if size := uint32(len(file)); size <= c.U32(2) {
		room, ok := c.Write(c.U32(1), size)
		if !ok {
			return c.Trap(host.ErrFault)
		}
		copy(room, file)
	}
	return c.Return(uint64(len(file)))
}
