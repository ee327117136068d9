package emscripten

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/internal/host"
	"github.com/emterp/emterp/internal/host/network"
	"github.com/emterp/emterp/internal/host/storage"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func serve(t *testing.T, handle http.HandlerFunc) Config {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return Config{Network: network.Policy{Allow: []string{server.Listener.Addr().String()}, BaseURL: server.URL}}
}

func TestDownloadFailuresReachTheGuest(t *testing.T) {
	lower(t, &stallLimit, 300*time.Millisecond)
	lower(t, &maxHeld, 1<<16)
	config := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/missing":
			w.WriteHeader(http.StatusNotFound)
		case "/cut":
			w.Header().Set("Content-Length", "100")
		case "/stalled":
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		case "/endless":
			for r.Context().Err() == nil {
				_, _ = w.Write(make([]byte, 4096))
			}
		}
		_, _ = io.WriteString(w, "body")
	})
	bothClocks(t, func(t *testing.T, virtual bool) {
		e := newEngine(t, virtual, config)
		for path, cause := range map[string]string{"missing": "404", "cut": "unexpected EOF", "stalled": "sent nothing", "endless": "exceed"} {
			assert.Equal(t, failed, e.do(opDownload, path, "", ""))
			assert.ErrorContains(t, e.warnings[len(e.warnings)-1], cause)
		}
		assert.Equal(t, "body", e.do(opDownload, "fine", "", ""))
		assert.Zero(t, e.io.held.Load())
	})
}

func TestDownloadsPastSixteenQueue(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	const running, asked = 16, 20
	var arrived atomic.Int32
	release := make(chan struct{})
	e := newEngine(t, true, serve(t, func(w http.ResponseWriter, r *http.Request) {
		arrived.Add(1)
		select {
		case <-release:
			_, _ = io.WriteString(w, "body")
		case <-r.Context().Done():
		}
	}))
	for range asked {
		e.start(opDownload, "file", "", "", e.note)
	}
	require.Eventually(t, func() bool { return arrived.Load() >= running }, time.Minute, time.Millisecond)
	assert.Never(t, func() bool { return arrived.Load() > running }, 100*time.Millisecond, 5*time.Millisecond)
	close(release)
	e.call("event_loop")
	assert.Equal(t, slices.Repeat([]string{"body@0"}, asked), e.log)
}

func TestADownloadThatAnnouncesOverAGibibyteIsRefused(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	e := newEngine(t, true, serve(t, func(w http.ResponseWriter, r *http.Request) { w.Header().Set("Content-Length", r.URL.Path[1:]) }))
	for size, cause := range map[int]string{1 << 30: "unexpected EOF", 1<<30 + 1: "exceed 1 GiB"} {
		assert.Equal(t, failed, e.do(opDownload, strconv.Itoa(size), "", ""))
		assert.ErrorContains(t, e.warnings[len(e.warnings)-1], cause)
	}
}

func TestTimersRunDuringADownload(t *testing.T) {
	release := make(chan struct{})
	e := newEngine(t, false, serve(t, func(http.ResponseWriter, *http.Request) { <-release }))
	e.later(5, func() { close(release) })
	assert.Empty(t, e.do(opDownload, "file", "", ""))
}

func TestVirtualTimeOrdersDownloads(t *testing.T) {
	secondDone := make(chan struct{})
	e := newEngine(t, true, serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, _ = io.WriteString(w, r.URL.Path); r.URL.Path == "/second" {
			close(secondDone)
		} else {
			<-secondDone
			time.Sleep(20 * time.Millisecond)
		}
	}))
	e.later(1, func() { e.note("timer") })
	e.start(opDownload, "first", "", "", e.note)
	e.start(opDownload, "second", "", "", e.note)
	e.call("event_loop")
	assert.Equal(t, []string{"/first@0", "/second@0", "timer@1"}, e.log)
}

func TestRestoreIssuesDownloadsAgainAndGrantsNothing(t *testing.T) {
	for _, want := range []string{"body@0", failed + "@0"} {
		var requests atomic.Int32
		arrived := make(chan struct{})
		config := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if requests.Add(1) == 1 {
				close(arrived)
				<-r.Context().Done()
			}
			_, _ = io.WriteString(w, "body")
		})
		e := newEngine(t, true, config)
		e.start(opDownload, "file", "", "", e.note)
		<-arrived
		if want != "body@0" {
			config.Network.Allow = nil
		}
		e.reincarnate(config)
		e.call("event_loop")
		assert.Equal(t, []string{want}, e.log)
		assert.Equal(t, 1+len(config.Network.Allow), int(requests.Load()))
	}
}

func bothStores(t *testing.T, test func(t *testing.T, config Config)) {
	t.Run("memory", func(t *testing.T) { test(t, Config{}) })
	t.Run("folder", func(t *testing.T) { test(t, Config{Storage: storage.New(filepath.Join(t.TempDir(), "new"))}) })
}

