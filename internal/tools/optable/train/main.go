//go:build emterp_count

// Command train chooses superinstructions, and prints them for fused.txt. Each line of its input is a
// run to count: a WASI program, its arguments, and perhaps "<FILE". The programs see their own folder as /.
//
//	go run -tags emterp_count ./internal/tools/optable/train <runs.txt >internal/tools/optable/fused.txt
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/optable"
	"github.com/emterp/emterp/vm"
)

var (
	wanted = flag.Int("n", 2000, "how many superinstructions to choose")
	fuel   = flag.Int64("fuel", 4e7, "how many instructions of each program to count")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	var programs []*program
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if args := strings.Fields(lines.Text()); len(args) > 0 {
			if err := run(args); err != nil {
				log.Fatalf("%s: %v", args[0], err)
			}
			programs = append(programs, newProgram(filepath.Base(args[0]), vm.TakeCounts()))
		}
	}
	fmt.Printf("# Superinstructions, chosen by ./train from the counts of %d runs. OP:OPERAND takes that operand\n"+
		"# from the op before it, in a machine register.\n", len(programs))
	ops := optable.Ops()
	for _, super := range chooseForms(programs, choose(programs, ops, *wanted*3/4), ops, *wanted) {
		var steps []string
		for _, step := range super {
			op := ops[step.Op]
			if step.Forwarded == 0 {
				steps = append(steps, op.Name)
			} else {
				steps = append(steps, op.Name+":"+op.Operands[step.Forwarded-1].Name)
			}
		}
		fmt.Println(strings.Join(steps, " "))
	}
}

func run(args []string) error {
	ctx := context.Background()
	config := emterp.Config{Args: args, Fuel: *fuel, VirtualTime: true, Mounts: []emterp.Mount{{Path: "/", Dir: filepath.Dir(args[0]), ReadOnly: true}}}
	if path, redirected := strings.CutPrefix(args[len(args)-1], "<"); redirected {
		input, err := os.Open(path)
		if err != nil {
			return err
		}
		config.Args, config.Stdin = args[:len(args)-1], input
	}
	p, err := emterp.CompileFiles(ctx, &emterp.CompileOptions{InterpretAll: true}, args[0])
	if err != nil {
		return err
	}
	in, err := p.Instantiate(config)
	if err != nil {
		return err
	}
	if err = in.Run(ctx); errors.Is(err, emterp.ErrOutOfFuel) {
		err = nil
	}
	return errors.Join(err, in.Close(), p.Close())
}
