package picture

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
)

func encode(kind fileType, from *image.NRGBA, quality int) ([]byte, error) {
	var file bytes.Buffer
	err := errUnknownType
	switch kind {
	case typePNG:
		err = png.Encode(&file, from)
	case typeJPEG:
		// The encoder drops the alpha of an RGBA image, but would darken an NRGBA image by it.
		err = jpeg.Encode(&file, (*image.RGBA)(from), &jpeg.Options{Quality: quality})
	}
	return file.Bytes(), err
}
