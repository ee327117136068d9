package emterp_test

// One test for each kind of fault that users of the Emterpreter and Asyncify report.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// stepped is a run that hands control back at every suspension.
type stepped struct {
	*emterp.Instance
	output  strings.Builder
	missing []string
}

func newStepped(t *testing.T, p *emterp.Program, config emterp.Config) *stepped {
	s := &stepped{}
	config.Stdout, config.VirtualTime = &s.output, true
	config.Args = append([]string{"guest"}, config.Args...)
	config.OnWarning = func(err error) {
		if unlisted, ok := errors.AsType[*emterp.UnlistedError](err); assert.True(t, ok, err) {
			s.missing = append(s.missing, unlisted.Names...)
		}
	}
	s.Instance = kept(t)(p.Instantiate(config))
	return s
}

func (s *stepped) finish(t *testing.T) string {
	t.Helper()
	for {
		done, err := s.Resume(t.Context())
		if require.NoError(t, err); done {
			return s.output.String()
		}
		require.NoError(t, s.Await(t.Context()))
	}
}

func printsThreeWays(t *testing.T, module []byte, want string) {
	threeWays(t, module, func(t *testing.T, p *emterp.Program) {
		s := newStepped(t, p, emterp.Config{})
		assert.Equal(t, want, s.finish(t))
		assert.Positive(t, s.Stats().Suspensions)
	})
}

func sharedCase(t *testing.T, name string) (module []byte, output string) {
	read := func(extension string) string {
		text, err := os.ReadFile(testkit.Path("testdata", "cases", name+extension))
		require.NoError(t, err)
		return string(text)
	}
	return moduleOf(t, ".c", read(".c")), read(".out")
}

// completeList checks that adding the reported names to a list of main leaves nothing unlisted.
func completeList(t *testing.T, module []byte, want string) (missing []string) {
	s := newStepped(t, programOf(t, module, listOf(t, "main")), emterp.Config{})
	require.Equal(t, want, s.finish(t))
	require.NotEmpty(t, s.missing)
	complete := programOf(t, module, listOf(t, "main\n"+strings.Join(s.missing, "\n")))
	assert.Equal(t, want, newStepped(t, complete, emterp.Config{Strict: true}).finish(t))
	return s.missing
}

func TestFaultMissingListEntry(t *testing.T) {
	comparator, sorted := sharedCase(t, "comparator")
	rare := moduleOf(t, ".c", `static NOINLINE int step(int i) { if (i == 70000) emscripten_sleep(1); return i & 1; }
		int main(void) { int odd = 0; for (int i = 0; i < 100000; i++) odd += step(i); printf("%d\n", odd); }`)
	for want, module := range map[string][]byte{sorted: comparator, "50000\n": rare} {
		printsThreeWays(t, module, want)
		missing := completeList(t, module, want)

		strict := newStepped(t, programOf(t, module, listOf(t, "main")), emterp.Config{Strict: true})
		unlisted, _ := errors.AsType[*emterp.UnlistedError](strict.Run(t.Context()))
		require.NotNil(t, unlisted)
		assert.NotEmpty(t, unlisted.Names)
		assert.Subset(t, missing, unlisted.Names)
	}
}

func TestFaultNamesStopMatching(t *testing.T) {
	withTwin := func(name, callee string) string {
		return testkit.File(t, name+".c", fmt.Sprintf(`%sint inner(int);
			static NOINLINE int twin(int x) { emscripten_sleep(1); return %s(x) + 1; }
			int %s(int x) { return twin(x) * 2; }`, cHeaders, callee, name))
	}
	module := moduleOf(t, ".cpp", `
		extern "C" int outer(int);
		template <class A, class B> NOINLINE int pair(A a, B b) { return outer(a) + *b; }
		static inline __attribute__((always_inline)) int inlined(int x) { return pair<int, const char *>(x, x ? "a" : "b"); }
		int main(int argc, char **) { printf("%d\n", inlined(argc)); }`, withTwin("outer", "inner"), withTwin("inner", "abs"))
	printsThreeWays(t, module, "107\n")
	completeList(t, module, "107\n")
	for _, list := range []string{
		`["_start*", "*main*", "int pair<int, char const*>(int, char const*)", "twin", "outer", "inner", "inlined"]`,
		`["_start*", "*main*", "__Z4pairIiPKcEiT_T0_", "_twin", "_outer", "_inner"]`,
	} {
		assert.Equal(t, "107\n", newStepped(t, programOf(t, module, listOf(t, list)), emterp.Config{Strict: true}).finish(t))
	}

	stripped := testkit.Run(t, "llvm-objcopy", "--strip-all", "--remove-section=name", testkit.File(t, "named.wasm", string(module)), "-")
	require.NotContains(t, string(stripped), "twin")
	printsThreeWays(t, stripped, "107\n")
	completeList(t, stripped, "107\n")

	suffixed := testkit.Wat(t, `(module (import "env" "emscripten_sleep" (func $sleep (param i32)))
		(func $nap.llvm.8127 (call $sleep (i32.const 1))) (func $main (export "_start") (call $nap.llvm.8127)))`)
	newStepped(t, programOf(t, suffixed, listOf(t, "main\nnap")), emterp.Config{Strict: true}).finish(t)
}

