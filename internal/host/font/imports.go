// Package font reads and draws the outlines of glyphs for SDL_ttf, which does everything else in C. Its imports are
// pure functions of guest memory. Their contract is in internal/frontend/toolchain/runtime/SDL2_ttf/face.h.
package font

import (
	"encoding/binary"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/wasm"
)

// Funcs are the imports. font_open never waits here, but is marked Suspends because a browser's would.
var Funcs = []host.Func{
	{Import: wasm.Import{Module: "emterp", Name: "font_open"}, Type: host.Signature("i>i"), Suspends: true, Call: withFace(callOpen)},
	{Import: wasm.Import{Module: "emterp", Name: "font_measure"}, Type: host.Signature("iiii>i"), Call: withFace(callMeasure)},
	{Import: wasm.Import{Module: "emterp", Name: "font_draw"}, Type: host.Signature("iiiii>i"), Call: withFace(callDraw)},
	{Import: wasm.Import{Module: "emterp", Name: "font_close"}, Type: host.Signature("i>"), Call: callClose},
}

// faceSource is C's struct face_source.
type faceSource struct{ File, Size, Directory uint32 }

func readStruct(c *host.Call, address uint32, into any) bool {
	data, ok := c.Read(address, uint32(binary.Size(into)))
	if !ok {
		return false
	}
	_, err := binary.Decode(data, binary.LittleEndian, into)
	return err == nil
}

// withFace opens the face of an import's first argument. That reads little more than an index of
// the glyphs, and the guest keeps what it has drawn, so there is no cache.
func withFace(call func(*face, *host.Call) host.Status) func(host.Service, *host.Call) host.Status {
	return func(_ host.Service, c *host.Call) host.Status {
		var source faceSource
		if !readStruct(c, c.U32(0), &source) {
			return c.Trap(host.ErrFault)
		}
		file, ok := c.Read(source.File, source.Size)
		if !ok {
			return c.Trap(host.ErrFault)
		}
		f, err := openFace(file, source.Directory)
		if err != nil {
			return c.Return(0)
		}
		return call(f, c)
	}
}

// font_open(face)
func callOpen(_ *face, c *host.Call) host.Status { return c.Return(1) }

// font_close(face) has nothing to free here.
func callClose(host.Service, *host.Call) host.Status { return host.Done }

// font_measure(face, glyph, character, box)
func callMeasure(f *face, c *host.Call) host.Status {
	shape, err := f.outline(uint16(c.U32(1)))
	if err != nil {
		return c.Return(0)
	}
	for i, edge := range shape.box() {
		if !c.PutU32(c.U32(3)+4*uint32(i), uint32(edge)) {
			return c.Trap(host.ErrFault)
		}
	}
	return c.Return(1)
}

// font_draw(face, glyph, character, place, coverage)
func callDraw(f *face, c *host.Call) host.Status {
	var place placement
	if !readStruct(c, c.U32(3), &place) {
		return c.Trap(host.ErrFault)
	}
	shape, err := f.outline(uint16(c.U32(1)))
	if err != nil || !place.withinLimits() {
		return c.Return(0)
	}
	coverage, ok := c.Write(c.U32(4), uint32(place.W*place.H))
	if !ok {
		return c.Trap(host.ErrFault)
	}
	if err := shape.draw(place, coverage); err != nil {
		return c.Return(0)
	}
	return c.Return(1)
}
