// Command guess plays a C game that blocks in fgets, from an event loop that stays free to nudge a
// slow player. Run it in its own folder.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	"github.com/emterp/emterp/emterp"
)

func main() {
	if err := play(context.Background(), 1+rand.IntN(100), os.Stdin, os.Stdout, time.Tick(15*time.Second)); err != nil {
		log.Fatal(err)
	}
}

func play(ctx context.Context, secret int, input io.Reader, output io.Writer, nudges <-chan time.Time) (err error) {
	program, err := emterp.CompileFiles(ctx, nil, "guest/guess.c")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, program.Close()) }()

	ready := make(chan struct{}, 1)
	game, err := program.Instantiate(emterp.Config{
		Args: []string{"guess", strconv.Itoa(secret)}, Stdin: input, Stdout: output,
		OnReady: func() {
			select {
			case ready <- struct{}{}:
			default:
			}
		},
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, game.Close()) }()

	for {
		if done, err := game.Resume(ctx); done || err != nil {
			return err
		}
		select {
		case <-ready:
		case <-nudges:
			fmt.Fprint(output, "(still there?) ")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
