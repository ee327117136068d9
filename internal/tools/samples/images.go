// Package samples makes image and font files for the tests of both hosts.
package samples

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"io"
	"math/rand/v2"
	"slices"

	"golang.org/x/image/bmp"
)

// Width and Height of the samples are odd, so that rows need padding.
const Width, Height = 21, 13

// Noise is the same at every call.
func Noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(data)
	return data
}

func written(write func(io.Writer) error) []byte {
	var out bytes.Buffer
	if err := write(&out); err != nil {
		panic(err)
	}
	return out.Bytes()
}

// PNGChunk adds the length, the name and the checksum.
func PNGChunk(name string, data ...byte) []byte {
	body := append([]byte(name), data...)
	return slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(data))), body, binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(body)))
}

// PNGHeader is the start of a PNG file, which may claim any size.
func PNGHeader(w, h uint32, depth, colorType, interlace byte) []byte {
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, w), h)
	return append([]byte("\x89PNG\r\n\x1a\n"), PNGChunk("IHDR", append(size, depth, colorType, 0, 0, interlace)...)...)
}

// PNG has random pixels, and each kind of filter. Go's encoder cannot write most kinds of PNG.
func PNG(depth, colorType, interlace byte, chunks ...[]byte) []byte {
	bits := int(depth) * map[byte]int{0: 1, 2: 3, 3: 1, 4: 2, 6: 4}[colorType]
	passes := [][4]int{{0, 0, 1, 1}}
	if interlace == 1 {
		passes = [][4]int{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}
	}
	var rows []byte
	for _, pass := range passes {
		rowSize := ((Width-pass[0]+pass[2]-1)/pass[2]*bits + 7) / 8
		for y := pass[1]; y < Height; y += pass[3] {
			rows = slices.Concat(rows, []byte{byte(y % 5)}, Noise(rowSize + y)[:rowSize])
		}
	}
	data := written(func(w io.Writer) error {
		z := zlib.NewWriter(w)
		_, _ = z.Write(rows)
		return z.Close()
	})
	return slices.Concat(PNGHeader(Width, Height, depth, colorType, interlace), slices.Concat(chunks...),
		PNGChunk("IDAT", data[:9]...), PNGChunk("IDAT", data[9:]...), PNGChunk("IEND"))
}

// Gradient is smooth, so that JPEG keeps it well.
func Gradient() *image.RGBA {
	m := image.NewRGBA(image.Rect(0, 0, Width, Height))
	for y := range Height {
		for x := range Width {
			m.Set(x, y, color.RGBA{byte(12 * x), byte(15 * y), byte(250 - 6*x - 6*y), 255})
		}
	}
	return m
}

func paletted(area image.Rectangle, transparent bool) *image.Paletted {
	// Two colours are the same, so that the indexes cannot be found from the colours.
	colors := color.Palette{color.Black, color.RGBA{9, 80, 200, 255}, color.Black, color.White, color.RGBA{255, 0, 0, 255}}
	if transparent {
		colors[3] = color.Transparent
	}
	m := image.NewPaletted(area, colors)
	for i, random := range Noise(len(m.Pix)) {
		m.Pix[i] = random % byte(len(colors))
	}
	return m
}

// GIF has a frame for each disposal.
func GIF(transparent bool, disposals ...byte) []byte {
	animation := gif.GIF{Disposal: disposals}
	for i := range disposals {
		animation.Image = append(animation.Image, paletted(image.Rect(2*i, i, Width-i, Height-i), transparent))
		animation.Delay = append(animation.Delay, 3*i)
	}
	return written(func(w io.Writer) error { return gif.EncodeAll(w, &animation) })
}

// largeGIF has enough codes to fill their table more than once.
func largeGIF() []byte {
	return written(func(w io.Writer) error { return gif.Encode(w, paletted(image.Rect(0, 0, 301, 199), false), nil) })
}

// JPEG encodes an image.
func JPEG(m image.Image) []byte {
	return written(func(w io.Writer) error { return jpeg.Encode(w, m, nil) })
}

// TGA puts a header before the pixels.
func TGA(kind, bits, flags byte, palette, pixels []byte) []byte {
	header := []byte{2, 0, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, Width, 0, Height, 0, bits, flags, 'h', 'i'}
	if palette != nil {
		header[1], header[5], header[7] = 1, byte(len(palette)/4), 32
	}
	return slices.Concat(header, palette, pixels)
}

