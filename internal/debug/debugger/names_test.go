package debugger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

const inheritance = `struct First { int first = 1; static int count; static const int limit = 9; };
int First::count = 3;
struct Second { int second = 2; };
struct Both : First, Second {};
struct Shared { int shared = 11; };
struct Left : virtual Shared { int left = 12; };
struct Right : virtual Shared { int right = 13; };
struct Diamond : Left, Right {};
namespace other { int level = 1; }
namespace inner { int level = 2; template <class T> T twice(T x) { return x + level; } }
int level = 3;
int main() {
  Both both; Second *second = &both; Diamond diamond; int Second::*member = &Second::second;
  double half = 0.5, &alias = half;
  half += inner::twice(other::level + level + First::count);
  return 0;
}`

func TestClassesAndNamespaces(t *testing.T) {
	s := debug(t, build(t, testkit.File(t, "main.cpp", inheritance)), emterp.Config{}, emterp.DebugOptions{})
	s.breakAt("15", "")
	s.move(emterp.Continue)
	for expression, want := range map[string]string{
		"*(Second *)&both": "{second = 2}", "(Both *)second == &both": "1", "(Second *)(Both *)0": "(Second *) 0x0",
		"diamond.shared": "11", "((Right *)&diamond)->shared": "11", "*(Shared *)&diamond": "{shared = 11}",
		"both.count": "3", "both.limit": "9", "First::limit": "9", "member": "0", "level": "3", "alias ? 1 : 2": "1",
	} {
		assert.Equal(t, want, s.print(expression), expression)
	}
	s.watch("alias", "")
	s.breakAt("twice", "")
	s.move(emterp.Continue)
	for expression, want := range map[string]string{"level": "2", "::level": "3", "other::level": "1"} {
		assert.Equal(t, want, s.print(expression), expression)
	}
	assert.Equal(t, "9.5", s.move(emterp.Continue).New)
}

const namesakes = `struct pair { int a, b; };
struct pair make(int a) {
  enum { N = 1 } n = N;
  return (struct pair){a, n};
}
int main(void) {
  enum { N = 2 } n = N;
  __int128 wide = (__int128)1 << 64;
  return make(n).a;
}`

func TestLocalEnumeratorsAndResultsInMemory(t *testing.T) {
	s := debugText(t, namesakes)
	s.breakAt("make", "")
	s.move(emterp.Continue)
	assert.Equal(t, "1", s.print("(int)N"))
	assert.Equal(t, "{a = 2, b = 1}", s.move(emterp.Finish).Returned)
	assert.Equal(t, "2", s.print("(int)N"))
	assert.Equal(t, "1.8446744073709552e+19", s.print("(double)wide"))
}

func TestNoResultIsGuessedInOptimisedCode(t *testing.T) {
	s := debugText(t, namesakes, "-O1", "-fno-inline")
	s.breakAt("make", "")
	assert.Equal(t, emterp.StopBreakpoint, s.move(emterp.Continue).Reason)
	assert.Empty(t, s.move(emterp.Finish).Returned)
}

func TestALibraryCallStopsOnceForOneError(t *testing.T) {
	s := debugText(t, `#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
  char *a = strdup("a long enough text"), *b = strdup("another");
  free(a), free(b);
  printf("%s!", a);
  printf("%s!", b);
  return 0;
}`)
	for _, want := range []string{"main:7", "main:8"} {
		assert.ErrorContains(t, s.move(emterp.Continue).Err, "use after free")
		assert.Equal(t, want, s.at())
	}
	assert.NoError(t, s.move(emterp.Continue).Err)
	assert.Empty(t, s.Stack(1))
}
