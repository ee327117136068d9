// Tinylang compiles a small language to LLVM IR with llir, and runs it on emterp with no other tool.
// Its compiler knows nothing of suspension, yet its programs stop at every sleep and become plain data.
//
//	go run ./examples/tinylang examples/tinylang/countdown.tiny
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/emterp/emterp/emterp"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: tinylang FILE")
	}
	source, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	if err := run(context.Background(), os.Args[1], string(source), emterp.Config{Stdout: os.Stdout}); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, name, source string, config emterp.Config) error {
	module, err := compile(name, source)
	if err != nil {
		return err
	}
	config.Imports = new(emterp.Imports)
	config.Imports.Func("tiny", "print", func(n int64) { fmt.Fprintln(config.Stdout, n) })
	program, err := emterp.CompileIR(ctx, &emterp.CompileOptions{Imports: config.Imports}, module)
	if err != nil {
		return err
	}
	defer program.Close() //nolint:errcheck
	instance, err := program.Instantiate(config)
	if err != nil {
		return err
	}
	defer instance.Close() //nolint:errcheck
	return drive(ctx, instance, config.Stdout)
}

// drive is the embedder's event loop. Between its turns the guest holds no goroutine, and could be saved or forked.
func drive(ctx context.Context, instance *emterp.Instance, out io.Writer) error {
	for sleeps := 0; ; sleeps++ {
		done, err := instance.Resume(ctx)
		if err != nil {
			return err
		}
		if done {
			fmt.Fprintln(out, "slept", sleeps, "times")
			return nil
		}
		if err := instance.Await(ctx); err != nil {
			return err
		}
	}
}
