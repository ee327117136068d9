package sdl_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/host/sdl"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// onRealSDL returns what a program prints when it is built with the system's SDL.
func onRealSDL(t *testing.T, source string, args ...string) string {
	flags := strings.Fields(string(testkit.Run(t, "sdl2-config", "--cflags", "--libs")))
	program := filepath.Join(t.TempDir(), "program")
	testkit.Run(t, "clang", append([]string{source, "-o", program}, flags...)...)
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "SDL_VIDEODRIVER=dummy", "SDL_RENDER_DRIVER=software")
	out, err := cmd.Output()
	require.NoError(t, err, "%.200s", out)
	return string(out)
}

func TestConstantsMatchRealSDL(t *testing.T) {
	headers, err := filepath.Glob(testkit.Path("internal/frontend/toolchain/include/SDL2/*.h"))
	require.NoError(t, err)
	var names []string
	constant := regexp.MustCompile(`(?m)(?:^  |[,{] |#define )((?:SDLK_\w+|(?:SDL|KMOD|AUDIO|RW)_[A-Z0-9_]+))(?:,|$| [=}(0-9SA])`)
	for _, header := range headers {
		text, err := os.ReadFile(header)
		require.NoError(t, err)
		// Doubling the commas keeps neighbours' matches apart.
		for _, match := range constant.FindAllStringSubmatch(strings.ReplaceAll(string(text), ",", ",,"), -1) {
			names = append(names, match[1])
		}
	}
	names = slices.DeleteFunc(names, regexp.MustCompile(`VERSION|PATCHLEVEL|REVISION|_H_$|_FORMAT_STRING|^SDL_(FILE|FUNCTION|LINE|ASSERT_LEVEL|SIZE_MAX)$`).MatchString)
	require.Greater(t, len(names), 900)
	text := "#include <SDL.h>\n#include <SDL_syswm.h>\nint main(void) {\n"
	for _, name := range append(names, "sizeof(SDL_Event)", "sizeof(SDL_KeyboardEvent)") {
		text += fmt.Sprintf("printf(\"%%s %%x\\n\", %q, (unsigned)%[1]s);\n", name)
	}
	source := testkit.File(t, "constants.c", text+"}\n")
	assert.Equal(t, onRealSDL(t, source), run(t, compile(t, source), emterp.Config{}))
}

// Scripts and the guest each have a table of keys.
func TestScriptsNameKeysAsTheGuestDoes(t *testing.T) {
	source := testkit.File(t, "names.c", `#include <SDL.h>
		int main(void) { for (int i = 0; i < SDL_NUM_SCANCODES; i++) puts(SDL_GetScancodeName(i)); }`)
	named := 0
	for code, name := range strings.Split(run(t, compile(t, source), emterp.Config{}), "\n") {
		// Beyond VolumeDown, scripts have only the modifiers.
		if name != "" && name != "#" && (code <= 129 || code >= 224 && code <= 231) {
			found, _ := sdl.Scancode(name)
			assert.EqualValues(t, code, found, name)
			named++
		}
	}
	assert.Greater(t, named, 100)
}
