package font

import (
	"image"
	"image/draw"
	"math"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/vector"
)

// outline is a glyph's contours, in the font's units with y upwards.
type outline sfnt.Segments

// box returns C's struct glyph_box. As FreeType's does, it includes the control points of curves.
func (o outline) box() [4]int32 {
	box := sfnt.Segments(o).Bounds()
	edges := [4]int32{int32(box.Min.X), int32(box.Min.Y), int32(box.Max.X), int32(box.Max.Y)}
	for i, edge := range edges {
		edges[i] = min(max(edge, -maxCoordinate), maxCoordinate)
	}
	return edges
}

// placement is C's struct placement.
type placement struct {
	XX, XY, YY, DX, DY float32
	W, H, Stroke       int32
}

const (
	maxCoordinate = 1 << 16
	maxSide       = 6144 // C's largest glyph, with its slant and its stroke
	maxStroke     = 256
	// maxWork is the most pixels that drawing a glyph may visit.
	maxWork = 1 << 27
)

func (p placement) withinLimits() bool {
	return p.W > 0 && p.H > 0 && p.W <= maxSide && p.H <= maxSide && p.Stroke >= 0 && p.Stroke <= maxStroke
}

type point struct{ x, y float64 }

// apply keeps the point within the bitmap, so that the work has a bound whatever the numbers are.
func (p placement) apply(x, y float64) point {
	confine := func(v float64, size int32) float64 {
		if math.IsNaN(v) {
			return 0
		}
		return min(max(v, 0), float64(size))
	}
	return point{confine(float64(p.XX)*x+float64(p.XY)*y+float64(p.DX), p.W), confine(float64(p.YY)*y+float64(p.DY), p.H)}
}

type line struct{ from, to point }

// flatten returns closed contours of straight lines, in pixels.
func (o outline) flatten(place placement) []line {
	var lines []line
	var start, pen point
	lineTo := func(to point) {
		if to != pen {
			lines = append(lines, line{pen, to})
		}
		pen = to
	}
	for _, segment := range o {
		curve := [4]point{pen}
		for i, arg := range segment.Args {
			curve[i+1] = place.apply(float64(arg.X), float64(arg.Y))
		}
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			lineTo(start)
			start, pen = curve[1], curve[1]
		case sfnt.SegmentOpLineTo:
			lineTo(curve[1])
		case sfnt.SegmentOpQuadTo:
			followCurve(curve[:3], lineTo)
		case sfnt.SegmentOpCubeTo:
			followCurve(curve[:4], lineTo)
		}
	}
	lineTo(start)
	return lines
}

// followCurve visits points along a Bézier curve. The lines between them stray by a small part of a pixel.
func followCurve(controls []point, visit func(point)) {
	var bend float64
	for i := 2; i < len(controls); i++ {
		a, b, c := controls[i-2], controls[i-1], controls[i]
		bend += math.Abs(a.x-2*b.x+c.x) + math.Abs(a.y-2*b.y+c.y)
	}
	steps := min(1+int(3*math.Sqrt(bend)), 32)
	for step := 1; step < steps; step++ {
		t := float64(step) / float64(steps)
		var p [4]point
		for n := copy(p[:], controls) - 1; n > 0; n-- {
			for i := range n {
				p[i] = point{p[i].x + t*(p[i+1].x-p[i].x), p[i].y + t*(p[i+1].y-p[i].y)}
			}
		}
		visit(p[0])
	}
	visit(controls[len(controls)-1])
}

// around returns the pixels that lie within a distance of the line's box.
func (l line) around(distance int32) image.Rectangle {
	return image.Rect(int(l.from.x), int(l.from.y), int(l.to.x), int(l.to.y)).Inset(-int(distance) - 2)
}

func (l line) distanceTo(p point) float64 {
	dx, dy, px, py := l.to.x-l.from.x, l.to.y-l.from.y, p.x-l.from.x, p.y-l.from.y
	var along float64
	if squared := dx*dx + dy*dy; squared > 0 {
		along = min(max((px*dx+py*dy)/squared, 0), 1)
	}
	px, py = px-along*dx, py-along*dy
	return math.Sqrt(px*px + py*py)
}

func (o outline) draw(place placement, coverage []byte) error {
	lines := o.flatten(place)
	var work int64
	for _, l := range lines {
		size := l.around(place.Stroke).Size()
		if place.Stroke > 0 {
			work += int64(size.X * size.Y)
		} else {
			work += int64(size.X + size.Y)
		}
	}
	if work > maxWork {
		return errTooComplex
	}
	bitmap := &image.Alpha{Pix: coverage, Stride: int(place.W), Rect: image.Rect(0, 0, int(place.W), int(place.H))}
	if place.Stroke > 0 {
		stroke(bitmap, lines, place.Stroke)
	} else {
		fill(bitmap, lines)
	}
	return nil
}

func fill(bitmap *image.Alpha, lines []line) {
	r := vector.NewRasterizer(bitmap.Rect.Dx(), bitmap.Rect.Dy())
	r.DrawOp = draw.Src
	for _, l := range lines {
		r.MoveTo(float32(l.from.x), float32(l.from.y))
		r.LineTo(float32(l.to.x), float32(l.to.y))
	}
	r.Draw(bitmap, bitmap.Rect, image.Opaque, image.Point{})
}

// stroke covers what is within radius of a line, which makes the joins round.
func stroke(bitmap *image.Alpha, lines []line, radius int32) {
	clear(bitmap.Pix)
	for _, l := range lines {
		near := l.around(radius).Intersect(bitmap.Rect)
		for y := near.Min.Y; y < near.Max.Y; y++ {
			for x := near.Min.X; x < near.Max.X; x++ {
				inside := float64(radius) + 0.5 - l.distanceTo(point{float64(x) + 0.5, float64(y) + 0.5})
				pixel := &bitmap.Pix[bitmap.PixOffset(x, y)]
				*pixel = max(*pixel, byte(255*min(max(inside, 0), 1)))
			}
		}
	}
}