func TestFaultSaveBufferOverflows(t *testing.T) {
	module, want := sharedCase(t, "deep")
	printsThreeWays(t, module, want)
}

func TestFaultStopsAtOddMoments(t *testing.T) {
	module := moduleOf(t, ".c", `
		static void say(const char *word) { emscripten_sleep(1); puts(word); fflush(stdout); }
		__attribute__((constructor)) static void before(void) { say("constructor"); }
		static void after(void) { say("exit handler"); }
		static int pointed(int x) { say("pointer"); return x + 1; }
		API void *exported(void) { say("export"); return (void *)pointed; }
		int main(void) { atexit(after); say("main"); }`)
	threeWays(t, module, func(t *testing.T, p *emterp.Program) {
		s := newStepped(t, p, emterp.Config{})
		suspend(t, s.Instance)
		suspend(t, s.Instance)
		results, err := s.CallPointer(t.Context(), uint32(mustCall(t, s.Instance, "exported")[0].(int32)), 41)
		require.NoError(t, err)
		assert.Equal(t, []any{int32(42)}, results)
		assert.Equal(t, "constructor\nexport\npointer\nmain\nexit handler\n", s.finish(t))
	})

	library := moduleOf(t, ".c", `static volatile int base;
		__attribute__((constructor)) static void before(void) { emscripten_sleep(1); base += 40; }
		API int add(int x) { emscripten_sleep(1); return base + x; }`)
	threeWays(t, library, func(t *testing.T, p *emterp.Program) {
		s := newStepped(t, p, emterp.Config{})
		require.NoError(t, s.Start("add", 2))
		suspend(t, s.Instance)
		assert.Equal(t, []any{int32(43)}, mustCall(t, s.Instance, "add", 3), "a call first finishes the constructors")
		assert.Equal(t, []any{int32(42)}, finishStarted(t, s.Instance))
	})
}

func TestFaultMainLoopAndSleepDisagree(t *testing.T) {
	for _, infinite := range []string{"0", "1"} {
		printsThreeWays(t, moduleOf(t, ".c", `
			static void tick(void) {
			  static int ticks;
			  printf("<%d", ++ticks);
			  emscripten_sleep(100);
			  if (ticks == 3) emscripten_cancel_main_loop();
			  puts(">");
			  fflush(stdout);
			}
			int main(void) { emscripten_set_main_loop(tick, 60, INFINITE); }`, "-DINFINITE="+infinite), "<1>\n<2>\n<3>\n")
	}
}

func TestFaultTwoStopsOverlap(t *testing.T) {
	module := moduleOf(t, ".c", `API int hold(int value) {
		  volatile int array[100];
		  int sum = 0;
		  for (int i = 0; i < 100; i++) array[i] = value;
		  emscripten_sleep(1);
		  for (int i = 0; i < 100; i++) sum += array[i];
		  return sum;
		}`)
	threeWays(t, module, func(t *testing.T, p *emterp.Program) {
		s := newStepped(t, p, emterp.Config{})
		require.NoError(t, s.Start("hold", 1))
		suspend(t, s.Instance)
		assert.ErrorIs(t, s.Start("hold", 2), emterp.ErrOverlap)
		assert.Equal(t, []any{int32(300)}, mustCall(t, s.Instance, "hold", 3))
		assert.Equal(t, []any{int32(100)}, finishStarted(t, s.Instance))
	})
}

func TestFaultImportRunsTwice(t *testing.T) {
	module := moduleOf(t, ".c", `EMTERP_IMPORT(f) int f(void);
		static NOINLINE int nested(int depth) { return depth ? nested(depth - 1) ^ depth : f(); }
		int main(void) { for (volatile int i = 0; i < 3; i++) printf("%d ", nested(3)); }`)
	threeWays(t, module, func(t *testing.T, p *emterp.Program) {
		var imports emterp.Imports
		count := 0
		imports.Deferred("env", "f", (func() int)(nil), func(*emterp.Operation) { count++ })
		s := newStepped(t, p, emterp.Config{Imports: &imports})
		for range 3 {
			suspend(t, s.Instance)
			suspend(t, s.Instance) // too early: the import is asked again, and must not start again
			require.NoError(t, onlyPending(t, s.Instance).Complete(count))
		}
		assert.Equal(t, "1 2 3 ", s.finish(t))
		assert.Equal(t, 3, count)
	})
}

