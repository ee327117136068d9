package picture

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
)

type decoder struct {
	header func(io.Reader) (image.Config, error)
	pixels func(io.Reader) (image.Image, error)
	// mostPixelsPerByte is the best that the format can compress. A header that claims more is not believed.
	mostPixelsPerByte int64
}

var decoders = map[fileType]decoder{
	typePNG:  {png.DecodeConfig, png.Decode, 1032 * 8},
	typeJPEG: {jpeg.DecodeConfig, jpeg.Decode, 8 * 8 * 8},
}

// maxScans bounds the work for a progressive JPEG file, where a few bytes make a pass over the whole image.
// Encoders write about ten.
const maxScans = 64

var (
	errUnknownType  = errors.New("unknown type of image")
	errWrongSize    = errors.New("the image has another size")
	errTooShort     = errors.New("the file is too short for its image")
	errTooManyScans = errors.New("the JPEG file has too many scans")
)

// decode fills an image from a file of the same size.
func decode(kind fileType, file []byte, into *image.NRGBA) error {
	d, known := decoders[kind]
	if !known {
		return errUnknownType
	}
	header, err := d.header(bytes.NewReader(file))
	switch {
	case err != nil:
		return err
	case image.Rect(0, 0, header.Width, header.Height) != into.Rect:
		return errWrongSize
	case int64(header.Width*header.Height) > int64(len(file))*d.mostPixelsPerByte:
		return errTooShort
	case kind == typeJPEG && bytes.Count(file, []byte{0xff, 0xda}) > maxScans:
		return errTooManyScans
	}
	decoded, err := d.pixels(bytes.NewReader(file))
	if err != nil {
		return err
	}
	if decoded.Bounds() != into.Rect {
		return errWrongSize
	}
	convert(into, decoded)
	return nil
}

// convert copies pixels without premultiplying them, which would lose the colours of transparent ones.
func convert(into *image.NRGBA, from image.Image) {
	switch from := from.(type) {
	case *image.NRGBA:
		copy(into.Pix, from.Pix)
	case *image.NRGBA64:
		for i := range into.Pix {
			into.Pix[i] = from.Pix[2*i]
		}
	case *image.Paletted:
		var colors [256][4]byte
		for i, entry := range from.Palette {
			c := color.NRGBAModel.Convert(entry).(color.NRGBA)
			colors[i] = [4]byte{c.R, c.G, c.B, c.A}
		}
		for i, index := range from.Pix {
			*(*[4]byte)(into.Pix[4*i:]) = colors[index]
		}
	case *image.YCbCr:
		convertYCbCr(into, from)
	default: // the other kinds are opaque
		draw.Draw((*image.RGBA)(into), into.Rect, from, image.Point{}, draw.Src)
	}
}

// convertYCbCr interpolates colour that has half the resolution, as libjpeg and browsers do. Go would repeat it.
func convertYCbCr(into *image.NRGBA, from *image.YCbCr) {
	ratio := from.SubsampleRatio
	halfWidth := ratio == image.YCbCrSubsampleRatio420 || ratio == image.YCbCrSubsampleRatio422
	halfHeight := ratio == image.YCbCrSubsampleRatio420 || ratio == image.YCbCrSubsampleRatio440
	w, h := into.Rect.Dx(), into.Rect.Dy()
	if !halfWidth && !halfHeight {
		draw.Draw((*image.RGBA)(into), into.Rect, from, image.Point{}, draw.Src)
		return
	}
	for y := range h {
		nearRow, farRow := nearestSamples(y, h, halfHeight)
		nearRow, farRow = nearRow*from.CStride, farRow*from.CStride
		for x := range w {
			near, far := nearestSamples(x, w, halfWidth)
			mix := func(plane []byte) byte {
				sum := 9*int(plane[nearRow+near]) + 3*int(plane[nearRow+far]) + 3*int(plane[farRow+near]) + int(plane[farRow+far])
				return byte((sum + 8) / 16)
			}
			r, g, b := color.YCbCrToRGB(from.Y[y*from.YStride+x], mix(from.Cb), mix(from.Cr))
			*(*[4]byte)(into.Pix[y*into.Stride+4*x:]) = [4]byte{r, g, b, 255}
		}
	}
}

// nearestSamples returns the two samples of colour that are nearest to a pixel, along a side of that length.
func nearestSamples(pixel, length int, halved bool) (near, far int) {
	switch {
	case !halved:
		return pixel, pixel
	case pixel%2 == 0:
		return pixel / 2, max(pixel/2-1, 0)
	}
	return pixel / 2, min(pixel/2+1, (length-1)/2)
}
