// Command bound prints, for each kind of call, the nanoseconds of a binding and of Export.
package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/emterp/emterp/emterp"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// compare takes the best of many short turns of each.
func compare(name string, count int, calls ...func() (int32, error)) {
	best := []time.Duration{time.Hour, time.Hour}
	for range 100 {
		for i, call := range calls {
			start := time.Now()
			for range count {
				must(call())
			}
			best[i] = min(best[i], time.Since(start))
		}
	}
	fmt.Printf("%s\t%g\t%g\n", name, best[0].Seconds()/float64(count), best[1].Seconds()/float64(count))
}

func main() {
	ctx, program := context.Background(), must(Compile(nil))
	check(program.Prepare(ctx, emterp.Config{}))
	m := must(New(program, emterp.Config{}, Imports{}))
	in, counter, data := m.Instance(), must(m.NewCounter(ctx, 0)), make([]byte, 1<<16)
	address := int32(counter.Address())
	add := must(emterp.Export[func(context.Context, int32, int32) (int32, error)](in, "c_add"))
	counterAdd := must(emterp.Export[func(context.Context, int32, int32) (int32, error)](in, "c_counter_add"))
	first := must(emterp.Export[func(context.Context, string) (int32, error)](in, "c_first"))
	last := must(emterp.Export[func(context.Context, []byte) (int32, error)](in, "c_last"))

	compare("Two numbers", 20000, func() (int32, error) { return m.Add(ctx, 1, 2) }, func() (int32, error) { return add(ctx, 1, 2) })
	compare("A method", 20000, func() (int32, error) { return counter.Add(ctx, 1) }, func() (int32, error) { return counterAdd(ctx, address, 1) })
	compare("A short string", 2000, func() (int32, error) { return m.CFirst(ctx, "world") }, func() (int32, error) { return first(ctx, "world") })
	compare("64 KiB of bytes", 200, func() (int32, error) { return m.CLast(ctx, data) }, func() (int32, error) { return last(ctx, data) })
}
