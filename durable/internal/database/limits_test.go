package database

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

func TestAnImagePastTheLimitIsRefusedByName(t *testing.T) {
	db, _ := openTemporary(t)
	const lowered = 1 << 20 // which spares the test a gigabyte
	limit, err := sqlite.Limit(db.conn, codes.SQLITE_LIMIT_LENGTH, lowered)
	require.NoError(t, err)
	assert.Equal(t, 1_000_000_000, limit)
	_, err = db.AddImage("large", Image{Program: make([]byte, lowered/2), State: make([]byte, lowered/2)})
	assert.ErrorContains(t, err, "over the limit of 1 GB")
	_, err = db.AddImage("fits", Image{State: make([]byte, lowered-100)})
	assert.NoError(t, err)
}
