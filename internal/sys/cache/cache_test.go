package cache

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/tools/testkit"
)

func fresh(t *testing.T) string {
	location := t.TempDir()
	t.Setenv("EMTERP_CACHE", location)
	return location
}

func TestKeysKeepBoundaries(t *testing.T) {
	assert.NotEqual(t, KeyOf("ab", "c"), KeyOf("a", "bc"))
}

func TestDamageIsAMiss(t *testing.T) {
	key := KeyOf("key")
	path := filepath.Join(fresh(t), layout, entries, key.String())
	for _, damage := range []func([]byte) []byte{
		func([]byte) []byte { return nil },
		func(data []byte) []byte { return data[:len(data)-1] },
		func(data []byte) []byte { return bytes.Replace(data, []byte("v"), []byte("w"), 1) },
	} {
		Default.Put(key, []byte("value"))
		data, _ := Default.Get(key)
		require.Equal(t, "value", string(data))
		stored, err := os.ReadFile(path)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(path, damage(stored), 0o600))
		_, ok := Default.Get(key)
		assert.False(t, ok)
	}
}

func TestUnwritableLocation(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	t.Setenv("EMTERP_CACHE", file)
	Default.Put(KeyOf("key"), []byte("value"))
	_, ok := Default.Get(KeyOf("key"))
	assert.False(t, ok)
	_, err := Default.Dir("code")
	assert.Error(t, err)
}

func TestSizeIsBounded(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	location := fresh(t)
	defer func(old int64) { maxSize = old }(maxSize)
	maxSize = 1 << 20
	foreign := filepath.Join(location, "not ours")
	require.NoError(t, os.WriteFile(foreign, nil, 0o600))
	dir, err := Default.Dir("code")
	require.NoError(t, err)
	stale := filepath.Join(dir, "stale")
	require.NoError(t, os.WriteFile(stale, make([]byte, maxSize/2), 0o600))
	require.NoError(t, os.Chtimes(stale, time.Time{}, time.Now().Add(-time.Hour)))

	for i := range 100 {
		Default.Put(KeyOf(fmt.Sprint(i)), make([]byte, 40<<10))
		_, ok := Default.Get(KeyOf("0"))
		require.True(t, ok, "the entry in use stays")
	}
	assert.LessOrEqual(t, sizeOf(t, location), maxSize)
	assert.NoFileExists(t, stale)
	assert.FileExists(t, foreign)

	for i := range 100 {
		dir, err := Default.Dir(fmt.Sprint("own", i))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, "code"), make([]byte, 40<<10), 0o600))
		Default.Account(40 << 10)
		require.LessOrEqual(t, sizeOf(t, location), maxSize)
	}
}

func sizeOf(t *testing.T, dir string) (total int64) {
	require.NoError(t, filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			total += info.Size()
		}
		return err
	}))
	return total
}

func TestConcurrentUse(t *testing.T) {
	fresh(t)
	key := KeyOf("shared")
	var runs sync.WaitGroup
	for i := range 8 {
		runs.Go(func() {
			for range 20 {
				Default.Put(key, bytes.Repeat([]byte{byte(i)}, 10000))
				if data, ok := Default.Get(key); assert.True(t, ok) {
					assert.Equal(t, bytes.Repeat(data[:1], 10000), data)
				}
			}
		})
	}
	runs.Wait()
}
