package toolchain

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEmccFlagsBecomeClangs(t *testing.T) {
	for line, want := range map[string]string{
		"-s USE_SDL=2 -sALLOW_MEMORY_GROWTH -s NO_EXIT_RUNTIME=1 -lidbfs.js --closure 1": "",
		"-s main.c -static -std=c99 -D -sX":                                              "-s main.c -static -std=c99 -D -sX",
		"-sSTACK_SIZE=5MB -s MAXIMUM_MEMORY=100000":                                      "-Wl,-z,stack-size=5242880 -Wl,--max-memory=131072",
		"-sEXPORTED_FUNCTIONS=['_main','_add'] -sEXPORTED_FUNCTIONS=_a,_b":               "-Wl,--export=add -Wl,--export=a -Wl,--export=b",
		"-sUSE_ZLIB --use-port=sdl2 --use-port=sdl2_image:formats=png -sUSE_LIBPNG=0":    "-lz -lSDL2_image",
		"-sUSE_SDL -sUSE_SDL_MIXER=2 --use-port=sdl2_ttf":                                oldSDLFlag + " -lSDL2_mixer -lSDL2_ttf",
		"--no-entry -gsource-map -sERROR_ON_UNDEFINED_SYMBOLS=0":                         "-Wl,--no-entry -g -Wl,--import-undefined",
	} {
		got, err := new(invocation).fromEmcc(strings.Fields(line))
		require.NoError(t, err, line)
		assert.Equal(t, want, strings.Join(got, " "))
	}
	for line, want := range map[string]string{
		"-sUSE_SDL=3":        "has SDL 1.2 and SDL 2",
		"-sSTACK_SIZE=large": "takes a size",
		"-sSTACK_SIZE=5GB":   "takes a size",
		"-sMAIN_MODULE":      "does not have this setting",
		"--preload-file":     "needs a value",
		"--use-port=other":   "downloads nothing",
		"--js-library=a.js":  "no JavaScript",
	} {
		_, err := new(invocation).fromEmcc(strings.Fields(line))
		assert.ErrorContains(t, err, want)
	}
}

func TestTheHostsHeadersAreLeftOut(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the folders are those of Unix")
	}
	t.Setenv("EMTERP_PREFIX", "/usr/local/lib/for-emterp")
	dropped := "-I/usr/include -I /usr/include/ -isystem /usr/local/include -isystem/usr/include/x86_64-linux-gnu -idirafter /opt/homebrew/include " +
		"-iquote /usr/share/../include -I/usr/lib/x86_64-linux-gnu/glib-2.0/include -Wp,-I/usr/include -I/build/.emterp/system/include/SDL2"
	kept := "-Iinclude -I /usr/share/library -isystem /usr/local/src/game/include -I/usr/local/lib/for-emterp/include -D -I/usr/include -I/usr/included"
	assert.Equal(t, strings.Fields(kept), withoutHostHeaders(strings.Fields(dropped+" "+kept)))

	passedOn := "-Wp,-DA,-I/usr/include,-isystem,/usr/include,-Ilib -Xpreprocessor -I/usr/include -Xclang -isystem -Xclang /usr/include -Xclang -Ilib"
	assert.Equal(t, []string{"-Wp,-DA,-Ilib", "-Xclang", "-Ilib"}, withoutHostHeaders(strings.Fields(passedOn)))

	if exists("/usr/include") {
		link := filepath.Join(t.TempDir(), "link")
		require.NoError(t, os.Symlink("/usr/include", link))
		assert.Empty(t, withoutHostHeaders([]string{"-I" + link}))
	}
}
