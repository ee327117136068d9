package emterp_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/emterp/emterp/emterp"
)

//go:generate wat2wasm --debug-names testdata/countdown.wat -o testdata/countdown.wasm
//go:generate wat2wasm --debug-names testdata/shop.wat -o testdata/shop.wasm
//go:generate wat2wasm --debug-names testdata/triangle.wat -o testdata/triangle.wasm

func must[T any](value T, err error) T {
	check(err)
	return value
}

func mustClose(c io.Closer) { check(c.Close()) }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// The guest prints 3, 2 and 1, and sleeps after each. CompileFiles takes C sources too.
func Example() {
	ctx := context.Background()
	program := must(emterp.CompileFiles(ctx, nil, "testdata/countdown.wasm"))
	defer mustClose(program)

	guest := must(program.Instantiate(emterp.Config{Stdout: os.Stdout, VirtualTime: true}))
	defer mustClose(guest)
	check(guest.Run(ctx))
	// Output:
	// 3
	// 2
	// 1
}

// Compile once, and instantiate often. The guest's cost(item, count) returns price(item) * count.
func ExampleProgram_Instantiate() {
	ctx := context.Background()
	program := must(emterp.CompileFiles(ctx, nil, "testdata/shop.wasm"))
	defer mustClose(program)

	for _, discount := range []int32{0, 5} {
		var imports emterp.Imports
		imports.Func("env", "price", func(item int32) int32 { return 10*item - discount })
		guest := must(program.Instantiate(emterp.Config{Imports: &imports}))
		fmt.Println(must(guest.Call(ctx, "cost", 2, 3))...)
		check(guest.Close())
	}
	// Output:
	// 60
	// 45
}

// One goroutine drives many guests. Each runs until it sleeps, and is queued again when it is due.
func ExampleInstance_Resume() {
	ctx := context.Background()
	program := must(emterp.CompileFiles(ctx, nil, "testdata/countdown.wasm"))
	defer mustClose(program)

	const guests = 1000
	due := make(chan *emterp.Instance, guests)
	for range guests {
		due <- must(program.Instantiate(emterp.Config{}))
	}
	finished := 0
	for finished < guests {
		guest := <-due
		if must(guest.Resume(ctx)) {
			finished++
			check(guest.Close())
		} else if wait, waiting := guest.Waiting(); waiting {
			time.AfterFunc(wait.Delay, func() { due <- guest })
		}
	}
	fmt.Println(finished, "finished")
	// Output: 1000 finished
}

func ExampleInstance_Save() {
	ctx, config := context.Background(), emterp.Config{Stdout: os.Stdout, VirtualTime: true}
	program := must(emterp.CompileFiles(ctx, nil, "testdata/countdown.wasm"))
	defer mustClose(program)

	guest := must(program.Instantiate(config))
	must(guest.Resume(ctx))
	var snapshot bytes.Buffer
	check(guest.Save(&snapshot))
	check(guest.Close())
	fmt.Println("saved")

	guest = must(program.Restore(&snapshot, config)) // in this process or any other
	defer mustClose(guest)
	check(guest.Run(ctx))
	// Output:
	// 3
	// saved
	// 2
	// 1
}

// Each fork of a guest that waits for a price gets a different one.
func ExampleInstance_Fork() {
	ctx := context.Background()
	program := must(emterp.CompileFiles(ctx, nil, "testdata/shop.wasm"))
	defer mustClose(program)

	var imports emterp.Imports
	imports.Deferred("env", "price", (func(item int32) int32)(nil), nil)
	config := emterp.Config{Imports: &imports}
	guest := must(program.Instantiate(config))
	defer mustClose(guest)
	check(guest.Start("cost", 7, 3))
	must(guest.Resume(ctx))

	for _, price := range []int32{10, 20} {
		fork := must(guest.Fork(config))
		op := fork.Pending()[0]
		check(op.Complete(price))
		check(fork.Run(ctx))
		fmt.Println("operation", op.ID, op.Args, "gave", must(fork.Results()))
		check(fork.Close())
	}
	// Output:
	// operation 1 [7] gave [30]
	// operation 1 [7] gave [60]
}

// Two guests that never sleep share one goroutine fairly, so the shorter job ends first.
func ExampleInstance_SetFuel() {
	ctx := context.Background()
	program := must(emterp.CompileFiles(ctx, nil, "testdata/triangle.wasm"))
	defer mustClose(program)

	const turn = 10_000
	var queue []*emterp.Instance
	for _, n := range []int64{1_000_000, 10_000} {
		guest := must(program.Instantiate(emterp.Config{Fuel: turn}))
		defer mustClose(guest)
		check(guest.Start("triangle", n))
		queue = append(queue, guest)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		guest := queue[0]
		if err := guest.Run(ctx); errors.Is(err, emterp.ErrOutOfFuel) {
			guest.SetFuel(turn)
			queue = append(queue, guest)
		} else {
			check(err)
			fmt.Println(must(guest.Results())...)
		}
	}
	// Output:
	// 50005000
	// 500000500000
}

func ExampleExport() {
	ctx := context.Background()
	program := must(emterp.CompileFiles(ctx, nil, "testdata/triangle.wasm"))
	defer mustClose(program)
	guest := must(program.Instantiate(emterp.Config{}))
	defer mustClose(guest)

	triangle := must(emterp.Export[func(context.Context, int64) (int64, error)](guest, "triangle"))
	fmt.Println(triangle(ctx, 100))
	// Output: 5050 <nil>
}

func ExampleImports_Async() {
	ctx := context.Background()
	program := must(emterp.CompileFiles(ctx, nil, "testdata/shop.wasm"))
	defer mustClose(program)

	errSoldOut := errors.New("sold out")
	var imports emterp.Imports
	imports.Async("env", "price", func(item int32) (int32, error) {
		time.Sleep(time.Millisecond) // stands for a query
		if item != 1 {
			return 0, errSoldOut
		}
		return 25, nil
	})
	guest := must(program.Instantiate(emterp.Config{Imports: &imports}))
	defer mustClose(guest)

	fmt.Println(guest.Call(ctx, "cost", 1, 4))
	_, err := guest.Call(ctx, "cost", 2, 4)
	fmt.Println(errors.Is(err, errSoldOut))
	// Output:
	// [100] <nil>
	// true
}