func TestStorage(t *testing.T) {
	bothStores(t, func(t *testing.T, config Config) {
		e := newEngine(t, false, config)
		const key = "../\xff/key"
		var results []string
		collect := func(result string) { results = append(results, result) }
		e.start(opLoad, "db", key, "", collect)
		e.start(opStore, "db", key, "old", collect)
		e.start(opStore, "db", key, "new", collect)
		e.start(opLoad, "db", key, "", collect)
		e.start(opStore, "other", key, "", collect)
		e.reincarnate(config)
		e.call("event_loop")
		assert.Equal(t, []string{failed, "", "", "new", ""}, results)

		assert.Equal(t, "new", e.do(opLoad, "db", key, ""))
		assert.Empty(t, e.do(opClear, "db", "", ""))
		assert.Equal(t, "no", e.do(opExists, "db", key, ""))
		assert.Equal(t, "yes", e.do(opExists, "other", key, ""))
		for range 2 {
			assert.Empty(t, e.do(opDelete, "other", key, ""))
		}
		assert.Equal(t, failed, e.do(opLoad, "other", key, ""))
		assert.Empty(t, e.warnings, "a missing key is the guest's own affair")
	})
}

func TestStorageQuota(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	lower(t, &memoryQuota, 20000)
	lower(t, &folderQuota, 20000)
	bothStores(t, func(t *testing.T, config Config) {
		e, value := newEngine(t, true, config), strings.Repeat("x", 12000)
		for range 2 {
			assert.Empty(t, e.do(opStore, "db", "a", value))
		}
		e.reincarnate(config)
		assert.Equal(t, failed, e.do(opStore, "db", "b", value))
		assert.ErrorContains(t, e.warnings[0], "storage is full")
		e.do(opDelete, "db", "a", "")
		assert.Empty(t, e.do(opStore, "db", "b", value))
	})
}

func TestStorageInMemoryHolds256Mebibytes(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	var s memoryStore
	value := make([]byte, 1<<20-entryCost("db", "000", nil))
	for i := range 256 {
		require.NoError(t, s.put("db", fmt.Sprintf("%03d", i), value))
	}
	assert.ErrorContains(t, s.put("db", "more", nil), "at most 256 MiB")
}

func TestAFolderHoldsFourGibibytesAndAKeyCountsAsFourKibibytes(t *testing.T) {
	if testkit.RanCapped(t, 1<<30) {
		return
	}
	folder := folderStore{folder: storage.New(t.TempDir())}
	require.NoError(t, folder.put("db", "sparse", nil))
	require.NoError(t, os.Truncate(folder.path("db", "sparse"), 4<<30-3<<12))
	e := newEngine(t, true, Config{Storage: folder.folder})
	for _, key := range []string{"a", "b", "c"} {
		assert.Empty(t, e.do(opStore, "db", key, "x"))
	}
	assert.Equal(t, failed, e.do(opStore, "db", "d", "x"))
	assert.ErrorContains(t, e.warnings[0], "storage is full")
}

func TestFolderOutlivesTheInstanceAndNoticesDamage(t *testing.T) {
	config := Config{Storage: storage.New(t.TempDir())}
	writer := newEngine(t, false, config)
	writer.start(opStore, "db", "key", "value", func(string) {})
	require.NoError(t, writer.Close())

	path := (&folderStore{folder: config.Storage}).path("db", "key")
	require.NoError(t, os.WriteFile(filepath.Join(filepath.Dir(path), ".crashed.tmp"), []byte(valueMagic), 0o600))
	reader := newEngine(t, false, config)
	assert.Equal(t, "value", reader.do(opLoad, "db", "key", ""))

	require.NoError(t, os.Truncate(path, int64(valueHeader)+2))
	assert.Equal(t, failed, reader.do(opLoad, "db", "key", ""))
	assert.ErrorContains(t, reader.warnings[0], "damaged")
}

func TestStorageInASnapshotSurvivesAFolder(t *testing.T) {
	config := Config{Storage: storage.New(t.TempDir())}
	e := newEngine(t, true, Config{})
	for _, key := range []string{"kept", "replaced", "deleted"} {
		e.do(opStore, "db", key, "carried")
	}
	e.reincarnate(config)
	e.do(opStore, "db", "replaced", "new")
	e.do(opDelete, "db", "deleted", "")
	e.reincarnate(config)
	for key, want := range map[string]string{"kept": "carried", "replaced": "new", "deleted": failed} {
		assert.Equal(t, want, e.do(opLoad, "db", key, ""))
	}
	assert.Equal(t, "new", newEngine(t, true, config).do(opLoad, "db", "replaced", ""))
}

func TestAStoreThatFailsAfterTheExitIsReported(t *testing.T) {
	lower(t, &folderQuota, 1)
	e := newEngine(t, true, Config{Storage: storage.New(t.TempDir())})
	e.start(opStore, "db", "key", "value", func(string) {})
	require.NoError(t, e.Close())
	require.Len(t, e.warnings, 1)
	assert.ErrorContains(t, e.warnings[0], "storage is full")
}

func TestBadTransfers(t *testing.T) {
	e := newEngine(t, true, Config{})
	_, err := e.try("transfer_start", uint32(opStore), 0, 0, 0, 0, 1<<31, 1<<31, 0, 0)
	assert.ErrorIs(t, err, host.ErrFault)
	assert.Equal(t, failed, e.do(99, "db", "key", ""))
	assert.Equal(t, failed, e.do(opStore, "db", strings.Repeat("k", maxNameSize+1), ""))

	e.do(opStore, "db", "key", "value")
	id := e.start(opLoad, "db", "key", "", nil)
	_, err = e.try("transfer_take", id, 1<<20, e.call("transfer_wait", id))
	assert.ErrorIs(t, err, host.ErrFault)

	for range maxTransfers - 1 {
		require.NotZero(t, e.start(opExists, "", "", "", nil))
	}
	assert.Zero(t, e.start(opExists, "", "", "", nil))
}
