package toolchain

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSmallPrintfPrintsAsLibcDoes(t *testing.T) {
	var calls strings.Builder
	add := func(conversion string, values ...string) {
		for _, value := range values {
			fmt.Fprintf(&calls, `printf("=%%d\n", printf("[%%%s]", %s));`+"\n", conversion, value)
		}
	}
	for _, layout := range []string{"", "1", "7", "-7", ".0", ".", ".3", "7.3", "-7.3", "200"} {
		add(layout+"s", `""`, `"ab"`, `"abcdefghij"`)
	}
	for _, layout := range []string{"", "1", "07", "01", "-07", "0-7", "-7", ".0", ".3", "07.3", "-7.3", "0200"} {
		for _, letter := range strings.Split("diuxX", "") {
			add(layout+letter, "0", "43", "-43", "-2147483647 - 1")
			add(layout+"l"+letter, "-1L")
			add(layout+"ll"+letter, "-1LL", "-9223372036854775807LL - 1")
		}
	}
	add("c%%%3c%-3c%zu", "'a', 'b', 0, sizeof(int)")
	source := `#include <stdio.h>
	  int main(void) {
	    char cut[5];
	    printf("%d %s\n", snprintf(cut, sizeof cut, "%d", 1234567), cut);
	    printf("%d %d\n", snprintf(NULL, 0, "%300d", 1), fprintf(stdin, "%d", 1));` + calls.String() + "}"
	tc := installed(t, "clang")
	small := buildText(t, tc, source, "-w", SmallPrintfFlag)
	_, _, names := shape(t, small)
	assert.NotContains(t, names, "printf_core")
	assert.Equal(t, output(t, buildText(t, tc, source, "-w")), output(t, small))
}

func TestSmallPrintfIsUsedOnlyIfEveryFormatIsKnown(t *testing.T) {
	const header = `#include <stdarg.h>
	  #include <stdio.h>
	  __attribute__((noinline)) void say(const char *f, ...) { va_list a; va_start(a, f); vprintf(f, a); va_end(a); }
	  char writable[] = "%d";
	  int (*volatile pointer)(const char *, ...);`
	for _, c := range []struct {
		body, want string
		small      bool
	}{
		{`say("%d", 7);`, "7", true},
		{`say("%d", 7); say("%.1f", 0.5);`, "70.5", false},
		{`printf("%+d", 7);`, "+7", false},
		{`writable[1] = 'g'; printf(writable, 0.5);`, "0.5", false},
		{`pointer = printf; pointer("%g", 0.5);`, "0.5", false},
		{`printf(pointer ? "%d" : "%g", 0.5);`, "0.5", false},
	} {
		module := buildText(t, installed(t, "clang"), header+"int main(void) {"+c.body+"}", "-w", SmallPrintfFlag)
		_, _, names := shape(t, module)
		assert.Equal(t, c.small, !slices.Contains(names, "printf_core"), c.body)
		assert.Equal(t, c.want, output(t, module))
	}
}
