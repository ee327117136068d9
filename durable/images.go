package durable

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/emterp/emterp/durable/internal/database"
	"github.com/emterp/emterp/internal/job"
)

// maxSpareImages is how many old programs stay compiled while none of their jobs is in memory.
const maxSpareImages = 4

type image struct {
	number  int64
	current bool // a Kind has it
	users   int

	loading sync.Mutex
	loaded  *job.Image
	// maxMemory is known once the image is loaded.
	maxMemory int64
}

// images holds the images in memory.
type images struct {
	byKind   map[string]*image // never changes
	byNumber map[int64]*image
	spare    []*image
}

func openImages(ctx context.Context, db *database.DB, kinds map[string]Kind) (*images, error) {
	all := &images{byKind: map[string]*image{}, byNumber: map[int64]*image{}}
	for name, kind := range kinds {
		i, err := all.openKind(ctx, db, kind)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("kind %q: %w", name, err), all.close())
		}
		all.byKind[name], all.byNumber[i.number] = i, i
	}
	return all, nil
}

// openKind takes a kind's image from the store, and makes one if that has none that is sound.
func (all *images) openKind(ctx context.Context, db *database.DB, kind Kind) (*image, error) {
	hash, program, err := job.Hash(kind)
	if err != nil {
		return nil, err
	}
	i := &image{current: true, maxMemory: kind.MaxMemory}
	var stored database.Image
	if i.number, err = db.FindImage(hash); err == nil {
		if twin := all.byNumber[i.number]; twin != nil {
			return twin, nil
		}
		stored, err = db.Image(i.number)
	}
	if err == nil {
		i.loaded, err = job.OpenImage(kind.Program, bytes.NewReader(stored.State), kind.MaxMemory)
		return i, err
	}
	if !errors.Is(err, ErrNotFound) && !errors.Is(err, ErrDamaged) {
		return nil, err
	}

	if i.loaded, err = job.Warm(ctx, kind); err != nil {
		return nil, err
	}
	var state bytes.Buffer
	if err = i.loaded.Save(&state); err == nil {
		err = db.Transact(func() (err error) {
			i.number, err = db.AddImage(hash, database.Image{MaxMemory: kind.MaxMemory, Program: program, State: state.Bytes()})
			return err
		})
	}
	if err != nil {
		return nil, errors.Join(err, i.loaded.Close())
	}
	return i, nil
}

func (all *images) acquire(number int64) *image {
	i := all.byNumber[number]
	if i == nil {
		i = &image{number: number}
		all.byNumber[number] = i
	}
	i.users++
	all.spare = slices.DeleteFunc(all.spare, func(spare *image) bool { return spare == i })
	return i
}

func (all *images) release(i *image) error {
	i.users--
	if i.users == 0 && !i.current {
		all.spare = append(all.spare, i)
	}
	if len(all.spare) <= maxSpareImages {
		return nil
	}
	oldest := all.spare[0]
	all.spare = all.spare[1:]
	delete(all.byNumber, oldest.number)
	return oldest.close()
}

func (all *images) isCurrent(number int64) bool {
	i := all.byNumber[number]
	return i != nil && i.current
}

func (all *images) close() (err error) {
	for _, i := range all.byNumber {
		err = errors.Join(err, i.close())
	}
	return err
}

func (i *image) close() error {
	if i.loaded == nil {
		return nil
	}
	return i.loaded.Close()
}

// load compiles an old program. It runs off the loop, so that other jobs go on.
func (s *Store) load(i *image) (err error) {
	i.loading.Lock()
	defer i.loading.Unlock()
	if i.loaded != nil {
		return nil
	}
	var stored database.Image
	err = s.do(s.ctx, func() (err error) { stored, err = s.db.Image(i.number); return err }, nil)
	if err != nil {
		return err
	}
	i.maxMemory = stored.MaxMemory
	i.loaded, err = job.OpenOldImage(stored.Program, s.options.Compile, bytes.NewReader(stored.State), stored.MaxMemory)
	return err
}

func (s *Store) dropUnusedImages() error { return s.db.DropImages(s.images.isCurrent) }
