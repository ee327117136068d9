//go:build unix

package main

import (
	"bufio"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

var (
	// A command is a line of a code block: indented, or after a prompt.
	documentedCommand = regexp.MustCompile(`(?m)^(?: {4,}| *\$ )((?:emterp|make) .*)$`)
	// A page supplies a file by naming it just before a code block.
	suppliedFile  = regexp.MustCompile("(?s)Save this as `([^`]+)`:\n\n```\\w*\n(.*?)```")
	transcript    = regexp.MustCompile("(?s)```console\n(.*?)```")
	documentedURL = regexp.MustCompile(`https?://[^/ ]+`)
	link          = regexp.MustCompile(`\]\(([^):# ]*)(?:#([^)]*))?\)`)
	aptInstall    = regexp.MustCompile(`apt-get install((?: [a-z][a-z0-9+.-]+)+)`)
	heading       = regexp.MustCompile(`(?m)^#+ (.*)$`)
)

func manual(t *testing.T) map[string]string {
	paths, err := filepath.Glob(testkit.Path("docs", "*.md"))
	require.NoError(t, err)
	pages := map[string]string{}
	for _, path := range append(paths, testkit.Path("README.md"), testkit.Path("CHANGELOG.md")) {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		pages[path] = string(text)
	}
	return pages
}

func TestLinksInTheManual(t *testing.T) {
	pages, anchor := manual(t), strings.NewReplacer(" ", "-", "`", "", ",", "", ".", "", "+", "", "'", "", ":", "", "?", "")
	for path, text := range pages {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target := filepath.Join(filepath.Dir(path), match[1])
			if match[1] == "" {
				target = path
			}
			_, err := os.Stat(target)
			assert.NoError(t, err, path)
			assert.True(t, match[2] == "" || slices.ContainsFunc(heading.FindAllStringSubmatch(pages[target], -1), func(h []string) bool {
				return anchor.Replace(strings.ToLower(h[1])) == match[2]
			}), "%s links to %s", path, match[0])
		}
	}
}

// One unknown name makes apt-get install nothing at all.
func TestDebianHasThePackagesThatWeName(t *testing.T) {
	system, _ := os.ReadFile("/etc/os-release")
	if !slices.Contains(strings.Fields(string(system)), "ID=debian") {
		t.Skip("this system is not Debian")
	}
	known := strings.Fields(string(testkit.Run(t, "apt-cache", "pkgnames")))
	if !slices.Contains(known, "hello") {
		t.Skip("apt has no lists of packages: run apt-get update")
	}
	texts, hints := manual(t), testkit.Path("internal", "frontend", "toolchain", "find.go")
	source, err := os.ReadFile(hints)
	require.NoError(t, err)
	require.Regexp(t, aptInstall, string(source))
	texts[hints] = string(source)
	for path, text := range texts {
		for _, match := range aptInstall.FindAllStringSubmatch(text, -1) {
			for name := range strings.FieldsSeq(match[1]) {
				assert.True(t, slices.Contains(known, name), "%s names %s", path, name)
			}
		}
	}
}

// standIns makes a small program under each name that the manual gives the reader's own.
const standIns = `
cat >game.c <<END
#include <emscripten.h>
static volatile int calls;
__attribute__((noinline)) void luaD_call(void) { emscripten_sleep(1); calls++; }
int main(void) { for (int i = 0; i < 5; i++) luaD_call(); }
END
for name in hello main job fib editor; do cp game.c $name.c; done
for name in list util extra; do echo "int $name(void) { return 0; }" >$name.c; done
printf 'main\nluaD_call\n' >list.txt
printf 'all:\n\t$(CC) game.c -o game\n' >Makefile
: >input.txt
mkdir assets && echo data | tee assets/level >world.db
emterp compile game.c && cp game.emt job.emt
emterp compile --emit wasm game.c && cp game.wasm lua.wasm
emterp cc -S -emit-llvm util.c
emterp run --snapshot job.snap --stop-after 1 job.emt || test $? = 75
cp -R "$ROOT/examples" .
`

func shell(t *testing.T, dir, script string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "ROOT="+testkit.Path())
	return cmd
}

