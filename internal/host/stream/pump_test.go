package stream

import (
	"io"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnInstanceMadeBeforeTheOldOneClosesGetsItsRead(t *testing.T) {
	reader, writer := io.Pipe()
	woken, line := make(chan struct{}, 1), make([]byte, 8)
	old := newPump(reader, func() {})
	require.False(t, old.ready())
	next := newPump(reader, func() { woken <- struct{}{} })
	require.Empty(t, next.taken())
	old.close()
	_, err := next.Read(line)
	require.ErrorIs(t, err, ErrWouldBlock)
	require.Same(t, old.pump, next.pump)
	_, err = io.WriteString(writer, "x")
	require.NoError(t, err)
	<-woken
	n, err := next.Read(line)
	require.NoError(t, err)
	require.Equal(t, "x", string(line[:n]))
}
