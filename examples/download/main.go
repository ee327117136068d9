// Command download runs a C download loop that may reach one server and no other. Run it in its own folder:
//
//	go run . BASE_URL PATH...
package main

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/emterp/emterp/emterp"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: download BASE_URL PATH...")
	}
	if err := download(context.Background(), &http.Client{Timeout: time.Minute}, os.Args[1], os.Args[2:], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func download(ctx context.Context, client *http.Client, base string, paths []string, output io.Writer) (err error) {
	server, err := url.Parse(base)
	if err != nil {
		return err
	}
	program, err := emterp.CompileFiles(ctx, nil, "guest/download.c")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, program.Close()) }()

	guest, err := program.Instantiate(emterp.Config{
		Args: append([]string{"download"}, paths...), Stdout: output,
		BaseURL: base, AllowNet: []string{server.Host}, HTTPClient: client,
		OnWarning: func(err error) { log.Print(err) },
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, guest.Close()) }()
	return guest.Run(ctx)
}
