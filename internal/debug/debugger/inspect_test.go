package debugger_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
	"github.com/emterp/emterp/whitelist"
)

const shapes = `#include <stdio.h>
typedef struct node { int value; struct node *next; } Node;
int main(void) {
  Node ring = {1, &ring}, *wild = (Node *)0xfffffff0;
  int count = 3, squares[3];
  long double precise = 1.0L / 3;
  for (int i = 0; i < count; i++)
    squares[i] = i * i;

  printf("no newline");
  printf(", yet\n");
  return ring.value;
}`

func TestExpressions(t *testing.T) {
	s := debugText(t, shapes)
	assert.True(t, s.breakAt("main.c:9", "").Moved)
	s.move(emterp.Continue)
	before := s.state()
	for expression, want := range map[string]string{
		"squares": "{0, 1, 4}", "precise": "0.333333333333333333", "ring.next->next->next->value": "1", "wild": "(Node *) 0xfffffff0",
		"((struct node *)&ring)->value": "1", "sizeof(Node)": "8", "&((Node *)0)->next": "(struct node **) 0x4", "(char)65": "65 'A'",
		"1 << 4 | 1": "17", "-1 < 0u": "0", "0x7fffffff + 1ll": "2147483648", "'\\n'": `10 '\n'`, "0 && *wild": "0",
		"sizeof(long double)": "16", "sizeof(double)": "8", "count - -1": "4",
	} {
		assert.Equal(t, want, s.print(expression), expression)
	}
	for expression, want := range map[string]string{
		"*wild": "cannot access memory at address 0xfffffff0", "nothing": `no symbol "nothing"`, "ring.size": "no member named size",
		"1 / 0": "division by zero", "count = 4": "cannot change", "main()": "cannot call", "(1": "ends too soon", "ring + 1": "not a number",
		"*count": "cannot be dereferenced", "(struct none *)0": "no type is named", "09": "not a valid constant", strings.Repeat("(", 5000): "longer than",
		"++count": "cannot change", "--count": "cannot change", "count++": "cannot change", "(count--)": "cannot change",
		"count += 1": "cannot change", "squares[count <<= 1]": "cannot change",
	} {
		_, err := s.Evaluate(0, expression)
		assert.ErrorContains(t, err, want, expression)
	}
	for location, want := range map[string]string{"absent": "no function", "other.c:3": "no source file", "main.c:99": "no code at or after", "*1": "no instruction"} {
		_, err := s.Break(location, "")
		assert.ErrorContains(t, err, want)
	}
	_, err := s.Break("main", "cuont == 1")
	assert.ErrorContains(t, err, `no symbol "cuont"`)
	assert.Equal(t, before, s.state())
}

func TestVariableLengthArrays(t *testing.T) {
	s := debugText(t, "int main(void) {\n int n = 2, pair[n];\n pair[0] = 7, pair[1] = 8;\n return pair[0];\n}")
	s.breakAt("4", "")
	s.move(emterp.Continue)
	assert.Equal(t, "{7, 8}", s.print("pair"))
}

func TestOutputShowsAtOnceAndOnce(t *testing.T) {
	s := debugText(t, shapes)
	s.breakAt("10", "")
	s.move(emterp.Continue)
	s.move(emterp.Next)
	assert.Equal(t, "no newline", s.output.String())
	s.move(emterp.ReverseNext)
	s.move(emterp.Next)
	s.move(emterp.Next)
	assert.Equal(t, 1, s.move(emterp.Continue).ExitCode)
	assert.Equal(t, "no newline, yet\n", s.output.String())
}

func TestAConditionThatFailsStops(t *testing.T) {
	s := debugText(t, shapes)
	s.breakAt("8", "wild->value")
	assert.ErrorContains(t, s.move(emterp.Continue).Err, "cannot access memory")
}

func TestOptimisedValuesAreTrueOrAbsent(t *testing.T) {
	for _, version := range []string{"-gdwarf-4", "-gdwarf-5"} {
		s := debugText(t, `#include <stdio.h>
static inline void show(int doubled) {
  printf("%d\n", doubled);
}
__attribute__((noinline)) int work(int n, int unused) {
  int dead = n * n * n / (n + 2), constant = 42;
  show(2 * n);
  return n + 1;
}
volatile int input = 5;
int main(void) { return work(input, input) != 6; }`, "-O2", version)
		s.breakAt("show", "")
		s.move(emterp.Continue)
		stack := s.Stack(3)
		assert.Equal(t, []any{"show", true, "work", 7}, []any{stack[0].Func, stack[0].Inlined, stack[1].Func, stack[1].Line})
		for name, want := range map[string]string{"n": "5", "constant": "42", "dead": "<optimized out>"} {
			v, err := s.Evaluate(1, name)
			require.NoError(t, err)
			assert.Equal(t, want, v.String(), "%s %s", version, name)
		}
		_, err := s.Evaluate(1, "dead + 1")
		assert.ErrorContains(t, err, "optimized out")
	}
}

