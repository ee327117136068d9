package picture

import (
	"bytes"
	"compress/lzw"
	"errors"
	"image"
	"image/color"
	"io"
)

var errNotPlainGIF = errors.New("the GIF file is not a palette and one frame")

// decodeGIF reads the files that the C side makes: a palette of 256 indexes, and then one frame.
// image/gif refuses a frame with too few or too many pixels. Games ship those, and SDL_image and browsers take them.
func decodeGIF(r io.Reader) (image.Image, error) {
	const frameAt, interlaced = 13 + 3*256, 0x40
	file, err := io.ReadAll(r)
	if err != nil || len(file) < frameAt+11 || file[frameAt] != ',' {
		return nil, errNotPlainGIF
	}
	frame := file[frameAt:]
	w, h := int(frame[5])|int(frame[6])<<8, int(frame[7])|int(frame[8])<<8
	if !bytes.Equal(frame[5:9], file[6:10]) { // only the size of the whole has been checked
		return nil, errNotPlainGIF
	}
	indexes := make([]byte, w*h)
	codes := lzw.NewReader(bytes.NewReader(joinBlocks(frame[11:])), lzw.LSB, int(frame[10]))
	if _, err := io.ReadFull(codes, indexes); err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	if frame[9]&interlaced != 0 {
		indexes = deinterlace(indexes, w, h)
	}
	palette := make(color.Palette, 256)
	for i := range palette {
		palette[i] = color.Gray{Y: byte(i)}
	}
	return &image.Paletted{Pix: indexes, Stride: w, Rect: image.Rect(0, 0, w, h), Palette: palette}, nil
}

// joinBlocks joins blocks that each begin with their length, up to an empty one.
func joinBlocks(blocks []byte) (joined []byte) {
	for len(blocks) > 0 && blocks[0] > 0 {
		end := min(1+int(blocks[0]), len(blocks))
		joined, blocks = append(joined, blocks[1:end]...), blocks[end:]
	}
	return joined
}

func deinterlace(rows []byte, w, h int) []byte {
	ordered := make([]byte, len(rows))
	for _, pass := range []struct{ first, step int }{{0, 8}, {4, 8}, {2, 4}, {1, 2}} {
		for y := pass.first; y < h; y += pass.step {
			copy(ordered[y*w:], rows[:w])
			rows = rows[w:]
		}
	}
	return ordered
}
