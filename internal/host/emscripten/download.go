package emscripten

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/emterp/emterp/internal/host/network"
)

// maxConnections is the number of downloads that run at once. The others wait their turn.
const maxConnections = 16

// stallLimit is how long a server may send nothing.
var stallLimit = time.Minute

var errStalled = errors.New("the server sent nothing for a minute")

// download returns the body at a URL, and leaves its size reserved.
func (t *transfers) download(policy network.Policy, url string) ([]byte, error) {
	select {
	case t.connections <- struct{}{}:
		defer func() { <-t.connections }()
	case <-t.ctx.Done():
		return nil, t.ctx.Err()
	}
	ctx, cancel := context.WithCancelCause(t.ctx)
	defer cancel(nil)
	body := receiver{owner: t, watchdog: time.AfterFunc(stallLimit, func() { cancel(errStalled) })}
	defer body.watchdog.Stop()

	response, err := policy.Do(ctx, url, http.Header{"Accept-Encoding": {network.AcceptEncoding}})
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode/100 != 2 {
		return nil, fmt.Errorf("the server answered with status %d", response.StatusCode)
	}
	if response.ContentLength > maxHeld {
		return nil, errTooLarge
	}
	decoded, err := network.Decode(response)
	if err == nil {
		_, err = io.Copy(&body, decoded)
	}
	if err != nil {
		t.release(body.data.Len())
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return body.data.Bytes(), nil
}

// receiver collects a body within the limits of size and silence.
type receiver struct {
	owner    *transfers
	watchdog *time.Timer
	data     bytes.Buffer
}

func (r *receiver) Write(chunk []byte) (int, error) {
	if !r.owner.reserve(len(chunk)) {
		return 0, errTooLarge
	}
	r.watchdog.Reset(stallLimit)
	return r.data.Write(chunk)
}
