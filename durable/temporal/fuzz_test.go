package temporal

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzRecord changes a job's last record beneath its checksum, and takes the next step from it.
func FuzzRecord(f *testing.F) {
	a := newTestActivities(f, WorkerOptions{Sessions: -1})
	request := firstStep("job", "hoard 86400")
	request.From = mustStep(f, a, request).At
	request.Messages = []message{{Data: payload{Inline: []byte("unread")}}}
	request.From, request.Messages = mustStep(f, a, request).At, nil
	key := folderOf(a.bucket, request.Job).prefix + request.From.Record
	sound, err := readBlob(f.Context(), a.bucket, key)
	require.NoError(f, err)
	require.True(f, mustStep(f, a, request).Waiting.Backlog, "the seeds must reach the guest")

	// The record's names are random, so an input is a change to it.
	f.Add(uint16(len(sound)-3), []byte{0xff})
	f.Add(uint16(0), []byte{0xfc, 0x7f, 0xff, 0xff, 0xff})
	f.Fuzz(func(t *testing.T, offset uint16, patch []byte) {
		changed := bytes.Clone(sound)
		copy(changed[int(offset)%len(changed):], patch)
		require.NoError(t, writeBlob(t.Context(), a.bucket, key, changed))
		if result, err := a.step(t.Context(), request); err == nil {
			require.Nil(t, result.Ended, "the job still sleeps")
		}
	})
}

func FuzzKey(f *testing.F) {
	f.Add("a/job", "steps/1")
	f.Add("\xff", "jobs/*/x/y/z")
	f.Fuzz(func(t *testing.T, id, name string) {
		ownerOf(name)
		job := identity{id, "nonce"}
		owner, found, ok := ownerOf(folderOf(nil, job).prefix + name)
		require.True(t, ok)
		require.Equal(t, job, owner)
		require.Equal(t, name, found)
	})
}
