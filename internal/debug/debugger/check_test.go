package debugger_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// faulty has its fault on line 10. Its blocks are allocated on line 7, and gone is freed on line 9.
const faulty = `#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
struct node { int key[500]; struct node *next; } *none;
int main(void) {
  char *text = (char *)malloc(10), *gone = (char *)malloc(24), *other = OTHER;
  memset(text, 'x', 10);
  free(gone);
  FAULT;
  return 0;
}`

// runChecked is emterp run --check.
func runChecked(t *testing.T, p *emterp.Program, config emterp.Config) ([]emterp.Leak, error) {
	in, err := p.Instantiate(config)
	require.NoError(t, err)
	defer func() { require.NoError(t, in.Close()) }()
	seesHeap, err := in.CheckMemory()
	require.NoError(t, err)
	require.True(t, seesHeap)
	err = in.Run(t.Context())
	return in.Leaks(), err
}

func TestMemoryErrorsStopOnTheirLine(t *testing.T) {
	const allocated, freed = `.*\n  the block was allocated by main at \S+:7`, `\n  and freed by main at \S+:`
	for _, c := range []struct{ other, fault, want string }{
		{"0", "*other = 1", "null pointer dereference: write of 1 byte at 0x0$"},
		{"0", "none = none->next", "null pointer dereference: read of 4 bytes at 0x7d0$"},
		{"0", "text[10] = 1", "heap overrun: write of 1 byte .* just past the end of a block of 10 bytes" + allocated + "$"},
		{"0", "putchar(text[-1])", "heap overrun: read of 1 byte .* 1 byte before a block of 10 bytes" + allocated},
		{"0", "((int *)text)[2] = 1", "heap overrun: write of 4 bytes .* just past the end"},
		{"0", `strcpy(text, "0123456789")`, "heap overrun: write .* just past the end"},
		{"0", "putchar(strlen(text))", "heap overrun: read .* just past the end"},
		{"0", "read(0, text, 11)", "heap overrun: write of 11 bytes"},
		{"0", "gone[3] = 1", "use after free: write of 1 byte .* 3 bytes into a block of 24 bytes" + allocated + freed + "9"},
		{"0", "other = (char *)malloc(24); putchar(*gone)", "use after free: read"},
		{"0", "other = (char *)realloc(text, 11); putchar(*text)", "use after free: read" + allocated + freed + "10"},
		{"0", "free(gone)", "double free" + allocated + freed + "9"},
		{"0", "other = (char *)realloc(gone, 5)", "double free"},
		{"0", "free(text + 1)", "invalid free: .* 1 byte into a block of 10 bytes"},
		{"0", "free(&other)", "invalid free: .* not from malloc"},
		{"(char *)calloc(3, 4)", "other[12] = 1", "heap overrun: .* a block of 12 bytes" + allocated},
		{"(char *)aligned_alloc(256, 256)", "other[256] = 1", "heap overrun: .* a block of 256 bytes" + allocated},
		{"0", "posix_memalign((void **)&other, 64, 5); other[5] = 1", "heap overrun: .* a block of 5 bytes"},
		{"new char[7]", "other[7] = 1", "heap overrun: .* a block of 7 bytes" + allocated},
		{"new char", "delete other; *other = 1", "use after free: .*" + allocated + freed + "10"},
	} {
		t.Run(c.fault, func(t *testing.T) {
			t.Parallel()
			name := map[bool]string{false: "main.c", true: "main.cpp"}[strings.HasPrefix(c.other, "new")]
			p := build(t, testkit.File(t, name, strings.NewReplacer("OTHER", c.other, "FAULT", c.fault).Replace(faulty)))
			input := func() emterp.Config { return emterp.Config{Stdin: strings.NewReader("more than ten bytes")} }
			s := debug(t, p, input(), emterp.DebugOptions{Check: true})
			for range 2 {
				stop := s.move(emterp.Continue)
				require.Equal(t, emterp.StopMemoryError, stop.Reason)
				assert.ErrorAs(t, stop.Err, new(*emterp.MemoryError))
				assert.Regexp(t, c.want, stop.Err.Error())
				assert.Equal(t, "main:10", s.at())
				s.move(emterp.ReverseContinue)
			}
			end := emterp.StopExit
			if strings.Contains(c.want, "null pointer") {
				end = emterp.StopTrap // as it is without the checks
			}
			for errors := 0; s.move(emterp.Continue).Reason != end; errors++ {
				require.Less(t, errors, 9, "the program can go on")
			}

			_, err := runChecked(t, p, input())
			fault, found := errors.AsType[*emterp.MemoryError](err)
			require.True(t, found, err)
			assert.Regexp(t, c.want, fault.Error())
			assert.Contains(t, err.Error(), name+":10 (bytecode)")
		})
	}
}

func TestLeaksAreWhatNothingLeadsTo(t *testing.T) {
	p := buildText(t, `#include <stdlib.h>
struct link { struct link *next; } *kept;
static struct link *make(struct link *next) {
  struct link *l = malloc(sizeof *l);
  l->next = next;
  return l;
}
int main(int argc, char **argv) {
  kept = make(make(0));
  for (int i = 0; i < 3; i++)
    make(0);
  free(make(0));
  return !malloc(100) || getenv("A");
}`)
	config := emterp.Config{Args: []string{"leaky", "argument"}, Env: []string{"B=1"}}
	leaks, err := runChecked(t, p, config)
	require.NoError(t, err)
	assert.Regexp(t, `^\[leak: 100 bytes in 1 block allocated by main at \S+:13 `+
		`leak: 12 bytes in 3 blocks allocated by make at \S+:4, called by main at \S+:11\]$`, fmt.Sprint(leaks))
	assert.Equal(t, leaks, debug(t, p, config, emterp.DebugOptions{Check: true}).move(emterp.Continue).Leaks)
}

func TestSoundProgramsRaiseNoAlarm(t *testing.T) {
	sound := func(t *testing.T, p *emterp.Program, config emterp.Config) {
		var plain, checked bytes.Buffer
		config.Stdout, config.Fuel = &plain, 2e9
		in, err := p.Instantiate(config)
		require.NoError(t, err)
		err = in.Run(t.Context())
		require.NoError(t, in.Close())
		if errors.Is(err, emterp.ErrOutOfFuel) {
			t.Skip("the program may never end")
		}
		require.NoError(t, err)
		config.Stdout, config.Fuel = &checked, math.MaxInt64
		leaks, err := runChecked(t, p, config)
		require.NoError(t, err)
		assert.Empty(t, leaks)
		assert.Equal(t, plain.String(), checked.String())
		assert.NotEmpty(t, checked.String())
	}
	for _, level := range []string{"-O0", "-O2"} {
		t.Run("heap"+level, func(t *testing.T) { sound(t, build(t, filepath.Join("testdata", "heap.c"), level), emterp.Config{}) })
		t.Run("containers"+level, func(t *testing.T) {
			sound(t, build(t, testkit.Path("internal", "frontend", "toolchain", "testdata", "containers.cpp"), level), emterp.Config{VirtualTime: true})
		})
	}
	t.Run("duktape", func(t *testing.T) {
		sound(t, duktape(t), emterp.Config{Args: []string{"duktape", fmt.Sprintf(garbage, 2000)}})
	})
	for seed := range testkit.Sweep(4, 200) {
		t.Run(fmt.Sprint("csmith", seed), func(t *testing.T) {
			path, flags := testkit.Csmith(t, seed+1)
			sound(t, build(t, path, flags...), emterp.Config{Args: []string{"random"}})
		})
	}
}