func TestMissingSourceStillStepsByLine(t *testing.T) {
	path := testkit.File(t, "main.c", shapes)
	p := build(t, path)
	require.NoError(t, os.Remove(path))
	s := debug(t, p, emterp.Config{}, emterp.DebugOptions{})
	s.move(emterp.Step)
	assert.Equal(t, "main:5", s.at())
	_, err := s.Source(path)
	assert.ErrorContains(t, err, "the source is not here")
	_, err = s.Source(testkit.Path("go.mod"))
	assert.ErrorContains(t, err, "no source file is named")
}

func TestWithoutDebugInformation(t *testing.T) {
	list, err := whitelist.Open(`["_start", "hot: twice"]`)
	require.NoError(t, err)
	p, err := emterp.Compile(testkit.Wat(t, `(module
  (func $twice (param i32) (result i32) (i32.add (local.get 0) (local.get 0)))
  (func $_start (export "_start") (local i32) (local.set 0 (call $twice (i32.const 21))) (drop (local.get 0))))`), &emterp.CompileOptions{Whitelist: list})
	require.NoError(t, err)
	s := debug(t, p, emterp.Config{}, emterp.DebugOptions{Check: true})
	s.move(emterp.Step)
	s.move(emterp.Step)
	stack := s.Stack(9)
	assert.Equal(t, []any{"twice", whitelist.Hot, whitelist.Bytecode, "21"}, []any{stack[0].Func, stack[0].Mode, stack[1].Mode, s.print("local0")})
	listing, err := s.Disassemble(0, "")
	require.NoError(t, err)
	assert.Equal(t, []any{"local.get 0", stack[0].Offset}, []any{listing[0].Text, listing[0].Offset})
	assert.Equal(t, "42", s.move(emterp.Finish).Returned)
	s.move(emterp.Next)
	assert.Equal(t, "42", s.print("local0"))
	s.move(emterp.ReverseNext)
	assert.Equal(t, "0", s.print("local0"))
}

// explore does what a user might, and minds only that nothing crashes or hangs.
func explore(t *testing.T, module []byte) (damaged bool) {
	p, err := emterp.Compile(module, &emterp.CompileOptions{InterpretAll: true})
	require.NoError(t, err)
	d, err := p.Debug(emterp.Config{}, emterp.DebugOptions{}, nil)
	require.NoError(t, err)
	_, _ = d.Break("22", "")
	_, _ = d.Break("mirrored", "")
	for _, motion := range []emterp.Motion{emterp.ToMain, emterp.Step, emterp.Step, emterp.ReverseStep, emterp.Next, emterp.Continue} {
		_, _ = d.Move(context.Background(), motion, 0)
		d.Stack(9)
		locals, _ := d.Locals(0)
		globals, _ := d.Globals(0)
		for _, v := range append(locals, globals...) {
			if v.Print(0); v.Len() > 0 {
				v.Child(v.Len() - 1).Print('x')
			}
		}
	}
	damaged = d.Damage() != nil
	require.NoError(t, d.Close())
	return damaged
}

func TestDamagedDWARF(t *testing.T) {
	sound := build(t, filepath.Join("testdata", "programs", "structs.c")).Source()
	m, err := wasm.Parse(sound)
	require.NoError(t, err)
	require.False(t, explore(t, sound))
	random, reported := rand.New(rand.NewPCG(1, 2)), 0
	for range testkit.Sweep(150, 20000) {
		module := bytes.Clone(sound)
		section := m.Custom([]string{".debug_info", ".debug_info", ".debug_abbrev", ".debug_line"}[random.IntN(4)])
		// The program's own part comes first.
		for start, n := bytes.Index(sound, section), 1+random.IntN(3); n > 0; n-- {
			module[start+random.IntN(min(len(section), 420))] = byte(random.IntN(256))
		}
		if explore(t, module) {
			reported++
		}
	}
	assert.Positive(t, reported)
}

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{"ring.next->value + squares[1] * 2", "*(Node *)&ring@2", "count ? 'a' : -1.5e3f", "sizeof(unsigned long long) % (char)precise"} {
		f.Add(seed)
	}
	s := debugText(f, shapes)
	s.breakAt("10", "")
	s.move(emterp.Continue)
	f.Fuzz(func(t *testing.T, expression string) {
		if v, err := s.Evaluate(0, expression); err == nil {
			assert.NotEmpty(t, v.Print(0))
		}
	})
}

func FuzzDWARF(f *testing.F) {
	sound := build(f, filepath.Join("testdata", "programs", "structs.c")).Source()
	start := bytes.Index(sound, []byte(".debug_info")) + len(".debug_info")
	f.Add(uint16(40), []byte{0xff, 3})
	f.Fuzz(func(t *testing.T, offset uint16, patch []byte) {
		module := bytes.Clone(sound)
		copy(module[min(start+int(offset), len(module)):], patch)
		if _, err := emterp.Compile(module, nil); err == nil {
			explore(t, module)
		}
	})
}
