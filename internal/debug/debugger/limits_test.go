package debugger_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestExpressionsAndWatchedValuesStopAtTheirLimits(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	s := debugText(t, "char fits[1 << 20], over[(1 << 20) + 1];\nint main(void) { return fits[0] + over[0]; }")
	nested := strings.Repeat("(", 2047) + "42" + strings.Repeat(")", 2047)
	assert.Equal(t, "42", s.print(nested))
	_, err := s.Evaluate(0, "-"+nested)
	assert.ErrorContains(t, err, "longer than 4096 bytes")

	s.watch("fits", "")
	_, err = s.Watch(0, "over", "")
	assert.ErrorContains(t, err, "1 MiB")
}

func TestASourceFileIsReadUpToItsLimit(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	const limit = 64 << 20
	path := testkit.File(t, "main.c", shapes)
	p := build(t, path)
	read := func(size int64) error {
		require.NoError(t, os.Truncate(path, size))
		_, err := debug(t, p, emterp.Config{}, emterp.DebugOptions{}).Source(path)
		return err
	}
	assert.ErrorContains(t, read(limit+1), "at most 64 MiB")
	assert.NoError(t, read(limit))
}

func TestPrintedValuesAreCutShort(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	text := strings.Repeat("ab", 100)
	var numbers []string
	for i := range 200 {
		numbers = append(numbers, fmt.Sprint(i))
	}
	list := strings.Join(numbers, ", ")
	s := debugText(t, fmt.Sprintf(`int fits[] = {%s}, over[] = {%[1]s, 200};
		char *whole = %q, *cut = %[2]q "c", letters[] = %[2]q "c";
		int shallow%s = {7}, deep[1]%[3]s = {7};
		int main(void) { return *fits + *over + *whole + *cut + *letters + *(int *)shallow + *(int *)deep; }`, list, text, strings.Repeat("[1]", 20)))
	for name, ending := range map[string]string{
		"fits": "{" + list + "}", "over": "{" + list + "...}",
		"whole": `"` + text + `"`, "cut": `"` + text + `"...`, "letters": `"` + text + `"...`,
		"shallow": "{7" + strings.Repeat("}", 20), "deep": "{..." + strings.Repeat("}", 21),
	} {
		printed := s.print(name)
		assert.True(t, strings.HasSuffix(printed, ending), "%s is %s", name, printed)
	}
}

func TestThePastOfLargeFilesIsNotAlwaysSaved(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	s := debugText(t, `#include <fcntl.h>
#include <unistd.h>
int main(void) {
  int fd = open("big", O_CREAT | O_WRONLY, 0600);
  ftruncate(fd, 4 << 20);
  for (int i = 0; i < 20; i++) write(fd, "x", 1);
  write(fd, "y", 1);
  return 0;
}`)
	s.breakAt("8", "")
	s.move(emterp.Continue)
	s.move(emterp.ReverseNext)
	assert.ErrorContains(t, s.Save(io.Discard), "too large to be recorded")
	s.move(emterp.Next)
	assert.NoError(t, s.Save(io.Discard))
}

func TestHistoryBeginsAnewAfterAnImportCallsTheGuest(t *testing.T) {
	p := buildText(t, `__attribute__((import_module("env"), import_name("back"))) void back(void);
int calls;
__attribute__((export_name("count"))) void count(void) { calls++; }
int main(void) {
  back();
  for (int i = 0; i < 10; i++) calls++;
  return calls;
}`)
	var imports emterp.Imports
	imports.Func("env", "back", func(ctx context.Context) error {
		_, err := emterp.Caller(ctx).Call(ctx, "count")
		return err
	})
	s := debug(t, p, emterp.Config{Imports: &imports}, emterp.DebugOptions{})
	s.breakAt("7", "")
	s.move(emterp.Continue)
	assert.Equal(t, "11", s.print("calls"))
	s.move(emterp.ReverseContinue)
	assert.Equal(t, "1", s.print("calls"))
}
