// Package lazy reads files, from a path or a URL, in the background and only as far as they are used.
package lazy

import (
	"cmp"
	"container/list"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"

	"github.com/emterp/emterp/internal/host/network"
)

// One read, with what is fetched before and after it, fits in the cache.
const (
	// MaxRead is the most bytes that one Fetch makes available.
	MaxRead = 64 * blockSize

	blockSize   = 256 << 10
	maxAhead    = 16
	maxBehind   = 32
	cacheBlocks = 128
	sampleSize  = 4096 // so much of the start is part of a file's identity
)

// source is where a file's bytes come from. One goroutine at a time uses it.
type source interface {
	// probe returns the size, a mark that changes with the contents, and up to sampleSize first bytes.
	probe(ctx context.Context) (size int64, mark string, sample []byte, err error)
	// start returns where a transfer of the bytes at offset would have to begin.
	start(offset int64) int64
	// read fills p from offset. The reads that follow will go on up to until.
	read(ctx context.Context, p []byte, offset, until int64) error
	close()
}

// Cache holds the recently used blocks of one instance's lazy files.
type Cache struct {
	wake    func()
	policy  network.Policy
	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup
	files   []*File

	mu     sync.Mutex
	recent list.List // of *block, the latest first
}

type block struct {
	file  *File
	index int64
	data  []byte
}

// File is a lazy file.
type File struct {
	Size int64
	// Identity changes when the source does.
	Identity [sha256.Size]byte
	// OnFailure, if not nil, is given each error that Fetch returns.
	OnFailure func(error)

	cache  *Cache
	source source

	// The cache's lock guards the rest.
	blocks   map[int64]*list.Element
	fetching bool
	next     int64 // the block after the last transfer
	ahead    int64 // how many blocks that transfer took beyond those asked for
	failed   int64 // the block that err is about
	err      error
}

// NewCache returns an empty cache, which calls wake whenever a Fetch is worth trying again.
func NewCache(policy network.Policy, wake func()) *Cache {
	ctx, cancel := context.WithCancel(context.Background())
	return &Cache{wake: wake, policy: policy, ctx: ctx, cancel: cancel}
}

// Open asks a path or a URL for its size, and waits for the answer.
func (c *Cache) Open(address string) (*File, error) {
	var from source = &local{path: address}
	if strings.Contains(address, "://") {
		from = newRemote(address, c.policy)
	}
	size, mark, sample, err := from.probe(c.ctx)
	if err != nil {
		from.close()
		return nil, err
	}
	f := &File{Size: size, cache: c, source: from, blocks: map[int64]*list.Element{}, next: -1}
	f.Identity = sha256.Sum256(fmt.Appendf(nil, "%d %q %s", size, mark, sample))
	c.files = append(c.files, f)
	return f, nil
}

// Close ends all transfers and closes the files.
func (c *Cache) Close() {
	c.cancel()
	c.workers.Wait()
	for _, f := range c.files {
		f.source.close()
	}
	c.files = nil
}

// Fetch reports whether ReadAt has the range, or its first MaxRead bytes, and otherwise has it
// brought in. A failed transfer is reported once; the next Fetch tries again.
func (f *File) Fetch(offset, length int64) (ready bool, err error) {
	ready, err = f.fetch(offset, length)
	if err != nil && f.OnFailure != nil {
		f.OnFailure(err)
	}
	return ready, err
}

func (f *File) fetch(offset, length int64) (ready bool, err error) {
	if length = min(length, MaxRead, f.Size-offset); length <= 0 {
		return true, nil
	}
	c := f.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	first, end := int64(-1), int64(0) // the missing blocks
	for i := offset / blockSize; i <= (offset+length-1)/blockSize; i++ {
		if element := f.blocks[i]; element != nil {
			c.recent.MoveToFront(element)
		} else if end = i + 1; first < 0 {
			first = i
		}
	}
	if first < 0 || f.fetching {
		return first < 0, nil
	}
	if err, f.err = f.err, nil; err != nil && first == f.failed {
		return false, err
	}
	if first == f.next {
		f.ahead = min(cmp.Or(2*f.ahead, 1), maxAhead)
	} else {
		f.ahead = 0
	}
	f.fetching, f.next = true, min(end+f.ahead, (f.Size-1)/blockSize+1)
	until := f.next
	c.workers.Go(func() { f.transfer(first, until) })
	return false, nil
}

// transfer brings in a range of blocks, and keeps the last of those that it has to pass on its way.
func (f *File) transfer(first, end int64) {
	c := f.cache
	var err error
	i := max((f.source.start(first*blockSize)+blockSize-1)/blockSize, first-maxBehind)
	for ; i < end; i++ {
		data := make([]byte, min(blockSize, f.Size-i*blockSize))
		if err = f.source.read(c.ctx, data, i*blockSize, min(end*blockSize, f.Size)); err != nil {
			break
		}
		c.add(&block{f, i, data})
		if i >= first && i < end-1 {
			c.wake()
		}
	}
	c.mu.Lock()
	f.fetching, f.failed, f.err = false, max(i, first), err
	c.mu.Unlock()
	c.wake()
}

func (c *Cache) add(b *block) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if element := b.file.blocks[b.index]; element != nil {
		c.recent.Remove(element)
	}
	b.file.blocks[b.index] = c.recent.PushFront(b)
	if c.recent.Len() > cacheBlocks {
		oldest := c.recent.Remove(c.recent.Back()).(*block)
		delete(oldest.file.blocks, oldest.index)
	}
}

// ReadAt copies from the cache, up to the first byte that is not there.
func (f *File) ReadAt(p []byte, offset int64) (n int) {
	f.cache.mu.Lock()
	defer f.cache.mu.Unlock()
	for n < len(p) && offset < f.Size {
		element := f.blocks[offset/blockSize]
		if element == nil {
			break
		}
		copied := copy(p[n:], element.Value.(*block).data[offset%blockSize:])
		n, offset = n+copied, offset+int64(copied)
	}
	return n
}
