package undo

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
	"github.com/emterp/emterp/internal/wasm"
)

// folder holds a file that the guest changes, and one of someone else's.
func folder(t testing.TB) (find func(guest string) (Path, bool)) {
	root, err := os.OpenRoot(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, root.Close()) })
	require.NoError(t, root.WriteFile("file", []byte("old"), 0o600))
	require.NoError(t, root.WriteFile("other", []byte("theirs"), 0o600))
	return func(guest string) (Path, bool) {
		rel, found := strings.CutPrefix(guest, "/")
		return Path{root, rel, guest}, found && filepath.IsLocal(rel)
	}
}

// change does what a guest might, and tells the log first if there is one.
func change(t testing.TB, find func(string) (Path, bool), l *Log) {
	file, _ := find("/file")
	link, _ := find("/link")
	if l != nil {
		l.TookInput()
		require.NoError(t, l.Write(file, 1, []byte("other"[1:])))
		require.NoError(t, l.SetMode(file))
		require.NoError(t, l.Name(link, "file"))
	}
	require.NoError(t, file.Root.WriteFile("file", []byte("other"), 0o600))
	require.NoError(t, file.Root.Symlink("file", "link"))
}

// FuzzPlan changes records beneath their checksums. In its input each has only its length in front.
func FuzzPlan(f *testing.F) {
	path := filepath.Join(f.TempDir(), "undo")
	l, err := Create(path, ID{})
	require.NoError(f, err)
	change(f, folder(f), l)
	require.NoError(f, l.Close())
	log, err := os.ReadFile(path)
	require.NoError(f, err)
	var seed wasm.Writer
	for rest := log[len(header(ID{})):]; len(rest) > 0; rest = rest[frameSize+le.Uint32(rest):] {
		seed.Sized(rest[frameSize:][:le.Uint32(rest)])
	}
	f.Add([]byte(seed))
	f.Fuzz(func(t *testing.T, records []byte) {
		log, find := header(ID{}), folder(t)
		for r := (wasm.Reader{Data: records}); r.More(); {
			body := r.Bytes(r.U32())
			log = append(le.AppendUint32(le.AppendUint32(log, uint32(len(body))), checksum(body)), body...)
		}
		change(t, find, nil)
		require.NoError(t, os.WriteFile(path, log, 0o600))
		p, err := Open(path, ID{}, find)
		if p != nil {
			err = p.Apply()
			p.Close()
		}
		file, _ := find("/file")
		theirs, _ := file.Root.ReadFile("other")
		require.Equal(t, "theirs", string(theirs))
		if bytes.Equal(records, seed) {
			require.NoError(t, err)
			contents, _ := file.Root.ReadFile("file")
			require.Equal(t, "old", string(contents))
		}
	})
}

func TestAFullLogNamesTheFileThatItHasNoRoomFor(t *testing.T) {
	if testkit.RanCapped(t, 256<<20) {
		return
	}
	for size, reason := range map[int64]string{1<<30 - blockSize: "", 1<<30 + 1: lostTooLarge} {
		path, find := filepath.Join(t.TempDir(), "undo"), folder(t)
		l, err := Create(path, ID{})
		require.NoError(t, err)
		l.size = size
		change(t, find, l)
		require.NoError(t, l.Close())
		p, err := Open(path, ID{}, find)
		if reason != "" {
			require.Equal(t, &Conflict{Guest: "/file", Reason: reason}, err)
			continue
		}
		require.NoError(t, err)
		p.Close()
	}
}
