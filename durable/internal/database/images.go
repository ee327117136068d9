package database

import "errors"

// Image is a program, and the state from which its jobs start.
type Image struct {
	MaxMemory      int64
	Program, State []byte
}

func (i *Image) sum() int64 { return checksum(i.MaxMemory, int64(len(i.Program)), i.Program, i.State) }

// FindImage returns the number of the newest image with a hash, or ErrNotFound.
func (db *DB) FindImage(hash string) (number int64, err error) {
	err = db.row("SELECT number FROM images WHERE hash = ? ORDER BY number DESC LIMIT 1", []any{hash}, &number)
	return number, err
}

// AddImage stores an image. An older one with that hash is left to the jobs that have it.
func (db *DB) AddImage(hash string, i Image) (number int64, err error) {
	const query = "INSERT INTO images VALUES (NULL, ?, ?, ?, ?, ?) RETURNING number"
	err = db.row(query, []any{hash, i.MaxMemory, i.sum(), i.Program, i.State}, &number)
	return number, err
}

// Image reads an image.
func (db *DB) Image(number int64) (i Image, err error) {
	var sum int64
	err = db.row("SELECT max_memory, sum, program, state FROM images WHERE number = ?", []any{number}, &i.MaxMemory, &sum, &i.Program, &i.State)
	if errors.Is(err, ErrNotFound) || err == nil && sum != i.sum() {
		err = damaged("the job's program is missing, or has the wrong checksum")
	}
	return i, err
}

// DropImages deletes each image that no running job has, unless it is wanted. It cannot be part of a transaction.
func (db *DB) DropImages(wanted func(number int64) bool) error {
	var number int64
	var unused []int64
	const query = "SELECT number FROM images WHERE NOT EXISTS (SELECT 1 FROM jobs WHERE image = images.number)"
	err := db.each(query, nil, []any{&number}, func() bool { unused = append(unused, number); return true })
	if err != nil {
		return err
	}
	for _, number := range unused {
		if wanted(number) {
			continue
		}
		// The pages of a damaged one cannot be freed, but nothing needs them.
		if err := db.exec("DELETE FROM images WHERE number = ?", number); err != nil && !errors.Is(err, ErrDamaged) {
			return err
		}
	}
	return nil
}
