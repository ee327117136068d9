package temporal

import (
	"context"
	"crypto/rand"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"gocloud.dev/blob"
	"gocloud.dev/blob/fileblob"

	"github.com/emterp/emterp/durable"
	"github.com/emterp/emterp/durable/temporal/internal/testserver"
	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

func compileClerk(t testing.TB, edition string) *emterp.Program {
	testkit.Tool(t, "clang")
	options := emterp.CompileOptions{CFlags: []string{`-DEDITION="` + edition + `"`}}
	program, err := emterp.CompileFiles(t.Context(), &options, "testdata/clerk.c")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, program.Close()) })
	return program
}

func clerkWith(program *emterp.Program, tools map[string]durable.Tool) durable.Definitions {
	return durable.Definitions{Kinds: map[string]durable.Kind{"clerk": {Program: program}}, Tools: tools}
}

var echo = durable.Tool{Run: func(_ context.Context, call durable.Call) ([]byte, error) { return call.Input, nil }}

func openBucket(dir string) (*blob.Bucket, error) {
	return fileblob.OpenBucket(dir, &fileblob.Options{NoTempDir: true, Metadata: fileblob.MetadataDontWrite})
}

func blobsIn(t *testing.T, bucket *blob.Bucket, prefix string) (keys []string) {
	require.NoError(t, eachBlob(t.Context(), bucket, prefix, func(object *blob.ListObject) error {
		keys = append(keys, object.Key)
		return nil
	}))
	return keys
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "gave up waiting until %s", what)
	}
}

// fixture is one test's task queue and bucket, with a client whose main job is named id.
type fixture struct {
	*Client
	t                *testing.T
	ctx              context.Context
	program          *emterp.Program
	address, dir, id string
}

func newFixture(t *testing.T, address string, program *emterp.Program) *fixture {
	connection, err := testserver.Dial(address)
	require.NoError(t, err)
	t.Cleanup(connection.Close)
	dir := t.TempDir()
	bucket, err := openBucket(dir)
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), time.Duration(testkit.Sweep(3, 20))*time.Minute)
	t.Cleanup(cancel)
	client := NewClient(Config{Temporal: connection, Bucket: bucket, Queue: rand.Text()})
	return &fixture{Client: client, t: t, ctx: ctx, program: program, address: address, dir: dir, id: rand.Text()}
}

func (f *fixture) work(tools map[string]durable.Tool, options WorkerOptions) *Worker {
	w, err := StartWorker(f.config, clerkWith(f.program, tools), options)
	require.NoError(f.t, err)
	f.t.Cleanup(func() { assert.NoError(f.t, w.Close()) })
	return w
}

func (f *fixture) start(input string) {
	require.NoError(f.t, f.Start(f.ctx, f.id, "clerk", []byte(input)))
}

func (f *fixture) note(text string) {
	require.NoError(f.t, f.Signal(f.ctx, f.id, "note", []byte(text)))
}

func (f *fixture) result() string {
	result, err := f.Await(f.ctx, f.id)
	require.NoError(f.t, err)
	return string(result)
}

func (f *fixture) jobBlobs() []string { return blobsIn(f.t, f.config.Bucket, jobsPrefix) }

// events returns the events of one type in the job's current run.
func (f *fixture) events(of enums.EventType) (found []*history.HistoryEvent) {
	events := f.config.Temporal.GetWorkflowHistory(f.ctx, f.id, "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
	for events.HasNext() {
		event, err := events.Next()
		require.NoError(f.t, err)
		if event.GetEventType() == of {
			found = append(found, event)
		}
	}
	return found
}

func (f *fixture) runID() string {
	response, err := f.config.Temporal.DescribeWorkflow(f.ctx, f.id, "")
	require.NoError(f.t, err)
	return response.WorkflowExecution.RunID
}
