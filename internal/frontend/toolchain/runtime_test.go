package toolchain

import (
	"context"
	"io"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero/api"

	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestISOCNeedsOnlyWASI(t *testing.T) {
	eachToolchain(t, func(t *testing.T, tc *Toolchain) {
		assert.Equal(t, "kept", output(t, buildText(t, tc, `#include <stdio.h>
			int main(void) {
			  char text[8];
			  FILE *file = fopen("/tmp/file", "w");
			  fputs("kept", file); fclose(file); rename("/tmp/file", "moved");
			  fputs(fgets(text, sizeof text, fopen("moved", "r")), stdout);
			}`)))
		assert.Equal(t, 128+15, status(t, buildText(t, tc, "#include <signal.h>\nint main(void) { raise(SIGTERM); }")))
	})
}

func TestOnlyProgramsThatUseLongDoubleCarryIt(t *testing.T) {
	tc := installed(t, "clang")
	for text, uses := range map[string]bool{
		`printf("%f", argc * 1.5)`:                false,
		`printf(argv[1], argc * 1.5L)`:            true,
		`printf(argv[1], 1.5L)`:                   true,
		`long double x; scanf(argv[1], &x)`:       true,
		`printf(argv[1], 1.5) /* long double */`:  false,
		`wprintf(L"%.2Lf", 1.5L)`:                 true,
		`strtold(argv[1], 0), printf("%d", argc)`: true,
	} {
		const start = "#include <stdio.h>\n#include <stdlib.h>\n#include <wchar.h>\nint main(int argc, char **argv) { "
		_, _, names := shape(t, buildText(t, tc, start+text+"; }"))
		assert.Equal(t, uses, slices.Contains(names, "__multf3"), text)
	}
}

func TestEveryFormOfMain(t *testing.T) {
	eachToolchain(t, func(t *testing.T, tc *Toolchain) {
		for text, want := range map[string]string{
			`void main(void) { puts("none"); }`:                                  "none\n",
			`int main(int argc, char **argv) { puts(argv[1]); }`:                 "argument\n",
			`void main(int argc, char **argv) { puts(argv[1]); }`:                "argument\n",
			`int main(int argc, char **argv, char **env) { puts(env[argc-2]); }`: "KEY=value\n",
		} {
			assert.Equal(t, want, output(t, buildText(t, tc, "#include <stdio.h>\n"+text, "-w")), text)
		}
	})
}

func TestSleepAndSetjmpGoStraightToTheirImports(t *testing.T) {
	eachToolchain(t, func(t *testing.T, tc *Toolchain) {
		imports, exports, names := shape(t, build(t, tc, testkit.Path("testdata/cases/jump.c")))
		assert.ElementsMatch(t, []string{"env.emscripten_sleep", "emterp.set_jump", "emterp.long_jump"}, imports)
		assert.ElementsMatch(t, []string{"memory", "_start"}, exports)
		assert.Contains(t, names, "descend")
		assert.NotContains(t, names, "dlmalloc")
	})
}

func TestStackOverflowTraps(t *testing.T) {
	const text = `static int dig(int n) { volatile char pad[1 << 20]; pad[0] = 0; return n ? dig(n - 1) + pad[0] : 0; }
		int main(void) { return dig(DEPTH); }`
	eachToolchain(t, func(t *testing.T, tc *Toolchain) {
		assert.Zero(t, status(t, buildText(t, tc, text, "-O0", "-DDEPTH=6")))
		_, err := new(guest).start(t, buildText(t, tc, text, "-O0", "-DDEPTH=8"))
		assert.ErrorContains(t, err, "out of bounds memory access")
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestPromptAppearsBeforeTheRead(t *testing.T) {
	eachToolchain(t, func(t *testing.T, tc *Toolchain) {
		var g guest
		var seen []string
		g.stdin = readerFunc(func(p []byte) (int, error) {
			if seen = append(seen, g.stdout.String()); len(seen) > 3 {
				return 0, io.EOF
			}
			return copy(p, "7\n"), nil
		})
		g.run(t, buildText(t, tc, `#include <readline/readline.h>
			#include <stdio.h>
			#include <unistd.h>
			int main(void) {
			  char c[2];
			  printf("a? "); read(0, c, 2);
			  printf("%s", readline("b? "));
			  printf("c? "); scanf("%c", c);
			}`, "-lreadline"))
		assert.Equal(t, []string{"a? ", "a? b? ", "a? b? 7c? "}, seen)
	})
}

func TestTerminal(t *testing.T) {
	put := func(m api.Module, at uint32, words ...uint32) uint32 {
		for i, word := range words {
			m.Memory().WriteUint32Le(at+4*uint32(i), word)
		}
		return 0
	}
	eachToolchain(t, func(t *testing.T, tc *Toolchain) {
		var set []byte
		g := guest{imports: map[string]map[string]any{"emterp": {
			"tty_get":  func(_ context.Context, m api.Module, _, at uint32) uint32 { return put(m, at, 127, 1, 0) },
			"tty_size": func(_ context.Context, m api.Module, _, at uint32) uint32 { return put(m, at, 24, 80) },
			"tty_set": func(_ context.Context, m api.Module, _, at uint32) uint32 {
				mode, _ := m.Memory().Read(at, 12)
				set = append(set, mode[0], mode[4], mode[8])
				return 0
			},
		}}}
		g.run(t, buildText(t, tc, `#include <stdio.h>
			#include <sys/ioctl.h>
			#include <termios.h>
			int main(void) {
			  struct termios old, raw;
			  struct winsize size;
			  tcgetattr(0, &old);
			  raw = old;
			  raw.c_lflag &= ~(ECHO | ISIG); raw.c_iflag &= ~IXON; raw.c_cc[VMIN] = 0; raw.c_cc[VTIME] = 5;
			  tcsetattr(0, TCSADRAIN, &raw);
			  cfmakeraw(&raw);
			  tcsetattr(0, TCSANOW, &raw);
			  tcsetattr(0, TCSANOW, &old);
			  ioctl(1, TIOCGWINSZ, &size);
			  printf("%dx%d", size.ws_col, size.ws_row);
			}`))
		assert.Equal(t, []byte{127 - 2 - 4 - 32, 0, 5, 0, 1, 0, 127, 1, 0}, set)
		assert.Equal(t, "80x24", g.stdout.String())
	})
}

func TestLibrary(t *testing.T) {
	eachToolchain(t, func(t *testing.T, tc *Toolchain) {
		module := buildText(t, tc, `#include <emscripten.h>
			EMTERP_IMPORT(twice) int host_twice(int);
			static int total;
			__attribute__((constructor)) static void begin(void) { total += host_twice(50); }
			int unused(void) { return 1; }
			EMSCRIPTEN_KEEPALIVE int add(int n) { printf("add %d\n", n); return total += n; }`)
		_, exports, _ := shape(t, module)
		assert.ElementsMatch(t, []string{"memory", "_initialize", "__emterp_flush", "add", "malloc", "free"}, exports)

		g := guest{imports: map[string]map[string]any{"env": {"twice": func(n uint32) uint32 { return 2 * n }}}}
		m, err := g.start(t, module)
		require.NoError(t, err)
		for _, want := range []uint64{101, 102} {
			results, err := m.ExportedFunction("add").Call(t.Context(), 1)
			require.NoError(t, err)
			assert.Equal(t, want, results[0])
		}
		assert.Equal(t, "add 1\nadd 1\n", g.stdout.String())
	})
}

func TestLibraryWithCallbacksImportsTheEventLoop(t *testing.T) {
	eachToolchain(t, func(t *testing.T, tc *Toolchain) {
		imports, exports, _ := shape(t, buildText(t, tc, `#include <emscripten.h>
			EMSCRIPTEN_KEEPALIVE void later(void *block) { emscripten_async_call(free, block, 0); }`))
		assert.Contains(t, imports, "emterp.event_loop")
		assert.ElementsMatch(t, []string{"memory", "_initialize", "later", "malloc", "free"}, exports)
	})
}

func TestRefusals(t *testing.T) {
	eachToolchain(t, func(t *testing.T, tc *Toolchain) {
		for _, c := range []struct{ file, text, want string }{
			{"a.c", "int first(void), second(void);\nint main(void) { return first() + second(); }", "undefined symbol: second"},
			{"a.c", "#include <gnu/libc-version.h>", "'gnu/libc-version.h' file not found"},
			{"a.c", "#include <linux/types.h>", "'linux/types.h' file not found"},
			{"a.o", "\x7fELF", "rebuild it with `emterp cc -c`"},
		} {
			t.Setenv("CPATH", "/usr/include")
			_, err := tc.Build(t.Context(), Job{Inputs: []string{testkit.File(t, c.file, c.text)}})
			assert.ErrorContains(t, err, c.want)
		}
	})
}
