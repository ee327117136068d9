package temporal

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"gocloud.dev/blob"
	"gocloud.dev/gcerrors"
)

// A bucket holds:
//
//	programs/SETUP                   a program, by the hash of its code and settings
//	images/SETUP/HASH                a warm image of it, by the hash of its own bytes
//	jobs/ID/NONCE/steps/STEP-RANDOM  the record of one attempt at a step
//	jobs/ID/NONCE/data/RANDOM        a large input, call, answer, signal, output or result
//
// ID is in base64, with a slash in the middle because the whole may be too long for the name of a file.
// No two attempts write the same blob of a job, so one that does not count can spoil nothing.
// Each blob is blobHeader, then the data, then the data's CRC-32 in little-endian order.
const (
	blobHeader = "emterp blob 1\n"
	jobsPrefix = "jobs/"
)

func writeBlob(ctx context.Context, bucket *blob.Bucket, key string, data []byte) error {
	framed := slices.Concat([]byte(blobHeader), data, binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(data)))
	return bucket.WriteAll(ctx, key, framed, &blob.WriterOptions{ContentType: "application/octet-stream"})
}

func readBlob(ctx context.Context, bucket *blob.Bucket, key string) ([]byte, error) {
	framed, err := bucket.ReadAll(ctx, key)
	if err != nil {
		return nil, err
	}
	body, known := bytes.CutPrefix(framed, []byte(blobHeader))
	if !known {
		return nil, fmt.Errorf("the blob %s is damaged, or from another version of emterp", key)
	}
	end := len(body) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(body[:end]) != binary.LittleEndian.Uint32(body[end:]) {
		return nil, fmt.Errorf("the blob %s is damaged", key)
	}
	return body[:end], nil
}

func isMissing(err error) bool { return gcerrors.Code(err) == gcerrors.NotFound }

// deleteBlob succeeds if the blob has already gone.
func deleteBlob(ctx context.Context, bucket *blob.Bucket, key string) error {
	if err := bucket.Delete(ctx, key); !isMissing(err) {
		return err
	}
	return nil
}

func eachBlob(ctx context.Context, bucket *blob.Bucket, prefix string, visit func(*blob.ListObject) error) error {
	list := bucket.List(&blob.ListOptions{Prefix: prefix})
	for {
		object, err := list.Next(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := visit(object); err != nil {
			return err
		}
	}
}

// folder is the blobs of one job.
type folder struct {
	bucket *blob.Bucket
	prefix string
}

func folderOf(bucket *blob.Bucket, job identity) folder {
	id := base64.RawURLEncoding.EncodeToString([]byte(job.ID))
	return folder{bucket, jobsPrefix + id[:len(id)/2] + "/" + id[len(id)/2:] + "/" + job.Nonce + "/"}
}

// ownerOf returns the job whose folder has a key, and the blob's name there.
func ownerOf(key string) (job identity, name string, ok bool) {
	parts := strings.SplitN(strings.TrimPrefix(key, jobsPrefix), "/", 4)
	if len(parts) < 4 {
		return identity{}, "", false
	}
	id, err := base64.RawURLEncoding.DecodeString(parts[0] + parts[1])
	return identity{ID: string(id), Nonce: parts[2]}, parts[3], err == nil
}

// put stores data in a new blob if it is longer than inlineBytes.
func (f folder) put(ctx context.Context, data []byte, inlineBytes int) (payload, error) {
	if len(data) <= inlineBytes {
		return payload{Inline: data}, nil
	}
	name := "data/" + rand.Text()
	return payload{Blob: name}, writeBlob(ctx, f.bucket, f.prefix+name, data)
}

func (f folder) get(ctx context.Context, p payload) ([]byte, error) {
	if p.Blob == "" {
		return p.Inline, nil
	}
	return readBlob(ctx, f.bucket, f.prefix+p.Blob)
}

// delete ignores an empty name, which is that of an inline payload.
func (f folder) delete(ctx context.Context, name string) error {
	if name == "" {
		return nil
	}
	return deleteBlob(ctx, f.bucket, f.prefix+name)
}

// deleteWhere deletes those blobs under a prefix whose names are chosen.
func (f folder) deleteWhere(ctx context.Context, prefix string, chosen func(name string) bool) error {
	return eachBlob(ctx, f.bucket, f.prefix+prefix, func(object *blob.ListObject) error {
		name := strings.TrimPrefix(object.Key, f.prefix)
		if !chosen(name) {
			return nil
		}
		return f.delete(ctx, name)
	})
}
