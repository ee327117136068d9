package robustness

import (
	"bytes"
	"context"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// holdings is what the process holds. Descriptors and mappings are counted on Linux only.
type holdings struct {
	goroutines, descriptors int
	// guestBytes is the size of the writable mappings and codeBytes that of the executable ones:
	// neighbours merge, so their number says little.
	guestBytes, codeBytes, heapBytes int64
}

func held(t testing.TB) (h holdings) {
	for range 3 { // wazero unmaps machine code in finalizers, which free more in turn
		runtime.GC()
		time.Sleep(10 * time.Millisecond)
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	h.goroutines, h.heapBytes = runtime.NumGoroutine(), int64(stats.HeapAlloc)
	if runtime.GOOS != "linux" {
		return h
	}
	descriptors, err := os.ReadDir("/proc/self/fd")
	require.NoError(t, err)
	h.descriptors = len(descriptors)
	mappings, err := os.ReadFile("/proc/self/maps")
	require.NoError(t, err)
	for line := range strings.Lines(string(mappings)) {
		fields := strings.Fields(line)
		low, high, _ := strings.Cut(fields[0], "-")
		start, _ := strconv.ParseInt(low, 16, 64)
		end, _ := strconv.ParseInt(high, 16, 64)
		if strings.Contains(fields[1], "x") {
			h.codeBytes += end - start
		} else if strings.Contains(fields[1], "w") {
			h.guestBytes += end - start
		}
	}
	return h
}

// A program compiles each loop once, whenever it grows hot.
const lateCode, lateHeap = 128 << 10, 256 << 10

// requireNoLeak runs a share of the work to fill caches, and then the whole.
func requireNoLeak(t *testing.T, n int, work func(n int)) {
	work(max(n/20, 30))
	before := held(t)
	work(n)
	after := held(t)
	for try := 0; try < 100 && (after.goroutines > before.goroutines || after.codeBytes > before.codeBytes+lateCode); try++ {
		after = held(t) // a loop may still be compiling, or a finalizer running
	}
	t.Logf("before %+v, after %+v", before, after)
	assert.LessOrEqual(t, after.goroutines, before.goroutines)
	assert.LessOrEqual(t, after.descriptors, before.descriptors)
	assert.LessOrEqual(t, after.codeBytes, before.codeBytes+lateCode)
	assert.Less(t, after.guestBytes, before.guestBytes+1<<31, "a sleeper reserves 4 GiB")
	assert.Less(t, after.heapBytes, before.heapBytes+lateHeap)
}

// sleeper sleeps for ever beneath a recursion, in a loop that is worth compiling.
const sleeper = `(func $descend (param $n i32)
		(if (local.get $n) (then (call $descend (i32.sub (local.get $n) (i32.const 1)))) (else (call $sleep (i32.const 1)))))
	(func $main (export "_start") (local $i i32) (loop
		(i32.store (i32.const 0) (call $next))
		(call $descend (i32.and (global.get $count) (i32.const 7)))
		(loop (br_if 0 (i32.and (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 127))))
		(br 0)))`

// The last two leave frames unlisted, so that the guest parks.
var soakLists = []string{allBytecode, allHot, "hot: main\ndescend", "main", allNative}

func suspend(t *testing.T, in *emterp.Instance, times int) {
	for range times {
		if done, err := in.Resume(t.Context()); done || err != nil {
			require.Fail(t, "the guest must only sleep", "done %t, error %v", done, err)
		}
	}
}

func TestSoakLeaksNothing(t *testing.T) {
	capped(t, "suspensions", 256*mib, func(t *testing.T) {
		module := guest(t, sleeper)
		var instances []*emterp.Instance
		for _, list := range soakLists {
			in := instantiate(t, compile(t, module, list), emterp.Config{})
			for suspend(t, in, 2000); list == allHot && in.Stats().LoopEntries == 0; {
				suspend(t, in, 100) // until the loops are compiled
			}
			instances = append(instances, in)
		}
		requireNoLeak(t, testkit.Sweep(100_000, 1_000_000), func(n int) {
			for _, in := range instances {
				suspend(t, in, n/len(instances))
			}
		})
		require.Positive(t, instances[len(instances)-1].Stats().Parked)
	})
	capped(t, "instances", 256*mib, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		var programs []*emterp.Program
		for _, module := range [][]byte{guest(t, sleeper), assemble(t, "tour.wat")} {
			for _, list := range soakLists {
				programs = append(programs, compile(t, module, list))
			}
		}
		for _, p := range programs {
			require.NoError(t, instantiate(t, p, emterp.Config{}).Close()) // so that it is compiled
		}
		folder, parked := t.TempDir(), int64(0)
		requireNoLeak(t, testkit.Sweep(3000, 100_000), func(n int) {
			for range n {
				parked += liveAndClose(t, programs[random.IntN(len(programs))], folder, random)
			}
		})
		require.Positive(t, parked)
	})
	capped(t, "programs", 256*mib, func(t *testing.T) {
		random := rand.New(rand.NewPCG(3, 4))
		// The second has enough code for the cache on disk.
		files := []string{testkit.File(t, "small.wasm", string(guest(t, sleeper))), testkit.File(t, "large.wasm", string(guest(t,
			sleeper+strings.Repeat(`(func (drop (i32.add (call $next) (call $next))))`, 1000))))}
		requireNoLeak(t, testkit.Sweep(60, 2000), func(n int) {
			for i := range n {
				p, err := emterp.CompileFiles(t.Context(), listed(t, soakLists[random.IntN(len(soakLists))]), files[i%10/9])
				require.NoError(t, err)
				in, err := p.Instantiate(emterp.Config{VirtualTime: true})
				require.NoError(t, err)
				suspend(t, in, random.IntN(1000))
				if i%2 == 0 { // either may be closed first
					require.NoError(t, p.Close())
				}
				require.NoError(t, in.Close())
				require.NoError(t, p.Close())
			}
		})
	})
}

// liveAndClose takes an instance some way through its life, and returns how often it parked.
func liveAndClose(t *testing.T, p *emterp.Program, folder string, random *rand.Rand) int64 {
	config := emterp.Config{VirtualTime: random.IntN(4) > 0}
	if random.IntN(10) == 0 {
		config.Mounts = []emterp.Mount{{Path: "/data", Dir: folder}}
	}
	in, err := p.Instantiate(config)
	require.NoError(t, err)
	defer func() { require.NoError(t, in.Close()) }()
	suspend(t, in, random.IntN(4))
	var other *emterp.Instance
	switch random.IntN(20) {
	case 0:
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		if err := in.Run(cancelled); err != nil { // a guest near its end just ends
			require.ErrorIs(t, err, context.Canceled)
		}
	case 1, 2:
		other, err = in.Fork(config)
	case 3:
		var file bytes.Buffer
		if err = in.Save(&file); err == nil {
			_, damage := p.Restore(bytes.NewReader(file.Bytes()[:file.Len()-1]), config)
			require.Error(t, damage)
			other, err = p.Restore(&file, config)
		}
	}
	if err != nil {
		require.ErrorAs(t, err, new(*emterp.UnlistedError))
	} else if other != nil {
		suspend(t, other, 1)
		require.NoError(t, other.Close())
	}
	return in.Stats().Parked
}
