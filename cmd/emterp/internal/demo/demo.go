// Package demo shows an embedded C program stopping and going on, through the public API alone.
package demo

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/emterp/emterp/cmd/emterp/internal/inspect"
	"github.com/emterp/emterp/emterp"
)

//go:generate clang --target=wasm32 -O1 -fno-optimize-sibling-calls -nostdlib -c guest/hanoi.c -o guest/hanoi.o
//go:generate wasm-ld guest/hanoi.o -o guest/hanoi.wasm
//go:generate rm guest/hanoi.o

//go:embed guest/hanoi.wasm
var module []byte

// saveAt is the stop at which the demo moves the program to a new instance.
const saveAt = 4

// Run tells its story on out, between the lines that the guest prints.
func Run(ctx context.Context, out io.Writer) (err error) {
	program, err := emterp.Compile(module, nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, program.Close()) }()
	split := program.Split()
	fmt.Fprintf(out, "hanoi.c is recursive, and sleeps after each move. Its functions: %d bytecode, %d hot, %d native.\n\n",
		split.Bytecode.Functions, split.Hot.Functions, split.Native.Functions)
	config := emterp.Config{Stdout: out}
	instance, err := program.Instantiate(config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, instance.Close()) }()
	for stop := 1; ; stop++ {
		if done, err := instance.Resume(ctx); done || err != nil {
			return err
		}
		var saved bytes.Buffer
		if err := instance.Save(&saved); err != nil {
			return err
		}
		if err := printStack(out, saved.Bytes()); err != nil {
			return err
		}
		if stop == saveAt {
			fmt.Fprintf(out, "\nThe stopped program is %d bytes of data. This instance closes, and a new one resumes from them.\n\n", saved.Len())
			restored, err := program.Restore(&saved, config)
			if err != nil {
				return err
			}
			if err, instance = instance.Close(), restored; err != nil {
				return err
			}
		}
		if err := instance.Await(ctx); err != nil {
			return err
		}
	}
}

func printStack(out io.Writer, saved []byte) error {
	described, err := inspect.ReadSnapshot(bytes.NewReader(saved))
	if err != nil {
		return err
	}
	var names []string
	for _, frame := range slices.Backward(described.Tasks[0].Frames) {
		names = append(names, frame.Function)
	}
	_, err = fmt.Fprintf(out, "    stopped in %s > %s\n", strings.Join(names, " > "), described.Tasks[0].Wait.Function)
	return err
}
