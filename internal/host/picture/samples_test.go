package picture_test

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

// The samples have an odd size, so that rows need padding.
const width, height = 21, 13

func noise(size int) []byte {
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

func chunk(name string, data ...byte) []byte {
	body := append([]byte(name), data...)
	return slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(data))), body, binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(body)))
}

func pngHeader(w, h uint32, depth, colorType, interlace byte) []byte {
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, w), h)
	return append([]byte("\x89PNG\r\n\x1a\n"), chunk("IHDR", append(size, depth, colorType, 0, 0, interlace)...)...)
}

// pngFile has random pixels, and each kind of filter. Go's encoder cannot write most kinds of PNG.
func pngFile(depth, colorType, interlace byte, chunks ...[]byte) []byte {
	bits := int(depth) * map[byte]int{0: 1, 2: 3, 3: 1, 4: 2, 6: 4}[colorType]
	passes := [][4]int{{0, 0, 1, 1}}
	if interlace == 1 {
		passes = [][4]int{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}
	}
	var rows []byte
	for _, pass := range passes {
		rowSize := ((width-pass[0]+pass[2]-1)/pass[2]*bits + 7) / 8
		for y := pass[1]; y < height; y += pass[3] {
			rows = slices.Concat(rows, []byte{byte(y % 5)}, noise(rowSize + y)[:rowSize])
		}
	}
	data := written(func(w io.Writer) error {
		z := zlib.NewWriter(w)
		_, _ = z.Write(rows)
		return z.Close()
	})
	return slices.Concat(pngHeader(width, height, depth, colorType, interlace), slices.Concat(chunks...),
		chunk("IDAT", data[:9]...), chunk("IDAT", data[9:]...), chunk("IEND"))
}

func gradient() *image.RGBA {
	m := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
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
	for i, random := range noise(len(m.Pix)) {
		m.Pix[i] = random % byte(len(colors))
	}
	return m
}

func gifFile(transparent bool, disposals ...byte) []byte {
	animation := gif.GIF{Disposal: disposals}
	for i := range disposals {
		animation.Image = append(animation.Image, paletted(image.Rect(2*i, i, width-i, height-i), transparent))
		animation.Delay = append(animation.Delay, 3*i)
	}
	return written(func(w io.Writer) error { return gif.EncodeAll(w, &animation) })
}

func jpegFile(m image.Image) []byte {
	return written(func(w io.Writer) error { return jpeg.Encode(w, m, nil) })
}

func tgaFile(kind, bits, flags byte, palette, pixels []byte) []byte {
	header := []byte{2, 0, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, width, 0, height, 0, bits, flags, 'h', 'i'}
	if palette != nil {
		header[1], header[5], header[7] = 1, byte(len(palette)/4), 32
	}
	return slices.Concat(header, palette, pixels)
}

func pcxFile(bits, planes byte) []byte {
	const width = 24 // the real library misreads a last byte that is not full
	planeSize := (width*int(bits) + 15) / 16 * 2
	file := make([]byte, 128)
	copy(file, []byte{10, 5, 1, bits, 0, 0, 0, 0, width - 1, 0, height - 1})
	copy(file[16:], noise(48))
	file[65], file[66] = planes, byte(planeSize)
	for _, value := range noise(planeSize * int(planes) * height / 2) {
		if value < 0xc0 {
			file = append(file, value, value/2)
		} else {
			file = append(file, 0xc2, value)
		}
	}
	return slices.Concat(file, []byte{12}, noise(768))
}

const xpmFile = `/* XPM */
static char *sample[] = {
"3 2 4 2",
"   c None",
".. s sky c #0080FF",
"+. c white",
"#  c #111122223333",
"  ..+.",
"# # .."};
`

// exactSamples are the files whose every byte must load as with the real library.
func exactSamples() map[string][]byte {
	palette := chunk("PLTE", slices.Repeat(noise(24), 2)...)
	damagedText := chunk("tEXt", 'a', 0, 'b')
	damagedText[len(damagedText)-1]++
	whole := pngFile(8, 6, 0)
	interlaced, short := gifFile(false, 0), gifFile(false, 0)
	frame := bytes.IndexByte(short, ',')
	interlaced[frame+9] |= 0x40
	short[frame+7]++ // it claims a row more than it has
	files := map[string][]byte{
		"interlaced.png":   pngFile(8, 6, 1),
		"keyed.png":        pngFile(4, 3, 0, palette, chunk("tRNS", 255, 255, 0)),
		"translucent.png":  pngFile(4, 3, 1, palette, chunk("tRNS", 0, 128, 0)),
		"few-colors.png":   pngFile(4, 3, 0, chunk("PLTE", noise(15)...)),
		"keyed-rgb.png":    pngFile(8, 2, 0, chunk("tRNS", 0, 1, 0, 2, 0, 3)),
		"gamma.png":        pngFile(8, 2, 0, chunk("gAMA", 0, 0, 0x40, 0)),
		"damaged-text.png": pngFile(8, 2, 0, damagedText),
		"no-end.png":       whole[:len(whole)-12],
		"png-named.jpeg":   whole,
		"plain.gif":        gifFile(false, 0),
		"interlaced.gif":   interlaced,
		"short.gif":        short,
		"keyed.gif":        gifFile(true, 0),
		"animation.gif":    gifFile(true, gif.DisposalNone, gif.DisposalBackground, gif.DisposalNone),
		"animation2.gif":   gifFile(false, gif.DisposalNone, gif.DisposalPrevious, gif.DisposalBackground, gif.DisposalNone),
		"rgb.bmp":          written(func(w io.Writer) error { return bmp.Encode(w, gradient()) }),
		"indexed.tga":      tgaFile(1, 8, 0, noise(4*255), noise(width*height)),
		"gray.tga":         tgaFile(3, 8, 0x20, nil, noise(width*height)),
		"runs.tga":         tgaFile(10, 24, 0, nil, slices.Repeat([]byte{0x84, 1, 2, 3, 1, 4, 5, 6, 7, 8, 9}, width*height/7)),
		"sample.xpm":       []byte(xpmFile),
	}
	for colorType, depths := range map[byte][]byte{0: {1, 2, 4, 8, 16}, 2: {8, 16}, 3: {1, 2, 4, 8}, 4: {8, 16}, 6: {8, 16}} {
		for _, depth := range depths {
			var chunks [][]byte
			if colorType == 3 {
				chunks = append(chunks, chunk("PLTE", noise(3<<depth)...))
			}
			files[fmt.Sprintf("type%d-%dbits.png", colorType, depth)] = pngFile(depth, colorType, 0, chunks...)
		}
	}
	for _, bits := range []byte{16, 24, 32} {
		files[fmt.Sprintf("%dbits.tga", bits)] = tgaFile(2, bits, 0, nil, noise(4*width*height))
	}
	for _, kind := range [][2]byte{{1, 1}, {1, 4}, {8, 1}, {8, 3}} {
		files[fmt.Sprintf("%dx%d.pcx", kind[0], kind[1])] = pcxFile(kind[0], kind[1])
	}
	return files
}
