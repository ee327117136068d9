package adapter_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/google/go-dap"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/debug/adapter"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestTheThreadIsAnnouncedBeforeAnyStop(t *testing.T) {
	endless := testkit.Wat(t, `(module (func (export "_start") (loop (br 0))))`)
	p, err := emterp.CompileFiles(t.Context(), nil, testkit.File(t, "endless.wasm", string(endless)))
	require.NoError(t, err)
	defer func() { assert.NoError(t, p.Close()) }()
	var in, out bytes.Buffer
	for _, request := range []string{`"launch", "arguments": {"program": "endless"}`, `"configurationDone"`} {
		require.NoError(t, dap.WriteBaseMessage(&in, []byte(`{"seq": 1, "type": "request", "command": `+request+`}`)))
	}
	require.NoError(t, adapter.Serve(&in, &out, func(adapter.Launch, io.Writer, io.Writer) (*emterp.Debugger, error) {
		return p.Debug(emterp.Config{}, emterp.DebugOptions{}, nil)
	}))
	assert.Contains(t, out.String(), `"event":"thread","body":{"reason":"started","threadId":1}`)
}