// TestCommandsInTheManual runs each page's commands in order. Every URL leads to a server of the test's.
// Transcripts that need no stand-in are left to TestWalkthroughsInTheManual.
func TestCommandsInTheManual(t *testing.T) {
	testkit.Tool(t, "clang")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("data")) }))
	t.Cleanup(server.Close)
	template := t.TempDir()
	output, err := shell(t, template, standIns).CombinedOutput()
	require.NoError(t, err, "%s", output)
	for path, text := range manual(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			require.NoError(t, os.CopyFS(dir, os.DirFS(template)))
			if suppliedFile.MatchString(text) {
				text = transcript.ReplaceAllString(text, "")
			}
			for _, match := range documentedCommand.FindAllStringSubmatch(text, -1) {
				runDocumented(t, dir, documentedURL.ReplaceAllString(match[1], server.URL))
			}
		})
	}
}

func runDocumented(t *testing.T, dir, line string) {
	if strings.HasPrefix(line, "emterp resume") && strings.HasSuffix(line, "tetris.snap") {
		// The reader saves this from the page, and then plays on.
		runDocumented(t, dir, "emterp run -g -O0 --snapshot tetris.snap --stop-after 2 examples/tetris/tetris.c")
		line = strings.Replace(line, "resume", "resume --snapshot tetris.snap --stop-after 2", 1)
	}
	if !strings.HasPrefix(line, "emterp serve") {
		runToEnd(t, dir, line, "")
		return
	}
	cmd := shell(t, dir, "exec "+line)
	printed, err := cmd.StdoutPipe()
	require.NoError(t, err)
	cmd.Stderr = cmd.Stdout
	require.NoError(t, cmd.Start())
	for lines := bufio.NewScanner(printed); !strings.HasPrefix(lines.Text(), "http://127.0.0.1:"); {
		require.True(t, lines.Scan(), line)
	}
	require.NoError(t, cmd.Process.Kill())
	_ = cmd.Wait()
}

// runToEnd runs a command, checks its exit status, and returns all that it printed.
func runToEnd(t *testing.T, dir, line, input string) string {
	status := 0
	if strings.Contains(line, "--stop-after") {
		status = statusSaved
	}
	cmd := shell(t, dir, "exec "+line)
	cmd.Stdin = strings.NewReader(input)
	output, _ := cmd.CombinedOutput()
	require.Equal(t, status, cmd.ProcessState.ExitCode(), "%s\n%s", line, output)
	return string(output)
}

// TestWalkthroughsInTheManual follows a newcomer, who has only the files that the page supplies.
// Each command must print what the page shows.
func TestWalkthroughsInTheManual(t *testing.T) {
	testkit.Tool(t, "clang")
	pages := manual(t)
	for _, path := range []string{testkit.Path("README.md"), testkit.Path("docs", "getting-started.md"), testkit.Path("docs", "bind.md")} {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			if strings.Contains(pages[path], "throw std::") {
				testkit.Tool(t, "zig") // for exceptions
			}
			dir := t.TempDir()
			for _, file := range suppliedFile.FindAllStringSubmatch(pages[path], -1) {
				require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, file[1])), 0o700))
				require.NoError(t, os.WriteFile(filepath.Join(dir, file[1]), []byte(file[2]), 0o600))
			}
			blocks := transcript.FindAllStringSubmatch(pages[path], -1)
			require.NotEmpty(t, blocks)
			for _, block := range blocks {
				for _, exchange := range strings.Split("\n"+block[1], "\n$ ")[1:] {
					checkExchange(t, dir, exchange)
				}
			}
		})
	}
}

// checkExchange runs the first line of an exchange. The rest is its output, where "..." stands for
// any lines, mixed with what the reader types at the debugger's prompt.
func checkExchange(t *testing.T, dir, exchange string) {
	lines := strings.Split(strings.TrimSpace(exchange), "\n")
	var input, want strings.Builder
	for _, line := range lines[1:] {
		typed, atPrompt := strings.CutPrefix(line, "(emterp) ")
		switch {
		case atPrompt:
			input.WriteString(typed + "\n")
		case line == "...":
			want.WriteString(`(?:.*\n)*`)
		default:
			// The width of a column depends on the names in the C library.
			want.WriteString(strings.Join(strings.Fields(regexp.QuoteMeta(line)), " +") + `\n`)
		}
	}
	require.Regexp(t, "^"+want.String()+"$", runToEnd(t, dir, lines[0], input.String()), lines[0])
}
