package temporal

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/emterp/emterp/internal/tools/testkit"
)

func TestCallsPastTheLimitWaitAndPauseTheJob(t *testing.T) {
	if testkit.RanCapped(t, 256<<20) {
		return
	}
	env := new(testsuite.WorkflowTestSuite).NewTestWorkflowEnvironment()
	env.RegisterActivityWithOptions(func(toolRequest) (message, error) { return message{}, nil }, activity.RegisterOptions{Name: toolActivity})
	env.SetTestTimeout(time.Minute).SetWorkerOptions(worker.Options{DeadlockDetectionTimeout: time.Minute})
	env.ExecuteWorkflow(func(ctx workflow.Context) error {
		r := &run{ctx: ctx, jobState: jobState{DeadAfter: time.Minute, Queued: make([]call, 3), Detached: make([]detachedCall, 498)}}
		r.startCalls()
		assert.Len(t, r.running, 2)
		assert.False(t, r.needsStep())
		r.Detached = r.Detached[1:]
		r.startCalls()
		assert.Len(t, r.running, 3)
		assert.True(t, r.needsStep())
		return nil
	})
	require.NoError(t, env.GetWorkflowError())
}
