package lazy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emterp/emterp/internal/host/network"
)

const (
	maxSize = 1 << 62
	// maxUnsized is how far a response without a length is followed in order to learn it.
	maxUnsized = 4 << 30
	unknown    = -1
)

// patience is how long a server may send nothing.
var patience = 30 * time.Second

var errSlow = errors.New("the server stopped answering")

// remote is a file on a web server. A response stays open between reads, so that a server that
// ignores ranges sends the file only once to a guest that reads forwards.
type remote struct {
	address string
	policy  network.Policy
	size    int64
	mark    string
	// encoded says that the server compresses the file, so that its ranges are of no use.
	encoded bool
	// response is the latest one. Its body is nil once closed.
	response
}

type response struct {
	body          io.ReadCloser
	decoded       io.Reader // of body
	ctx           context.Context
	cancel        context.CancelCauseFunc
	watchdog      *time.Timer
	whole         bool // the server ignored the range
	position, end int64
	total         int64
	validator     string
}

func newRemote(address string, policy network.Policy) *remote {
	if parsed, err := network.Resolve(policy.BaseURL, address); err == nil { // otherwise the first request reports it
		port := cmp.Or(parsed.Port(), map[string]string{"http": "80", "https": "443"}[parsed.Scheme])
		parsed.Host = "[" + parsed.Hostname() + "]:" + port
		policy.Allow = append(slices.Clip(policy.Allow), parsed.Host)
	}
	return &remote{address: address, policy: policy}
}

// request asks for a range or, if until is unknown, for the whole file.
func (r *remote) request(ctx context.Context, offset, until int64) error {
	r.close()
	ctx, cancel := context.WithCancelCause(ctx)
	watchdog := time.AfterFunc(patience, func() { cancel(errSlow) })
	defer watchdog.Stop()
	answer, err := r.get(ctx, offset, until)
	if err != nil {
		cancel(nil)
		return err
	}
	r.response = response{body: answer.Body, decoded: answer.Body, ctx: ctx, cancel: cancel, watchdog: watchdog}
	r.validator = cmp.Or(answer.Header.Get("ETag"), answer.Header.Get("Last-Modified"))
	switch {
	case answer.StatusCode/100 == 2 && len(network.Codings(answer)) > 0:
		r.whole, r.end, r.total = true, maxSize, unknown
		r.decoded, err = network.Decode(answer)
	case answer.StatusCode == http.StatusOK:
		r.whole, r.end, r.total = true, maxSize, answer.ContentLength
	case answer.StatusCode == http.StatusRequestedRangeNotSatisfiable && offset == 0: // an empty file
		r.decoded = http.NoBody
	case answer.StatusCode != http.StatusPartialContent:
		return fmt.Errorf("the server answered %s", answer.Status)
	default:
		err = r.setRange(answer.Header.Get("Content-Range"), offset)
	}
	if r.total > maxSize {
		return fmt.Errorf("the server claims a size of %d bytes", r.total)
	}
	return err
}

func (r *remote) get(ctx context.Context, offset, until int64) (*http.Response, error) {
	header := http.Header{"Accept-Encoding": {"identity"}}
	if r.encoded || until == unknown {
		return r.policy.Do(ctx, r.address, header)
	}
	header.Set("Range", fmt.Sprintf("bytes=%d-%d", offset, until-1))
	answer, err := r.policy.Do(ctx, r.address, header)
	if err != nil || answer.StatusCode != http.StatusPartialContent || len(network.Codings(answer)) == 0 {
		return answer, err
	}
	_ = answer.Body.Close()
	r.encoded = true
	return r.get(ctx, offset, until)
}

// setRange takes a Content-Range header, which must cover the byte at offset.
func (r *response) setRange(header string, offset int64) error {
	span, total, _ := strings.Cut(strings.ToLower(header), "/")
	_, err := fmt.Sscanf(span, "bytes %d-%d", &r.position, &r.end)
	limit := int64(maxSize)
	if r.total = unknown; err == nil && total != "*" {
		r.total, err = strconv.ParseInt(total, 10, 64)
		limit = r.total
	}
	if err != nil || r.position < 0 || r.position > offset || r.end < offset || r.end >= limit {
		return fmt.Errorf("the server sent the range %q for byte %d", header, offset)
	}
	r.end++
	return nil
}

// Read reads the body, and gives up on a server that stalls.
func (r *response) Read(p []byte) (int, error) {
	r.watchdog.Reset(patience)
	n, err := r.decoded.Read(p)
	r.watchdog.Stop()
	r.position += int64(n)
	if err != nil && r.ctx.Err() != nil {
		err = context.Cause(r.ctx)
	}
	return n, err
}

func (r *remote) probe(ctx context.Context) (size int64, mark string, sample []byte, err error) {
	defer r.close()
	if err := r.request(ctx, 0, sampleSize); err != nil {
		return 0, "", nil, err
	}
	if r.size, r.mark = r.total, r.validator; r.size == unknown {
		if r.size, err = r.measure(ctx); err != nil {
			return 0, "", nil, err
		}
	}
	sample = make([]byte, min(sampleSize, r.size))
	return r.size, r.mark, sample, r.read(ctx, sample, 0, int64(len(sample)))
}

// measure finds the size that the open response does not give.
func (r *remote) measure(ctx context.Context) (int64, error) {
	defer r.close()
	if !r.whole {
		if err := r.request(ctx, 0, unknown); err != nil || r.total != unknown {
			return r.total, err
		}
	}
	if !r.whole {
		return 0, errors.New("the server sends only parts of the file, and never its size: download the file first")
	}
	size, err := io.Copy(io.Discard, io.LimitReader(r, maxUnsized+1))
	if size > maxUnsized {
		return 0, errors.New("the server gives no size and sends more than 4 GiB: download the file first")
	}
	return size, err
}

func (r *remote) start(offset int64) int64 {
	switch {
	case !r.whole:
		return offset
	case r.holds(offset):
		return r.position
	}
	return 0
}

// holds reports whether the open response is the way to the byte at offset.
func (r *remote) holds(offset int64) bool {
	return r.body != nil && offset < r.end && (r.position == offset || r.whole && r.position < offset)
}

func (r *remote) read(ctx context.Context, p []byte, offset, until int64) (err error) {
	for len(p) > 0 && err == nil {
		reused := r.holds(offset)
		if !reused {
			err = r.request(ctx, offset, until)
			if err == nil && (r.validator != r.mark || r.total != r.size && r.total != unknown) {
				err = errChanged
			}
		}
		n := min(int64(len(p)), r.end-offset)
		if err == nil {
			_, err = io.CopyN(io.Discard, r, offset-r.position)
		}
		if err == nil {
			_, err = io.ReadFull(r, p[:n])
		}
		if err == nil {
			p, offset = p[n:], offset+n
		} else if r.close(); reused && !errors.Is(err, errSlow) {
			err = nil // the server may have hung up on a response that lay idle
		}
	}
	return err
}

func (r *remote) close() {
	if r.body != nil {
		_ = r.body.Close()
		r.cancel(nil)
		r.body = nil
	}
}
