package temporal

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"path"
	"sync"

	sdk "go.temporal.io/sdk/temporal"
	"gocloud.dev/blob"

	"github.com/emterp/emterp/durable"
	"github.com/emterp/emterp/durable/define"
	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/job"
)

// storedProgram is a blob under programs/, in gob.
type storedProgram struct {
	File      []byte
	MaxMemory int64
}

// kind is a definition that this worker has.
type kind struct {
	setup define.Kind
	hash  string

	lock  sync.Mutex
	image string // the key of the image that new jobs get, once it is known
}

// image is open while a session uses it.
type image struct {
	key   string
	users int // under the lock of images

	lock      sync.Mutex
	opened    *job.Image
	maxMemory int64
}

// images stores the images of a worker's kinds, and opens those of any worker.
type images struct {
	bucket  *blob.Bucket
	compile *emterp.CompileOptions
	kinds   map[string]*kind

	lock sync.Mutex
	open map[string]*image
}

func newImages(bucket *blob.Bucket, kinds map[string]durable.Kind, compile *emterp.CompileOptions) (*images, error) {
	s := &images{bucket: bucket, compile: compile, kinds: map[string]*kind{}, open: map[string]*image{}}
	for name, setup := range kinds {
		hash, _, err := job.Hash(setup)
		if err != nil {
			return nil, fmt.Errorf("the kind %q: %w", name, err)
		}
		s.kinds[name] = &kind{setup: setup, hash: hash}
	}
	return s, nil
}

// forNewJob returns the key of a kind's image. Workers that race to store the first may each store one, and all are good.
func (s *images) forNewJob(ctx context.Context, kindName string) (string, error) {
	k := s.kinds[kindName]
	if k == nil {
		return "", sdk.NewNonRetryableApplicationError(fmt.Sprintf("there is no kind %q: add it to Definitions.Kinds", kindName), jobFailure, nil)
	}
	k.lock.Lock()
	defer k.lock.Unlock()
	var err error
	if k.image == "" {
		k.image, err = s.find(ctx, k)
	}
	if k.image == "" && err == nil {
		k.image, err = s.store(ctx, k)
	}
	return k.image, err
}

func (s *images) find(ctx context.Context, k *kind) (key string, err error) {
	err = eachBlob(ctx, s.bucket, "images/"+k.hash+"/", func(object *blob.ListObject) error {
		// A bucket in a folder also lists the files that are still being written.
		if key == "" && len(path.Base(object.Key)) == 2*sha256.Size {
			key = object.Key
		}
		return nil
	})
	return key, err
}

func (s *images) store(ctx context.Context, k *kind) (key string, err error) {
	warm, err := job.Warm(ctx, k.setup)
	if ctx.Err() == nil && err != nil {
		return "", sdk.NewNonRetryableApplicationError(shorten(err.Error()), jobFailure, nil)
	}
	if err != nil {
		return "", err
	}
	var state, program bytes.Buffer
	if err := errors.Join(warm.Save(&state), warm.Close()); err != nil {
		return "", err
	}
	_, file, err := job.Hash(k.setup)
	if err != nil {
		return "", err
	}
	if err := gob.NewEncoder(&program).Encode(storedProgram{file, k.setup.MaxMemory}); err != nil {
		return "", err
	}
	// The program goes first, so that no image is found without it.
	if err := writeBlob(ctx, s.bucket, "programs/"+k.hash, program.Bytes()); err != nil {
		return "", err
	}
	key = fmt.Sprintf("images/%s/%x", k.hash, sha256.Sum256(state.Bytes()))
	if err := writeBlob(ctx, s.bucket, key, state.Bytes()); err != nil {
		return "", err
	}
	return key, nil
}

// acquire returns an open image, which must be released.
func (s *images) acquire(ctx context.Context, key string) (*image, error) {
	s.lock.Lock()
	i := s.open[key]
	if i == nil {
		i = &image{key: key}
		s.open[key] = i
	}
	i.users++
	s.lock.Unlock()

	if err := s.load(ctx, i); err != nil {
		return nil, errors.Join(err, s.release(i))
	}
	return i, nil
}

func (s *images) load(ctx context.Context, i *image) error {
	i.lock.Lock()
	defer i.lock.Unlock()
	if i.opened != nil {
		return nil
	}
	state, err := readBlob(ctx, s.bucket, i.key)
	if err != nil {
		return err
	}
	if k := s.kindOf(i); k != nil {
		i.maxMemory = k.setup.MaxMemory
		i.opened, err = job.OpenImage(k.setup.Program, bytes.NewReader(state), i.maxMemory)
		return err
	}
	encoded, err := readBlob(ctx, s.bucket, "programs/"+i.setupHash())
	if err != nil {
		return err
	}
	var program storedProgram
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&program); err != nil {
		return err
	}
	i.maxMemory = program.MaxMemory
	i.opened, err = job.OpenOldImage(program.File, s.compile, bytes.NewReader(state), i.maxMemory)
	return err
}

func (i *image) setupHash() string { return path.Base(path.Dir(i.key)) }

// kindOf returns nil for an image of code that this worker does not define.
func (s *images) kindOf(i *image) *kind {
	for _, k := range s.kinds {
		if k.hash == i.setupHash() {
			return k
		}
	}
	return nil
}

// release closes an image of old code with its last user. Others stay open for new jobs.
func (s *images) release(i *image) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	i.users--
	if i.users > 0 || i.opened != nil && s.kindOf(i) != nil {
		return nil
	}
	delete(s.open, i.key)
	if i.opened == nil {
		return nil
	}
	return i.opened.Close()
}

// close must follow every release.
func (s *images) close() (err error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, i := range s.open {
		err = errors.Join(err, i.opened.Close())
	}
	clear(s.open)
	return err
}
