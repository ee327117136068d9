package debugger_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/tools/testkit"
)

const faultyVariables = `#include <setjmp.h>
#include <stdio.h>
#include <string.h>
int table[5], after[5] = {1};
static const char vowels[] = "aeiou";
static int *kept;
static jmp_buf out;
static void fill(int *values, int count) { for (int i = 0; i < count; i++) values[i] = i; }
static void keep(void) { int local = 7; int *p = &local; kept = p; }
static char *greet(void) { char text[8] = "hi", *p = text; return p; }
static void leave(int depth) { int pad[3]; fill(pad, 3); if (depth) leave(depth - 1); longjmp(out, 1); }
static int sum(int depth) { int parts[40]; fill(parts, 40); return parts[39] + (depth ? sum(depth - 1) : 0); }
int main(int argc, char **argv) {
  int scores[4], n = argc - 1;
  char name[6];
  if (!setjmp(out)) leave(5);
  printf("%d %zu\n", sum(9), strlen(vowels));
  switch (argv[1][0]) {
  case 'a': scores[3 + n] = 1; break;
  case 'b': fill(scores, 5); break;
  case 'c': strcpy(name, argv[1]); break;
  case 'd': return scores[-n];
  case 'e': fill(table, 6); break;
  case 'f': return vowels[5 + n];
  case 'g': keep(); return *kept;
  case 'h': puts(greet()); break;
  default: keep(); fill(scores, 4); fill(after, 5); strcpy(name, "fits!");
  }
  return 0;
}`

func TestErrorsInVariablesNameThem(t *testing.T) {
	addresses := regexp.MustCompile(` at 0x\w+`)
	for _, compiler := range []string{"clang-14", "clang-19"} {
		t.Setenv("EMTERP_CC", testkit.Tool(t, compiler))
		p := buildText(t, faultyVariables, toolchain.RedZonesFlag)
		for argument, want := range map[string]string{
			"a":        "main:19 overrun of a local variable: write of 4 bytes, just past the end of scores, which has 16 bytes in main",
			"b":        "fill:8 overrun of a local variable: write of 4 bytes, just past the end of scores, which has 16 bytes in main",
			"creative": "main:21 overrun of a local variable: write of .*, just past the end of name, which has 6 bytes in main",
			"d":        "main:22 overrun of a local variable: read of 4 bytes, 4 bytes before scores, which has 16 bytes in main",
			"e":        "fill:8 overrun of a static array: write of 4 bytes, just past the end of table, which has 20 bytes",
			"f":        "main:24 overrun of a static array: read of 1 byte, just past the end of vowels, which has 6 bytes",
			"g":        "main:25 use after return: read of 4 bytes, the start of local, a variable of keep, which has returned",
			"h":        "greet:10 use after return: greet returns the address of its variable text, which ends with the call",
		} {
			s := debug(t, p, emterp.Config{Args: []string{"main", argument}}, emterp.DebugOptions{Check: true})
			// It is found again after going back.
			for _, back := range []emterp.Motion{emterp.ReverseStepInstruction, emterp.ReverseContinue, emterp.ReverseStep} {
				stop := s.move(emterp.Continue)
				require.Equal(t, emterp.StopMemoryError, stop.Reason, "%s %s", compiler, argument)
				assert.Regexp(t, "^"+want+"$", s.at()+" "+addresses.ReplaceAllString(stop.Err.Error(), ""))
				s.move(back)
			}
		}
		s := debug(t, p, emterp.Config{Args: []string{"main", "sound"}}, emterp.DebugOptions{Check: true})
		assert.Equal(t, emterp.StopExit, s.move(emterp.Continue).Reason)
		assert.Equal(t, "390 5\n", s.output.String())
	}
}

func TestRedZonesChangeNoSoundProgram(t *testing.T) {
	for _, path := range append(programs(t), testkit.Path("testdata/cases/exceptions.cpp"), testkit.Path("testdata/cases/threads.c")) {
		if !strings.Contains(path, ".c") {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			var outputs []string
			for _, flags := range [][]string{nil, {toolchain.RedZonesFlag}} {
				s := debug(t, build(t, path, flags...), emterp.Config{VirtualTime: true}, emterp.DebugOptions{Check: true})
				stop := s.move(emterp.Continue)
				require.Equal(t, emterp.StopExit, stop.Reason, "%s: %v", path, stop.Err)
				outputs = append(outputs, s.output.String())
			}
			assert.Equal(t, outputs[0], outputs[1], path)
		})
	}
}
