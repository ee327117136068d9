package emterp_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestCXXCasesAcrossSnapshots(t *testing.T) {
	testkit.Tool(t, "zig")
	for _, name := range []string{"exceptions", "thread_local", "tasks"} {
		base := testkit.Path("testdata", "cases", name)
		want, err := os.ReadFile(base + ".out")
		require.NoError(t, err)
		printsAcrossSnapshots(t, string(want), nil, nil, base+".cpp")
	}
}

func TestCXXLibraryAcrossSnapshots(t *testing.T) {
	testkit.Tool(t, "zig")
	const want = "2 s\n\"copy\" ****\n74 bytes in 30 entries\n\"tree\" is gone: true\n12\nnot a number\n"
	printsAcrossSnapshots(t, want, nil, nil, languageSource("library.cpp"))
}

const throwers = `
	#include <stdexcept>
	#include <string>
	template <class T> struct Broken : std::runtime_error { using runtime_error::runtime_error; };
	struct Busy { ~Busy() { for (int i = 0; i < 20; i++) try { throw std::string(i * 9, 'x'); } catch (...) { emscripten_sleep(1); } } };
	extern "C" {
	NOINLINE void inner(int how) {
	  if (how == 1) throw Broken<int>("no luck");
	  if (how == 2) throw 5;
	  if (how == 3) std::stoi("five");
	}
	NOINLINE void outer(int how) { Busy busy; inner(how); }
	NOINLINE void sealed(int how) noexcept { outer(how); puts("returned"); }
	EMSCRIPTEN_KEEPALIVE void open_call(int how) { outer(how); puts("returned"); }
	EMSCRIPTEN_KEEPALIVE void sealed_call(int how) { sealed(how); }
	EMSCRIPTEN_KEEPALIVE void handle() {
	  std::set_terminate([] { try { throw; } catch (int code) { exit(code); } });
	}
	}`

func TestUncaughtException(t *testing.T) {
	testkit.Tool(t, "zig")
	threeWays(t, moduleOf(t, ".cpp", throwers), func(t *testing.T, p *emterp.Program) {
		for _, entry := range []string{"open_call", "sealed_call"} {
			in := kept(t)(p.Instantiate(emterp.Config{VirtualTime: true}))
			for i, want := range []string{"Broken<int>: no luck", "int", "std::invalid_argument: stoi: no conversion"} {
				_, err := in.Call(t.Context(), entry, i+1)
				require.ErrorIs(t, err, emterp.ErrUncaught)
				trap, _ := errors.AsType[*emterp.TrapError](err)
				assert.EqualError(t, trap.Err, "uncaught exception of type "+want)
				var names []string
				for _, frame := range trap.Stack {
					names = append(names, frame.Func)
				}
				assert.Regexp(t, `^__cxa_throw .*inner outer (open_call|sealed)`, strings.Join(names, " "))
			}
			mustCall(t, in, "handle")
			_, err := in.Call(t.Context(), entry, 2)
			assert.Equal(t, &emterp.ExitError{Code: 5}, err, entry)
		}
	})
}
