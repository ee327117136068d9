package adapter

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// FuzzRequests sends a request for each line, which has a command and its arguments. Each gets one response.
func FuzzRequests(f *testing.F) {
	testkit.Tool(f, "clang")
	p, err := emterp.CompileFiles(f.Context(), &emterp.CompileOptions{CFlags: []string{"-g", "-O0"}}, "../debugger/testdata/programs/structs.c")
	require.NoError(f, err)
	f.Cleanup(func() { assert.NoError(f, p.Close()) })
	f.Add(`next {"threadId":1}
stackTrace {"threadId":1,"startFrame":0,"levels":9}
scopes {"frameId":1}
variables {"variablesReference":1,"start":0,"count":2,"format":{"hex":true}}
dataBreakpointInfo {"variablesReference":1,"name":"[0]"}
source {"sourceReference":1}
setBreakpoints {"source":{"sourceReference":1},"breakpoints":[{"line":3}]}
stepBack {"threadId":1,"granularity":"instruction"}
exceptionInfo {}`)
	f.Add(`initialize {"linesStartAt1":false,"pathFormat":"uri"}
setBreakpoints {"source":{"path":"structs.c"},"breakpoints":[{"line":20,"condition":"1 < 2"}]}
setFunctionBreakpoints {"breakpoints":[{"name":"main"}]}
setExceptionBreakpoints {"filters":["throw"]}
dataBreakpointInfo {"frameId":1,"name":"*(int *)2048"}
setDataBreakpoints {"breakpoints":[{"dataId":"0"}]}
continue {"threadId":1}
evaluate {"expression":"1 + 2","frameId":1}
stepOut {"threadId":1}
reverseContinue {"threadId":1}
threads {}`)
	f.Add(`stackTrace {"threadId":1,"startFrame":9223372036854775807}
scopes {"frameId":9223372036854775807}
evaluate {"expression":"1","frameId":9223372036854775807}
setBreakpoints {"source":{"path":"structs.c"},"breakpoints":[{"line":9223372036854775807}]}`)
	f.Fuzz(func(t *testing.T, script string) {
		var out bytes.Buffer
		s := newServer(&out, func(Launch, io.Writer, io.Writer) (*emterp.Debugger, error) {
			return p.Debug(emterp.Config{}, emterp.DebugOptions{}, nil)
		})
		for line := range strings.Lines("launch {\"program\":\"p\",\"stopOnEntry\":true}\nconfigurationDone {}\n" + script) {
			command, arguments, _ := strings.Cut(line, " ")
			request, err := json.Marshal(map[string]any{"seq": 1, "type": "request", "command": command, "arguments": json.RawMessage(arguments)})
			if err != nil {
				continue
			}
			out.Reset()
			s.receive(request)
			for s.running != nil { // so that no request depends on how far the guest has come
				<-s.running.finished()
				s.report(s.interrupt())
			}
			require.Equal(t, 1, strings.Count(out.String(), `"type":"response"`), line)
		}
		require.NoError(t, s.d.Close())
	})
}
