package temporal

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/gob"
	"fmt"

	"golang.org/x/sync/errgroup"
)

const (
	recordsPrefix = "steps/"
	parallelBlobs = 16
)

// record is what a step stores, in gob. Its name stands for the job's whole state.
type record struct {
	// Earlier names the records from the last checkpoint on. Data is a checkpoint if there are none, and otherwise an entry.
	Earlier []string
	Data    []byte
	// Backlog has the messages that the guest has yet to take, so that they do not pile up in the workflow.
	Backlog []message
}

// stepPrefix sorts as the steps do.
func stepPrefix(step uint64) string { return fmt.Sprintf("%s%016x-", recordsPrefix, step) }

func (f folder) writeRecord(ctx context.Context, step uint64, r record) (name string, err error) {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(r); err != nil {
		return "", err
	}
	name = stepPrefix(step) + rand.Text()
	return name, writeBlob(ctx, f.bucket, f.prefix+name, encoded.Bytes())
}

func (f folder) readRecord(ctx context.Context, name string) (r record, err error) {
	encoded, err := readBlob(ctx, f.bucket, f.prefix+name)
	if err != nil {
		return record{}, err
	}
	err = gob.NewDecoder(bytes.NewReader(encoded)).Decode(&r)
	return r, err
}

// readLog returns the checkpoint and entries that end with a record.
func (f folder) readLog(ctx context.Context, last record) (checkpoint []byte, entries [][]byte, err error) {
	log := append(make([][]byte, len(last.Earlier)), last.Data)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelBlobs)
	for i, name := range last.Earlier {
		group.Go(func() error {
			r, err := f.readRecord(ctx, name)
			log[i] = r.Data
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	return log[0], log[1:], nil
}

// deleteRecordsBefore also deletes the records of attempts that did not count.
func (f folder) deleteRecordsBefore(ctx context.Context, step uint64) error {
	first := stepPrefix(step)
	return f.deleteWhere(ctx, recordsPrefix, func(name string) bool { return name < first })
}