func TestFaultValuesAreLost(t *testing.T) {
	module, want := sharedCase(t, "values")
	printsThreeWays(t, module, want)

	const types = "i64 f64 v128 externref funcref"
	module = testkit.Wat(t, `(module (import "env" "f" (func $f (param `+types+`) (result `+types+`)))
		(elem declare func $both) (func (export "ref") (result funcref) (ref.func $both))
		(func $both (export "both") (param `+types+`) (result `+types+` `+types+`)
			local.get 0 local.get 1 local.get 2 local.get 3 local.get 4
			local.get 0 local.get 1 local.get 2 local.get 3 local.get 4 call $f))`)
	var imports emterp.Imports
	imports.Async("env", "f", func(a int64, b float64, c emterp.V128, d emterp.Handle, e emterp.FuncRef) (int64, float64, emterp.V128, emterp.Handle, emterp.FuncRef) {
		return -a, -b, emterp.V128{Lo: c.Hi, Hi: c.Lo}, d + 1, e
	})
	threeWays(t, module, func(t *testing.T, p *emterp.Program) {
		s := newStepped(t, p, emterp.Config{Imports: &imports})
		ref := mustCall(t, s.Instance, "ref")[0]
		require.NotZero(t, ref)
		args := []any{int64(1<<62 + 1), 0.1, emterp.V128{Lo: 1 << 63, Hi: 5}, emterp.Handle(7), ref}
		require.NoError(t, s.Start("both", args...))
		suspend(t, s.Instance)
		assert.Equal(t, append(args, int64(-(1<<62+1)), -0.1, emterp.V128{Lo: 5, Hi: 1 << 63}, emterp.Handle(8), ref), finishStarted(t, s.Instance))
	})
}

func TestFaultMemoryMoves(t *testing.T) {
	module := moduleOf(t, ".c", `API int grow(void) { return __builtin_wasm_memory_grow(0, 2000); }
		int main(void) { char line[16] = ""; read(0, line, 15); fputs(line, stdout); }`)
	threeWays(t, module, func(t *testing.T, p *emterp.Program) {
		stdin, typed := io.Pipe()
		s := newStepped(t, p, emterp.Config{Stdin: stdin})
		suspend(t, s.Instance)
		before := s.Memory()
		mustCall(t, s.Instance, "grow")
		assert.Len(t, s.Memory(), len(before)+2000<<16)
		assert.Same(t, &before[0], &s.Memory()[0])
		_, err := io.WriteString(typed, "still here")
		require.NoError(t, errors.Join(err, typed.Close()))
		assert.Equal(t, "still here", s.finish(t))
	})
}

func TestFaultLongjmpAndSleep(t *testing.T) {
	module, want := sharedCase(t, "jump")
	printsThreeWays(t, module, want)
}

func TestFaultToolOverflowsItsStack(t *testing.T) {
	const depth = 10_000
	module := testkit.Wat(t, fmt.Sprintf(`(module (import "env" "emscripten_sleep" (func $sleep (param i32)))
		(func $nest (export "nest") (param i32) (result i32) %s i32.const 1 call $sleep local.get 0 br_if %d unreachable %s i32.const 7))`,
		strings.Repeat("block ", depth), depth-1, strings.Repeat("end ", depth)))
	test := func(t *testing.T, p *emterp.Program) {
		s := newStepped(t, p, emterp.Config{})
		require.NoError(t, s.Start("nest", 1))
		suspend(t, s.Instance)
		assert.Equal(t, []any{int32(7)}, finishStarted(t, s.Instance))
	}
	threeWays(t, module, test)
	test(t, programOf(t, module, listOf(t, "hot: nest")))
}

func TestFaultCheckpointForgetsTheHost(t *testing.T) {
	module := moduleOf(t, ".c", `#include <fcntl.h>
		int main(void) {
		  char text[16] = "";
		  int file = open("/data/letters", O_RDONLY);
		  read(file, text, 3);
		  read(0, text + 3, 3);
		  read(file, text + 6, 3);
		  fputs(text, stdout);
		}`)
	mounts := []emterp.Mount{{Path: "/data", FS: fstest.MapFS{"letters": {Data: []byte("abcdefghi")}}}}
	threeWays(t, module, func(t *testing.T, p *emterp.Program) {
		silent, never := io.Pipe()
		defer func() { assert.NoError(t, never.Close()) }()
		s := newStepped(t, p, emterp.Config{Stdin: silent, Mounts: mounts, Saveable: true})
		suspend(t, s.Instance)
		var output strings.Builder
		restored := kept(t)(p.Restore(snapshotOf(t, s.Instance), emterp.Config{Stdin: strings.NewReader("123"), Stdout: &output, Mounts: mounts}))
		require.NoError(t, restored.Run(t.Context()))
		assert.Equal(t, "abc123def", output.String())
	})
}

func TestFaultGuestCannotBeStopped(t *testing.T) {
	module := testkit.Wat(t, `(module (func $spin (export "spin") (param i32) (loop (br 0)))
		(func $tree (export "tree") (param i32)
			(if (local.tee 0 (i32.sub (local.get 0) (i32.const 1))) (then (call $tree (local.get 0)) (call $tree (local.get 0))))))`)
	threeWays(t, module, func(t *testing.T, p *emterp.Program) {
		in := kept(t)(p.Instantiate(emterp.Config{}))
		for _, name := range []string{"spin", "tree"} {
			ctx, cancel := context.WithCancel(t.Context())
			time.AfterFunc(10*time.Millisecond, func() {
				runtime.GC() // which never ends if the guest cannot be preempted
				cancel()
			})
			_, err := in.Call(ctx, name, 100)
			assert.ErrorIs(t, err, context.Canceled, name)
			in.AcceptTorn()
		}
	})
}
