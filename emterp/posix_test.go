//go:build unix

package emterp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func posixProgram(t *testing.T, name string) *emterp.Program {
	t.Helper()
	testkit.Tool(t, "clang")
	p, err := emterp.CompileFiles(t.Context(), &emterp.CompileOptions{Log: os.Stderr}, testkit.Path("emterp", "testdata", "posix", name))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, p.Close()) })
	return p
}

// posixOutput runs a guest to its end.
func posixOutput(t *testing.T, p *emterp.Program, config emterp.Config, args ...string) string {
	t.Helper()
	var output strings.Builder
	config.Args, config.Stdout = append([]string{"guest"}, args...), &output
	in := kept(t)(p.Instantiate(config))
	require.NoError(t, in.Run(t.Context()))
	require.NoError(t, in.Close())
	return output.String()
}

// waitingGuest runs a guest until it first waits.
func waitingGuest(t *testing.T, p *emterp.Program, config emterp.Config, args ...string) *emterp.Instance {
	t.Helper()
	config.Args = append([]string{"guest"}, args...)
	in := kept(t)(p.Instantiate(config))
	done, err := in.Resume(t.Context())
	require.NoError(t, err)
	require.False(t, done)
	return in
}

func TestAnAlarmRingsInASleepThatIsResumedLate(t *testing.T) {
	var output strings.Builder
	in := kept(t)(posixProgram(t, "overslept.c").Instantiate(emterp.Config{Stdout: &output}))
	done, err := in.Resume(t.Context())
	require.NoError(t, err)
	if !done {
		time.Sleep(100 * time.Millisecond)
		require.NoError(t, in.Run(t.Context()))
	}
	assert.Equal(t, "rang\n", output.String())
}

func TestLocksExcludeOthersAndAreTakenAgain(t *testing.T) {
	p := posixProgram(t, "process.c")
	for how, hostTries := range map[string]func(*os.File) error{
		"flock": func(f *os.File) error { return unix.Flock(int(f.Fd()), unix.LOCK_SH|unix.LOCK_NB) },
		"range": func(f *os.File) error {
			return unix.FcntlFlock(f.Fd(), unix.F_SETLK, &unix.Flock_t{Type: unix.F_RDLCK, Start: 14, Len: 1})
		},
	} {
		t.Run(how, func(t *testing.T) {
			folder := t.TempDir()
			config := emterp.Config{Mounts: []emterp.Mount{{Path: "/", Dir: folder}}, VirtualTime: true}
			isFreeOnHost := func() bool {
				file, err := os.Open(filepath.Join(folder, "db"))
				require.NoError(t, err)
				defer func() { require.NoError(t, file.Close()) }()
				return hostTries(file) == nil
			}
			holder := waitingGuest(t, p, config, "lock", how)
			assert.False(t, isFreeOnHost())
			assert.Equal(t, "busy\n", posixOutput(t, p, config, "lock", how))
			_, err := holder.Fork(config)
			assert.ErrorContains(t, err, "held a lock on /db")

			saved := snapshotOf(t, holder)
			require.NoError(t, holder.Close())
			assert.True(t, isFreeOnHost())
			kept(t)(p.Restore(saved, config))
			assert.False(t, isFreeOnHost())
		})
	}
}

func TestWaitingForALock(t *testing.T) {
	p := posixProgram(t, "process.c")
	config := emterp.Config{Mounts: []emterp.Mount{{Path: "/", Dir: t.TempDir()}}, VirtualTime: true}
	holder := waitingGuest(t, p, config, "lock", "range")
	assert.Equal(t, "held 10+5\n", posixOutput(t, p, config, "lock", "query"))

	var output strings.Builder
	config.Stdout = &output
	waiter := kept(t)(waitingGuest(t, p, config, "lock", "wait").Fork(config))
	assert.Empty(t, output.String())
	require.NoError(t, holder.Close())
	require.NoError(t, waiter.Run(t.Context()))
	assert.Equal(t, "locked\n", output.String())
}

func TestSignalsReachOnlyAGuestThatAsked(t *testing.T) {
	var output strings.Builder
	p, config := posixProgram(t, "process.c"), emterp.Config{Stdout: &output}
	in := waitingGuest(t, p, config, "signal")
	kept(t)(in.Fork(config))
	assert.False(t, in.Signal(emterp.SIGINT))
	assert.True(t, in.Signal(emterp.SIGWINCH))

	for _, heir := range []*emterp.Instance{kept(t)(in.Fork(config)), kept(t)(p.Restore(snapshotOf(t, in), config)), in} {
		output.Reset()
		assert.True(t, heir.SignalWaits(emterp.SIGWINCH))
		require.NoError(t, heir.Run(t.Context()))
		assert.Equal(t, "signal 28\nInterrupted system call\n", output.String())
		assert.False(t, heir.SignalWaits(emterp.SIGWINCH))
	}
}

func TestThreadsShareAFullPipe(t *testing.T) {
	assert.Equal(t, "1000000\n", posixOutput(t, posixProgram(t, "process.c"), emterp.Config{Strict: true}, "pump"))
}

func TestFirstWorkingDirectory(t *testing.T) {
	p := posixProgram(t, "process.c")
	files := fstest.MapFS{"up": {Data: []byte("found")}, "below/file": {}}
	config := emterp.Config{Mounts: []emterp.Mount{{Path: "/data", FS: files}}, Cwd: "data/below"}
	assert.Equal(t, "found found /data/below\n", posixOutput(t, p, config, "cwd"))

	config.Cwd = "/data/up"
	_, err := p.Instantiate(config)
	assert.ErrorContains(t, err, "the working directory /data/up")
}
