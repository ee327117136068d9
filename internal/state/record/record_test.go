package record

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var format = Format{Name: "a test", Version: 2}

func TestLargeContentsAreWrittenAndReadInPlace(t *testing.T) {
	large := bytes.Repeat([]byte{7}, minBorrowed)
	w := format.NewWriter()
	w.Flag(true)
	w.Blob(large)
	w.U64(math.MaxUint64)
	WriteList(w, []string{"", "\xff"}, w.Name)
	parts := w.Parts()
	require.Same(t, &large[0], &parts[1][0])
	data := parts.Join()
	require.Len(t, data, parts.Len())
	large[0]++

	decode := func(r *Reader) (bool, []byte, uint64, []string) {
		return r.Flag(), r.Blob(), r.U64(), ReadList(r, 2, r.Text)
	}
	require.NoError(t, format.Read(data, func(r *Reader) {
		flag, blob, number, list := decode(r)
		assert.True(t, flag)
		assert.Equal(t, bytes.Repeat([]byte{7}, minBorrowed), blob)
		assert.Same(t, &data[4], &blob[0])
		assert.Equal(t, uint64(math.MaxUint64), number)
		assert.Equal(t, []string{"", "\xff"}, list)
	}))
	for end := range data {
		require.ErrorContains(t, format.Read(data[:end], func(r *Reader) { decode(r) }), "damaged")
	}
}

func TestForgedRecordsAreRefused(t *testing.T) {
	decode := func(r *Reader) {
		if r.Version == 1 {
			r.JSON(new(any), 3)
		} else {
			ReadList(r, 3, r.Byte)
		}
	}
	for _, data := range []string{"\x02\x03abc", "\x01" + `{"a":[{"b":"[,,,,","c":1}],"d":[1,null]}`} {
		assert.NoError(t, format.Read([]byte(data), decode))
	}
	for about, data := range map[string]string{
		"no version":       "\x00\x00",
		"a long list":      "\x02\x04abcd",
		"bytes left over":  "\x02\x01ab",
		"long JSON arrays": "\x01[[1,2],{}]",
		"deep JSON":        "\x01" + strings.Repeat(`{"a":`, 20) + "1" + strings.Repeat("}", 20),
		"JSON left over":   "\x01{}{}",
		"a stray bracket":  "\x01]",
	} {
		assert.ErrorIs(t, format.Read([]byte(data), decode), ErrDamaged, about)
	}
	assert.EqualError(t, format.Read([]byte{3}, decode),
		"restoring the state of a test: it has format 3, and this emterp reads up to 2: upgrade emterp")
}
