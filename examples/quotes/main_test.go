package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

func serve(t *testing.T, price func(context.Context, string) (int32, error)) *httptest.Server {
	testkit.Tool(t, "clang")
	s, err := newService(t.Context(), price)
	require.NoError(t, err)
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		server.Close() // which waits for every handler to return
		assert.NoError(t, s.program.Close())
	})
	return server
}

func get(ctx context.Context, server *httptest.Server, items string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, server.URL+"/?items="+items, nil)
	if err != nil {
		return "", err
	}
	response, err := server.Client().Do(request)
	if err != nil {
		return "", err
	}

	body, err := io.ReadAll(response.Body)
	return response.Status + ": " + string(body), errors.Join(err, response.Body.Close())
}

func TestConcurrentQuotes(t *testing.T) {
	server := serve(t, slowPrice)
	var clients sync.WaitGroup
	for range 10 {
		for items, want := range map[string]string{"tea": "200 OK: 300\n", "tea,cake,jam": "200 OK: 900\n", "tea,soup": "404 Not Found: no such item\n"} {
			clients.Go(func() {
				got, err := get(t.Context(), server, items)
				assert.NoError(t, err)
				assert.Equal(t, want, got)
			})
		}
	}
	clients.Wait()
}

func TestClientThatDisconnectsMidway(t *testing.T) {
	ctx, disconnect := context.WithCancel(t.Context())
	cancelled := make(chan struct{})
	server := serve(t, func(ctx context.Context, item string) (int32, error) {
		assert.NotEqual(t, "never", item, "the guest ran on")
		if item == "stuck" {
			disconnect()
			<-ctx.Done()
			close(cancelled)
		}
		return slowPrice(ctx, item)
	})
	_, err := get(ctx, server, "tea,stuck,never")
	require.ErrorIs(t, err, context.Canceled)
	<-cancelled

	got, err := get(t.Context(), server, "jam")
	require.NoError(t, err)
	assert.Equal(t, "200 OK: 250\n", got)
}
