package temporal

import (
	"time"

	"github.com/emterp/emterp/internal/job"
)

// These names and the types below are in the histories of running jobs. A change to them, or to the commands
// that a workflow issues, needs a new version beside this one.
const (
	jobWorkflow  = "emterp.job.v1"
	callWorkflow = "emterp.call.v1"

	stepActivity   = "emterp.step.v1"
	toolActivity   = "emterp.tool.v1"
	settleActivity = "emterp.settle.v1"
	clearActivity  = "emterp.clear.v1"

	guestSignal  = "emterp.signal.v1"
	answerSignal = "emterp.answer.v1"

	kindMemo  = "emterp.kind"
	nonceMemo = "emterp.nonce"

	// jobFailure is a type of application error.
	jobFailure = "emterp.JobFailed"
)

// These keep each payload under Temporal's 2 MB.
const (
	maxInlineBytes       = 2 << 10
	maxInlineBytesInStep = 128 << 10
	maxMessagesInStep    = 100
	maxCallsInFlight     = 500
	maxErrorBytes        = 64 << 10
)

// identity names a job. The nonce tells it from an earlier job with its ID, which Temporal has forgotten.
type identity struct{ ID, Nonce string }

// payload is some bytes, or the name of the blob in the job's folder that has them.
type payload struct {
	Inline []byte `json:",omitempty"`
	Blob   string `json:",omitempty"`
}

// message is a job.Message. Names are bytes here, because JSON would change those that are not UTF-8.
type message struct {
	Kind job.Kind
	Call uint32 `json:",omitempty"`
	Name []byte `json:",omitempty"`
	Data payload
}

// call is a job.Call. It carries its tool's policy, because a workflow cannot depend on one worker's definitions.
type call struct {
	Number uint32
	Tool   []byte
	Input  payload
	Policy policy
}

type policy struct{ Timeout, First, Longest time.Duration }

// position is all that names a job's state. Only the workflow moves it on.
type position struct {
	// Image and Record are empty before the first step.
	Image, Record string
	Steps         uint64
}

// waiting is what a job needs for its next step.
type waiting struct {
	Wake      time.Time
	Listening bool
	// Backlog says that the job's record has messages that the guest has yet to take.
	Backlog bool
}

// jobState is the input of each run of a job's workflow.
type jobState struct {
	Job           identity
	Kind          string
	DeadAfter     time.Duration
	HistoryEvents int

	At      position
	Waiting waiting
	Inbox   []message
	// Queued has the calls that have yet to start, and Detached those that run in workflows of their own.
	Queued   []call
	Detached []detachedCall
	// Spent names blobs that can be deleted.
	Spent []string
}

type detachedCall struct {
	Number    uint32
	InputBlob string `json:",omitempty"`
}

type stepRequest struct {
	Job      identity
	Kind     string
	From     position
	Messages []message
	Now      time.Time
}

type stepResult struct {
	At           position
	Waiting      waiting
	Checkpointed bool
	Calls        []call
	Output       payload
	Spent        []string
	Ended        *ending
}

type ending struct {
	Result  payload
	Failure string
}

type toolRequest struct {
	Job       identity
	Call      call
	DeadAfter time.Duration
}

// detachedAnswer is what the workflow of a detached call sends to its job.
type detachedAnswer struct {
	Nonce  string
	Answer message
}

type settleRequest struct {
	Job    identity
	Output payload
	Spent  []string
	// Checkpoint is the number of a step that has stored one, or zero.
	Checkpoint uint64
}

type clearRequest struct {
	Job  identity
	Keep string
}
