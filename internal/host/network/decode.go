package network

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

// AcceptEncoding is the header value that asks for what Decode undoes.
const AcceptEncoding = "gzip, deflate, br, zstd"

const (
	// maxCodings bounds the decoders, and so the memory, that one response can ask for.
	maxCodings = 4
	// maxZstdWindow is the most that HTTP allows (RFC 9659).
	maxZstdWindow = 8 << 20
)

// Codings returns the content codings of a response, in the order in which they were applied.
func Codings(response *http.Response) (codings []string) {
	for coding := range strings.SplitSeq(strings.Join(response.Header.Values("Content-Encoding"), ","), ",") {
		if coding = strings.ToLower(strings.TrimSpace(coding)); coding != "" && coding != "identity" {
			codings = append(codings, coding)
		}
	}
	return codings
}

// Decode returns a response's body without its content codings. It can be far longer than what was
// sent, so the caller must bound what it reads. The caller still closes the response's own body.
func Decode(response *http.Response) (io.Reader, error) {
	codings := Codings(response)
	if len(codings) > maxCodings {
		return nil, fmt.Errorf("the server applied more than %d content encodings", maxCodings)
	}
	var body io.Reader = response.Body
	for _, coding := range slices.Backward(codings) {
		var err error
		if body, err = decoder(coding, bufio.NewReader(body)); err != nil {
			return nil, fmt.Errorf("the content encoding %q: %w", coding, err)
		}
	}
	return body, nil
}

func decoder(coding string, body *bufio.Reader) (io.Reader, error) {
	start, err := body.Peek(2)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(start) == 0: // servers label empty bodies too
		return http.NoBody, nil
	}
	switch coding {
	case "gzip", "x-gzip":
		return gzip.NewReader(body)
	case "deflate":
		if isZlibHeader(start) {
			return zlib.NewReader(body)
		}
		return flate.NewReader(body), nil // some servers leave out the wrapper, and browsers accept that
	case "br":
		return brotli.NewReader(body), nil
	case "zstd":
		// With a concurrency of one it starts no goroutine, and so needs no closing.
		return zstd.NewReader(body, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	}
	return nil, errors.New("emterp decodes only " + AcceptEncoding)
}

func isZlibHeader(start []byte) bool {
	const deflateMethod, checkDivisor = 8, 31
	return len(start) == 2 && start[0]&0x0f == deflateMethod && binary.BigEndian.Uint16(start)%checkDivisor == 0
}