// PCX has random pixels.
func PCX(bits, planes byte) []byte {
	const width = 24 // the real library misreads a last byte that is not full
	planeSize := (width*int(bits) + 15) / 16 * 2
	file := make([]byte, 128)
	copy(file, []byte{10, 5, 1, bits, 0, 0, 0, 0, width - 1, 0, Height - 1})
	copy(file[16:], Noise(48))
	file[65], file[66] = planes, byte(planeSize)
	for _, value := range Noise(planeSize * int(planes) * Height / 2) {
		if value < 0xc0 {
			file = append(file, value, value/2)
		} else {
			file = append(file, 0xc2, value)
		}
	}
	return slices.Concat(file, []byte{12}, Noise(768))
}

// XPM has a transparent colour, a named one and two in digits.
const XPM = `/* XPM */
static char *sample[] = {
"3 2 4 2",
"   c None",
".. s sky c #0080FF",
"+. c white",
"#  c #111122223333",
"  ..+.",
"# # .."};
`

// ExactImages are the files whose every byte must load as with the real library.
func ExactImages() map[string][]byte {
	palette := PNGChunk("PLTE", slices.Repeat(Noise(24), 2)...)
	damagedText := PNGChunk("tEXt", 'a', 0, 'b')
	damagedText[len(damagedText)-1]++
	whole := PNG(8, 6, 0)
	interlaced, short := GIF(false, 0), GIF(false, 0)
	frame := bytes.IndexByte(short, ',')
	interlaced[frame+9] |= 0x40
	short[frame+7]++ // it claims a row more than it has
	files := map[string][]byte{
		"interlaced.png":   PNG(8, 6, 1),
		"keyed.png":        PNG(4, 3, 0, palette, PNGChunk("tRNS", 255, 255, 0)),
		"translucent.png":  PNG(4, 3, 1, palette, PNGChunk("tRNS", 0, 128, 0)),
		"few-colors.png":   PNG(4, 3, 0, PNGChunk("PLTE", Noise(15)...)),
		"keyed-rgb.png":    PNG(8, 2, 0, PNGChunk("tRNS", 0, 1, 0, 2, 0, 3)),
		"gamma.png":        PNG(8, 2, 0, PNGChunk("gAMA", 0, 0, 0x40, 0)),
		"damaged-text.png": PNG(8, 2, 0, damagedText),
		"no-end.png":       whole[:len(whole)-12],
		"png-named.jpeg":   whole,
		"plain.gif":        GIF(false, 0),
		"interlaced.gif":   interlaced,
		"large.gif":        largeGIF(),
		"short.gif":        short,
		"keyed.gif":        GIF(true, 0),
		"animation.gif":    GIF(true, gif.DisposalNone, gif.DisposalBackground, gif.DisposalNone),
		"animation2.gif":   GIF(false, gif.DisposalNone, gif.DisposalPrevious, gif.DisposalBackground, gif.DisposalNone),
		"rgb.bmp":          written(func(w io.Writer) error { return bmp.Encode(w, Gradient()) }),
		"indexed.tga":      TGA(1, 8, 0, Noise(4*255), Noise(Width*Height)),
		"gray.tga":         TGA(3, 8, 0x20, nil, Noise(Width*Height)),
		"runs.tga":         TGA(10, 24, 0, nil, slices.Repeat([]byte{0x84, 1, 2, 3, 1, 4, 5, 6, 7, 8, 9}, Width*Height/7)),
		"sample.xpm":       []byte(XPM),
	}
	for colorType, depths := range map[byte][]byte{0: {1, 2, 4, 8, 16}, 2: {8, 16}, 3: {1, 2, 4, 8}, 4: {8, 16}, 6: {8, 16}} {
		for _, depth := range depths {
			var chunks [][]byte
			if colorType == 3 {
				chunks = append(chunks, PNGChunk("PLTE", Noise(3<<depth)...))
			}
			files[fmt.Sprintf("type%d-%dbits.png", colorType, depth)] = PNG(depth, colorType, 0, chunks...)
		}
	}
	for _, bits := range []byte{16, 24, 32} {
		files[fmt.Sprintf("%dbits.tga", bits)] = TGA(2, bits, 0, nil, Noise(4*Width*Height))
	}
	for _, kind := range [][2]byte{{1, 1}, {1, 4}, {8, 1}, {8, 3}} {
		files[fmt.Sprintf("%dx%d.pcx", kind[0], kind[1])] = PCX(kind[0], kind[1])
	}
	return files
}
