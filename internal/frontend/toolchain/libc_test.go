package toolchain_test

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/frontend/toolchain"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// eachBuild runs a test on a source as both clangs build it, and in a sweep as zig does.
func eachBuild(t *testing.T, source string, test func(*testing.T, *emterp.Program)) {
	for _, name := range []string{"clang", "clang-19", "zig"}[:testkit.Sweep(2, 3)] {
		t.Run(filepath.Base(source)+"/"+name, func(t *testing.T) {
			tc, err := toolchain.Named(testkit.Tool(t, name))
			require.NoError(t, err)
			var messages bytes.Buffer
			flags := []string{"-Wall", "-Wextra", "-Wno-unused-parameter", "-pedantic", "-Wno-gnu"}
			module, err := tc.Build(t.Context(), toolchain.Job{Inputs: []string{source}, Flags: flags, Stderr: &messages})
			require.NoError(t, err, "%s", &messages)
			require.Empty(t, messages.String())
			program, err := emterp.Compile(module, nil)
			require.NoError(t, err)
			test(t, program)
			assert.NoError(t, program.Close())
		})
	}
}

// printed runs a program, moves it through a snapshot wherever it waits, and returns its output.
func printed(t *testing.T, program *emterp.Program, config emterp.Config) string {
	t.Helper()
	var out bytes.Buffer
	config.Stdout, config.Stderr = &out, &out
	instance, err := program.Instantiate(config)
	require.NoError(t, err)
	for {
		done, err := instance.Resume(t.Context())
		require.NoError(t, err, "%s", &out)
		if done {
			require.NoError(t, instance.Close())
			return out.String()
		}
		require.NoError(t, instance.Await(t.Context()))
		var snapshot bytes.Buffer
		require.NoError(t, instance.Save(&snapshot))
		require.NoError(t, instance.Close())
		instance, err = program.Restore(&snapshot, config)
		require.NoError(t, err)
	}
}

func TestProgramsThatCheckTheCLibrary(t *testing.T) {
	sources, err := filepath.Glob("testdata/libc/*.c")
	require.NoError(t, err)
	require.NotEmpty(t, sources)
	for _, source := range sources {
		eachBuild(t, source, func(t *testing.T, program *emterp.Program) {
			assert.Equal(t, "ok\n", printed(t, program, emterp.Config{VirtualTime: true}))
		})
	}
}

func TestRandomCallsAgreeWithGlibc(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it compares with Linux")
	}
	testkit.PackageDir(t, "tzdata", "/usr/share/zoneinfo")
	const source, calls = "testdata/random_calls.c", "1000"
	native := filepath.Join(t.TempDir(), "native")
	testkit.Run(t, "gcc", source, "-o", native)
	wants := make([][]string, testkit.Sweep(8, 300))
	for seed := range wants {
		command := exec.CommandContext(t.Context(), native, strconv.Itoa(seed), calls)
		command.Dir = t.TempDir()
		out, err := command.Output()
		require.NoError(t, err)
		wants[seed] = strings.Split(string(out), "\n")
	}
	eachBuild(t, source, func(t *testing.T, program *emterp.Program) {
		for seed, want := range wants {
			for place, mounts := range map[string][]emterp.Mount{"memory": nil, "a folder": {{Path: "/", Dir: t.TempDir()}}} {
				config := emterp.Config{Args: []string{"random_calls", strconv.Itoa(seed), calls}, Mounts: mounts}
				got := strings.Split(printed(t, program, config), "\n")
				for i := range min(len(want), len(got)) {
					require.Equal(t, want[i], got[i], "seed %d in %s, after %q", seed, place, want[max(i-2, 0):i])
				}
				require.Len(t, got, len(want))
			}
		}
	})
}

func TestHostFilesGetTheModesAskedFor(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	eachBuild(t, "testdata/modes.c", func(t *testing.T, program *emterp.Program) {
		folder := t.TempDir()
		assert.Empty(t, printed(t, program, emterp.Config{Mounts: []emterp.Mount{{Path: "/", Dir: folder}}}))
		for name, want := range map[string]fs.FileMode{
			"key": 0o600, "replaced": 0o600, "private": fs.ModeDir | 0o700, "read-only": 0o400, "masked": 0o600,
			"shared": 0o666, "commons": fs.ModeDir | fs.ModeSticky | 0o777, "made-setuid": 0o755, "set-setuid": 0o711, "narrowed": 0o640,
		} {
			info, err := os.Stat(filepath.Join(folder, name))
			require.NoError(t, err)
			assert.Equal(t, want.String(), info.Mode().String(), name)
		}
	})
}

func TestPipeTellsWhatItHolds(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a pipe cannot be asked there")
	}
	source := testkit.File(t, "pipe.c", `#include <poll.h>
		#include <stdio.h>
		#include <sys/ioctl.h>
		#include <unistd.h>
		int main(void) {
		  char text[8];
		  int before, after;
		  struct pollfd input = {0, POLLIN, 0};
		  ioctl(0, FIONREAD, &before); read(0, text, sizeof text); ioctl(0, FIONREAD, &after); poll(&input, 1, 0);
		  printf("%d %d %d", before, after, (input.revents & POLLHUP) != 0);
		}
`)
	eachBuild(t, source, func(t *testing.T, program *emterp.Program) {
		reader, writer, err := os.Pipe()
		require.NoError(t, err)
		_, err = writer.WriteString("hello\n")
		require.NoError(t, err)
		require.NoError(t, writer.Close())
		assert.Equal(t, "6 0 1", printed(t, program, emterp.Config{Stdin: reader}))
		require.NoError(t, reader.Close())
	})
}

func TestFlushingDropsWhatWasTypedAhead(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no pseudo-terminals")
	}
	source := testkit.File(t, "flush.c", `#include <stdio.h>
		#include <sys/ioctl.h>
		#include <termios.h>
		int main(void) {
		  struct termios mode;
		  int left = -1;
		  tcgetattr(0, &mode);
		  mode.c_lflag &= ~ICANON;
		  tcsetattr(0, TCSAFLUSH, &mode); ioctl(0, FIONREAD, &left);
		  printf("%d", left);
		}
`)
	eachBuild(t, source, func(t *testing.T, program *emterp.Program) {
		keyboard, terminal, err := pty.Open()
		require.NoError(t, err)
		const typed = "unfinished"
		_, err = keyboard.WriteString(typed)
		require.NoError(t, err)
		_, err = io.ReadFull(keyboard, make([]byte, len(typed))) // the echo shows that it has arrived
		require.NoError(t, err)
		assert.Equal(t, "0", printed(t, program, emterp.Config{Stdin: terminal}))
		assert.NoError(t, terminal.Close())
		assert.NoError(t, keyboard.Close())
	})
}
