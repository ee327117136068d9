// Command quotes is an HTTP service whose C guest awaits Go I/O. Each request gets an instance of its
// own, and a client that goes away cancels both the guest and its lookup. Run it in its own folder:
//
//	go run . &
//	curl 'localhost:8080/?items=tea,cake,jam'
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/emterp/emterp/emterp"
)

func main() {
	s, err := newService(context.Background(), slowPrice)
	if err != nil {
		log.Fatal(err)
	}
	server := http.Server{Addr: "localhost:8080", Handler: s, ReadHeaderTimeout: 5 * time.Second}
	log.Fatal(server.ListenAndServe())
}

var errNoSuchItem = errors.New("no such item")

// slowPrice stands for a database.
func slowPrice(ctx context.Context, item string) (int32, error) {
	select {
	case <-ctx.Done():
		return 0, ctx.Err()
	case <-time.After(20 * time.Millisecond):
	}
	if price, found := map[string]int32{"tea": 300, "cake": 450, "jam": 250}[item]; found {
		return price, nil
	}
	return 0, errNoSuchItem
}

type service struct {
	program *emterp.Program
	imports emterp.Imports
}

func newService(ctx context.Context, price func(context.Context, string) (int32, error)) (s *service, err error) {
	s = &service{}
	s.imports.Async("env", "price", price)
	s.program, err = emterp.CompileFiles(ctx, &emterp.CompileOptions{Imports: &s.imports}, "guest/quote.c")
	return s, err
}

func (s *service) quote(ctx context.Context, items string) (total int64, err error) {
	// Strict makes it an error for the guest to wait anywhere that would hold a goroutine.
	guest, err := s.program.Instantiate(emterp.Config{Imports: &s.imports, Strict: true, MaxMemory: 32 << 20})
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, guest.Close()) }()
	quote, err := emterp.Export[func(context.Context, string) (int64, error)](guest, "quote")
	if err != nil {
		return 0, err
	}
	return quote(ctx, items)
}

func (s *service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch total, err := s.quote(r.Context(), r.FormValue("items")); {
	case err == nil:
		fmt.Fprintln(w, total)
	case errors.Is(err, errNoSuchItem):
		http.Error(w, errNoSuchItem.Error(), http.StatusNotFound)
	case r.Context().Err() == nil:
		log.Print(err)
		http.Error(w, "the quote failed", http.StatusInternalServerError)
	}
}
