package temporal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/durable"
	"github.com/emterp/emterp/durable/temporal/internal/testserver"
	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// workerVariable holds a workerProcess in JSON, and makes the test binary a worker.
const workerVariable = "EMTERP_TEST_WORKER"

const killedDeadAfter = 2 * time.Second

type workerProcess struct {
	Address, Queue, Blobs, Program string
	Ledger                         ledger
}

func TestMain(m *testing.M) {
	settings := os.Getenv(workerVariable)
	if settings == "" {
		os.Exit(m.Run())
	}
	var w workerProcess
	if err := json.Unmarshal([]byte(settings), &w); err != nil {
		log.Fatal(err)
	}
	if err := w.serve(); err != nil {
		log.Fatal(err)
	}
}

// serve works until the test's end closes its input.
func (w workerProcess) serve() error {
	connection, dialErr := testserver.Dial(w.Address)
	bucket, bucketErr := openBucket(w.Blobs)
	file, fileErr := os.ReadFile(w.Program)
	if err := errors.Join(dialErr, bucketErr, fileErr); err != nil {
		return err
	}
	program, err := emterp.Compile(file, nil)
	if err != nil {
		return err
	}
	config := Config{Temporal: connection, Bucket: bucket, Queue: w.Queue, DeadAfter: killedDeadAfter}
	pay := durable.Tool{Run: w.Ledger.pay, Retry: durable.Retry{First: 10 * time.Millisecond}}
	if _, err := StartWorker(config, clerkWith(program, map[string]durable.Tool{"pay": pay}), WorkerOptions{Sessions: 3}); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

func (w workerProcess) start(t *testing.T) (kill func()) {
	settings, err := json.Marshal(w)
	require.NoError(t, err)
	process := exec.Command(os.Args[0])
	process.Env, process.Stderr = append(os.Environ(), workerVariable+"="+string(settings)), os.Stderr
	_, err = process.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, process.Start())
	return func() {
		assert.NoError(t, process.Process.Kill())
		assert.EqualError(t, process.Wait(), "signal: killed")
	}
}

// ledger is a folder with a file for each key. A payment is made by the first attempt that links its file.
type ledger string

// pay answers with the first request that had the key. The guest fails if that is not its own.
func (l ledger) pay(_ context.Context, call durable.Call) ([]byte, error) {
	draft, err := os.CreateTemp(string(l), "attempt-")
	if err != nil {
		return nil, err
	}
	_, err = draft.Write(call.Input)
	if err := errors.Join(err, draft.Close()); err != nil {
		return nil, err
	}
	payment := filepath.Join(string(l), "paid-"+call.Key)
	if err := os.Link(draft.Name(), payment); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	time.Sleep(30 * time.Millisecond) // so that some kills come between an effect and its answer
	return os.ReadFile(payment)
}

func (l ledger) files(t *testing.T, kind string) []string {
	files, err := filepath.Glob(filepath.Join(string(l), kind+"-*"))
	require.NoError(t, err)
	return files
}

func (l ledger) payments(t *testing.T) (payments []string) {
	for _, file := range l.files(t, "paid") {
		request, err := os.ReadFile(file)
		require.NoError(t, err)
		payments = append(payments, strings.TrimSpace(string(request)))
	}
	return payments
}

func killsLoseAndDoubleNothing(t *testing.T, f *fixture) {
	kills, random := testkit.Sweep(4, 100), rand.New(rand.NewPCG(1, 2))
	f.config.DeadAfter, f.config.HistoryEvents = killedDeadAfter, 60
	var program strings.Builder
	_, err := f.program.WriteTo(&program)
	require.NoError(t, err)
	book := ledger(t.TempDir())
	worker := workerProcess{f.address, f.config.Queue, f.dir, testkit.File(t, "clerk.emt", program.String()), book}
	workers := []func(){worker.start(t), worker.start(t), worker.start(t)}
	defer func() {
		for _, kill := range workers {
			kill()
		}
	}()
	jobs := make([]string, testkit.Sweep(4, 8))
	for i := range jobs {
		jobs[i] = fmt.Sprint(f.id, i)
		require.NoError(t, f.Start(f.ctx, jobs[i], "clerk", []byte("pay")))
	}

	sent := map[string][]string{}
	for i := range kills {
		before := len(book.files(t, "paid"))
		eventually(t, "the jobs move on", func() bool { return len(book.files(t, "paid")) >= before+3 })
		id, note := jobs[random.IntN(len(jobs))], fmt.Sprint("note ", i)
		require.NoError(t, f.Signal(f.ctx, id, "note", []byte(note)))
		sent[id] = append(sent[id], note)
		time.Sleep(time.Duration(random.IntN(200)) * time.Millisecond)
		victim := random.IntN(len(workers))
		workers[victim]()
		workers[victim] = worker.start(t)
	}

	for _, id := range jobs {
		require.NoError(t, f.Signal(f.ctx, id, "note", []byte("stop")))
	}
	var receipts []string
	for _, id := range jobs {
		result, err := f.Await(f.ctx, id)
		require.NoError(t, err)
		var notes []string
		for line := range strings.SplitSeq(strings.TrimSpace(string(result)), "\n") {
			if strings.HasPrefix(line, "note") {
				notes = append(notes, line)
			} else {
				receipts = append(receipts, line)
			}
		}
		assert.Equal(t, sent[id], notes)
	}
	assert.ElementsMatch(t, book.payments(t), receipts)
	t.Logf("%d kills, %d payments, %d attempts", kills, len(receipts), len(book.files(t, "attempt")))
}
