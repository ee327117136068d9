package toolchain

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// cached reports whether main.c compiles with no compiler.
func cached(t *testing.T, tc *Toolchain, flags ...string) bool {
	broken := *tc.c
	broken.Compiler = []string{"no-such-compiler"}
	_, err := (&Toolchain{c: &broken}).Build(t.Context(), Job{Inputs: []string{"main.c"}, Flags: flags})
	return err == nil
}

func TestCacheNoticesFilesThatAreNotIncluded(t *testing.T) {
	const asks = "\nint main(void) { return 2; }\n#else\nint main(void) { return 1; }\n#endif"
	for name, c := range map[string]struct {
		source, file string
		flags        []string
		warm         bool
	}{
		"quoted":    {"#if __has_include(\"config.h\")" + asks, "config.h", nil, true},
		"angled":    {"#if defined(__has_include) && __has_include (<a/b.h>)" + asks + " // __has_include", "dir/a/b.h", []string{"-idirafter", "dir"}, true},
		"by macro":  {"#define HAS(x) __has_include(x)\n#if HAS(\"config.h\")" + asks, "config.h", nil, false},
		"by flag":   {"#if HAS" + asks, "config.h", []string{`-DHAS=__has_include("config.h")`}, true},
		"has embed": {"#if __has_embed(\"data\")" + asks, "data", nil, true},
	} {
		t.Run(name, func(t *testing.T) {
			tc := installed(t, "clang-19")
			t.Chdir(t.TempDir())
			write(t, "main.c", c.source)
			assert.Equal(t, 1, status(t, build(t, tc, "main.c", c.flags...)))
			assert.Equal(t, c.warm, cached(t, tc, c.flags...))
			write(t, c.file, " ")
			assert.Equal(t, 2, status(t, build(t, tc, "main.c", c.flags...)))
			require.NoError(t, os.Remove(c.file))
			assert.Equal(t, 1, status(t, build(t, tc, "main.c", c.flags...)))
		})
	}
}

func TestCacheNoticesEmbeddedData(t *testing.T) {
	for name, source := range map[string]string{
		"embed": "const char data[] = {\n#embed \"data\"\n};",
		"incbin": `__asm__(".section .rodata.data,\"\",@\n.globl data\ndata:\n.incbin \"data\"\n.size data, 1\n");` +
			"extern const char data[];",
	} {
		t.Run(name, func(t *testing.T) {
			tc := installed(t, "clang-19")
			t.Chdir(t.TempDir())
			write(t, "main.c", source+"\nint main(void) { return data[0]; }")
			for _, data := range []string{"a", "b"} {
				write(t, "data", data)
				assert.Equal(t, int(data[0]), status(t, build(t, tc, "main.c", "-w")))
			}
		})
	}
}

func TestCacheFollowsTheClock(t *testing.T) {
	tc := installed(t, "clang-19")
	t.Chdir(t.TempDir())
	prints := func(expression string) string {
		write(t, "main.c", "#include <stdio.h>\n#define NOW __TIME__\nint main(void) { printf("+expression+"); }")
		return output(t, build(t, tc, "main.c"))
	}
	for expression, warm := range map[string]bool{"NOW": false, "__TIMESTAMP__": false, `"never"`: true} {
		prints(expression)
		assert.Equal(t, warm, cached(t, tc), expression)
	}
	for epoch, date := range map[string]string{"0": "Jan  1 1970", "86400": "Jan  2 1970"} {
		t.Setenv("SOURCE_DATE_EPOCH", epoch)
		assert.Equal(t, date, prints("__DATE__"))
	}

	b := &builder{Toolchain: tc, ctx: t.Context()}
	defer b.close()
	yesterday := &survey{started: time.Now().AddDate(0, 0, -1), mentionsClock: true}
	require.True(t, b.surveyClock(yesterday, false, []string{"main.c"}))
	assert.False(t, yesterday.holds())
}

func TestCacheNoticesAFileThatAFlagNames(t *testing.T) {
	tc := installed(t, "clang")
	t.Chdir(t.TempDir())
	write(t, "main.c", "int main(void) { return 0; }")
	flags := []string{"-fsanitize=bounds", "-fsanitize-trap=bounds", "-fsanitize-ignorelist=ignored"}
	write(t, "ignored", "fun:other\n")
	build(t, tc, "main.c", flags...)
	assert.True(t, cached(t, tc, flags...))
	write(t, "ignored", "fun:main\n")
	assert.False(t, cached(t, tc, flags...))
}
