// Package parallel spreads independent jobs over all cores, with results that do not depend on how many there are.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each runs job for every index below n, and returns the error of the lowest index that failed.
// Each worker hands its jobs the same scratch value, which starts as zero.
func Each[S any](n int, job func(scratch *S, i int) error) error {
	var (
		next    atomic.Int64
		workers sync.WaitGroup
		mu      sync.Mutex
		failed  = n
		first   error
	)
	work := func() {
		var scratch S
		for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
			if err := job(&scratch, i); err != nil {
				next.Store(int64(n))
				mu.Lock()
				if i < failed {
					failed, first = i, err
				}
				mu.Unlock()
			}
		}
	}
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	return first
}
