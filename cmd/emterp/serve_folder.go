package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/emterp/emterp/internal/browser"
	"github.com/emterp/emterp/internal/debug/web"
)

// serveFolder serves static files until a signal or the timeout.
func (s *serveFlags) serveFolder(cmd *cobra.Command, args []string) error {
	unwanted := args[1:]
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name != "port" && flag.Name != "timeout" {
			unwanted = append(unwanted, "--"+flag.Name)
		}
	})
	if len(unwanted) > 0 {
		return usageError("%s cannot go with a folder, which takes only --port and --timeout, before its name", unwanted[0])
	}
	folder, err := os.OpenRoot(args[0])
	if err != nil {
		return err
	}
	defer folder.Close() //nolint:errcheck // only read
	listener, err := web.Listen(s.port)
	if err != nil {
		return err
	}
	ctx, stop := untilSignal(cmd.Context())
	defer stop()
	if s.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.timeout)
		defer cancel()
	}
	server := &http.Server{Handler: browser.FolderHandler(folder), ReadHeaderTimeout: 10 * time.Second}
	go server.Serve(listener) //nolint:errcheck // it retries what it can, and ends with Close
	say("serving %s until Ctrl-C, at", args[0])
	fmt.Printf("http://%s/\n", listener.Addr())
	<-ctx.Done()
	if err := server.Close(); err != nil {
		return err
	}
	if end := s.stopped(ctx.Err()); end.status == statusLimit {
		return end
	}
	return nil
}
