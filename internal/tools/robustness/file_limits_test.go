package robustness

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/host/vfs"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// Memory of zeros is a list of empty buffers, or of clocks that have run out.
const fileCalls = `(module
	(import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
	(import "wasi_snapshot_preview1" "poll_oneoff" (func $poll (param i32 i32 i32 i32) (result i32)))
	(import "wasi_snapshot_preview1" "path_filestat_get" (func $stat (param i32 i32 i32 i32 i32) (result i32)))
	(memory 128)
	(func (export "write") (param i32) (result i32) (call $write (i32.const 1) (i32.const 8192) (local.get 0) (i32.const 4096)))
	(func (export "poll") (param i32) (result i32) (call $poll (i32.const 8192) (i32.const 0x400000) (local.get 0) (i32.const 4096)))
	(func (export "stat") (param i32) (result i32) (call $stat (i32.const 3) (i32.const 1) (i32.const 0) (local.get 0) (i32.const 4096))))`

func TestFileCallsStopAtTheirLimits(t *testing.T) {
	capped(t, "all", 512*mib, func(t *testing.T) {
		const links, depth = 40, 128
		dir := t.TempDir()
		require.NoError(t, os.MkdirAll(filepath.Join(dir, strings.Repeat("d/", depth+1)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "0"), nil, 0o600))
		for i := range links + 1 {
			require.NoError(t, os.Symlink(fmt.Sprint(i), filepath.Join(dir, fmt.Sprint(i+1))))
		}
		p := compile(t, testkit.Wat(t, fileCalls), allBytecode)
		in := instantiate(t, p, emterp.Config{Mounts: []emterp.Mount{{Path: "/", Dir: dir}}})
		stat := func(path string) int { return call(t, in, "stat", copy(in.Memory(), path)) }
		for name, c := range map[string]struct {
			limit int
			past  vfs.Errno
			try   func(n int) int
		}{
			"buffers":       {1024, vfs.EINVAL, func(n int) int { return call(t, in, "write", n) }},
			"subscriptions": {65536, vfs.EINVAL, func(n int) int { return call(t, in, "poll", n) }},
			"links":         {links, vfs.ELOOP, func(n int) int { return stat(fmt.Sprint(n)) }},
			"depth":         {depth, vfs.ENAMETOOLONG, func(n int) int { return stat(strings.Repeat("d/", n)) }},
		} {
			assert.EqualValues(t, vfs.OK, c.try(c.limit), name)
			assert.EqualValues(t, c.past, c.try(c.limit+1), name)
		}
		_, err := p.Instantiate(emterp.Config{Args: []string{strings.Repeat("a", 64*mib+1)}})
		assert.ErrorContains(t, err, "arguments")
	})
}
